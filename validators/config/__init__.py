"""Config keys, values and environment variables, against the real files."""

from .facts import config_keys, variables_read
from .keys.guesses import guessed_values
from .keys.renames import renamed_keys
from .keys.unknown import unknown_keys
from .pythons import ci_pythons, image_pythons, pinned_pythons
from .schemas.validation import schema_faults
from .syntax import malformed_files
from .variables.entries import unread_entries
from .variables.unknown import unknown_interpolations, unknown_variables
from .versions import restated_versions

__all__ = [
    "ci_pythons",
    "config_keys",
    "guessed_values",
    "image_pythons",
    "malformed_files",
    "pinned_pythons",
    "renamed_keys",
    "restated_versions",
    "schema_faults",
    "unknown_interpolations",
    "unknown_keys",
    "unknown_variables",
    "unread_entries",
    "variables_read",
]
