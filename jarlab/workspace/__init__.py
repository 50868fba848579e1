"""What a user holds: the current snapshot, its history and the selection."""
