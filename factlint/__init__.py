"""Checks a coding agent's edits against the repository and its installed environment."""
