"""Each agent host's hook protocol, and the installing of hooks into its settings."""
