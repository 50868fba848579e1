"""Work on disk: the saved file and the journal."""
