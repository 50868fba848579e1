"""Patches: each takes a snapshot and gives a class's new, verified bytes, in the current names."""
