"""Each tool, declared once."""
