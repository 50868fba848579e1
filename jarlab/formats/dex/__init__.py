"""One DEX file, read on demand."""
