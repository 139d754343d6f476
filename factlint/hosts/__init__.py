"""Each agent host's hook protocol."""
