"""Built-in migration packs, as data."""
