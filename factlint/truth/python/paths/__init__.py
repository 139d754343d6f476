"""Which file an expression names."""
