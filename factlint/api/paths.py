"""The paths that Python expressions stand for."""

from factlint.truth.python.path_values import (
    PathValue,
    files_named,
    path_values,
    project_definitions,
    resource_values,
    text_patterns,
)
from factlint.truth.python.variables import given_arguments

__all__ = [
    "PathValue",
    "files_named",
    "given_arguments",
    "path_values",
    "project_definitions",
    "resource_values",
    "text_patterns",
]
