"""The paths that Python expressions stand for."""

from factlint.truth.python.path_values import (
    PathValue,
    files_named,
    path_values,
    resource_values,
    text_patterns,
)

__all__ = [
    "PathValue",
    "files_named",
    "path_values",
    "resource_values",
    "text_patterns",
]
