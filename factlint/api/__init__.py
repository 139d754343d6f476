"""All that a validator may import is in this package. Readers of one topic are in its modules."""

from factlint.errors import Unreadable
from factlint.model import Evidence, Fact, Finding, Rule, Severity, Span, Unchecked
from factlint.nearest import name_parts, nearest, similarity
from factlint.plugins import FactSource, Validator, fact_source, validator
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present, Unknown
from factlint.truth.edits import Edit, Withdrawn, any_edit_of, removed_lines, removed_paths
from factlint.truth.file import File
from factlint.truth.paths import absences, is_ignored, lookup_path, missing_names, paths_ending
from factlint.truth.roles import EXAMPLE_MARKS, TEMPLATE_MARKS, is_aside, is_sample, is_test
from factlint.truth.secrets import DOTENV_FILES, is_secret
from factlint.truth.texts import python_paths
from factlint.truth.tree import (
    fact,
    folder_of,
    folders_above,
    is_installed,
    join,
    name_of,
    observed,
    relative_to,
)
from factlint.truth.truth import Truth

__all__ = [
    "DOTENV_FILES",
    "EXAMPLE_MARKS",
    "TEMPLATE_MARKS",
    "UNKNOWN",
    "Absent",
    "Answer",
    "Edit",
    "Evidence",
    "Fact",
    "FactSource",
    "File",
    "Finding",
    "Present",
    "Rule",
    "Severity",
    "Span",
    "Truth",
    "Unchecked",
    "Unknown",
    "Unreadable",
    "Validator",
    "Withdrawn",
    "absences",
    "any_edit_of",
    "fact",
    "fact_source",
    "folder_of",
    "folders_above",
    "is_aside",
    "is_ignored",
    "is_installed",
    "is_sample",
    "is_secret",
    "is_test",
    "join",
    "lookup_path",
    "missing_names",
    "name_of",
    "name_parts",
    "nearest",
    "observed",
    "paths_ending",
    "python_paths",
    "relative_to",
    "removed_lines",
    "removed_paths",
    "similarity",
    "validator",
]
