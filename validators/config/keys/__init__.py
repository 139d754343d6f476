"""Keys and values that Python reads from config files."""
