"""Adds factlint to a project's pre-commit and CI configuration, and takes it out."""
