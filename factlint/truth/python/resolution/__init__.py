"""What a name stands for, followed through imports, bases and assignments."""
