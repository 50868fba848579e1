"""Questions asked of a snapshot."""
