"""Whether a module can be imported from a file."""
