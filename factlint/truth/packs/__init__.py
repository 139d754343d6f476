"""Migration rules: where they are written, which are in force, and what breaks them."""
