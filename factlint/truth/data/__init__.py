"""YAML, TOML, JSON and INI, read into one kind of tree."""
