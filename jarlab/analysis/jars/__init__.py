"""Short answers about an archive, as the `jar_*` tools give them."""
