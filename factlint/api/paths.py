"""The paths that Python expressions stand for, and the rule for one that is missing."""

from factlint.truth.path_rule import MISSING_PATH
from factlint.truth.python.paths.evaluator import ENVIRONMENT_READS
from factlint.truth.python.paths.values import (
    RESOURCE_READERS,
    PathValue,
    files_named,
    path_values,
    project_definitions,
    resource_values,
    text_patterns,
)

__all__ = [
    "ENVIRONMENT_READS",
    "MISSING_PATH",
    "RESOURCE_READERS",
    "PathValue",
    "files_named",
    "path_values",
    "project_definitions",
    "resource_values",
    "text_patterns",
]
