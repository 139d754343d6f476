"""Django: its models, querysets, settings and URL names."""
