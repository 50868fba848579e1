"""Edits: each takes a snapshot and yields another."""
