"""Config keys, values and environment variables, against the real files."""

from .keys.guesses import guessed_values
from .keys.unknown import unknown_keys

__all__ = ["guessed_values", "unknown_keys"]
