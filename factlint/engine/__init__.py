"""Select files, run validators, keep what is new, suppress and sort."""
