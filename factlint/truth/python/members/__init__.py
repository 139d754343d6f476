"""Whether a module, a class or a scope has a name."""
