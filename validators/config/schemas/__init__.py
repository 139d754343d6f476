"""Config files against their schemas."""
