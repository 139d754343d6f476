"""Config keys, values and environment variables, against the real files."""

from .keys.guesses import guessed_values
from .keys.unknown import unknown_keys
from .schemas.validation import schema_faults
from .syntax import malformed_files

__all__ = [
    "guessed_values",
    "malformed_files",
    "schema_faults",
    "unknown_keys",
]
