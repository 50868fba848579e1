"""A class as text: outline, listing, attached or decompiled source."""
