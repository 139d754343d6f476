"""What a project says that it depends on, and which versions it has."""
