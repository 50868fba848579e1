"""Renaming as the JVM sees it: from what was asked to a checked change."""
