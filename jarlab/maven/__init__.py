"""Finding and fetching Maven artifacts."""
