"""Adds factlint to a project's agents, pre-commit and CI, checks the hooks, and takes it out."""
