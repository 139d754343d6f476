"""Files that Python reads, and templates that it renders."""

from .facts import files_read
from .literals import renamed_files
from .reads import missing_files
from .templates import missing_templates, missing_templates_in_templates

__all__ = [
    "files_read",
    "missing_files",
    "missing_templates",
    "missing_templates_in_templates",
    "renamed_files",
]
