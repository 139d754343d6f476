"""Keeps an agent's context true: what it has read, what it is told first, and what is restored."""
