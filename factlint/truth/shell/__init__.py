"""The one reader of shell commands: what they name, and whether it exists."""
