"""The outside type analysers: ty, pyright and jedi."""
