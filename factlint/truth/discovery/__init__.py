"""Finds the environment that a file runs in, by reading files only."""

from factlint.truth.discovery.search import Discovery

__all__ = ["Discovery"]
