"""The immutable snapshot and its tables."""
