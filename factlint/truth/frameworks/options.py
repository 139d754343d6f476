"""Command-line options, and the attributes that they become."""

from __future__ import annotations

import re

from factlint.truth.file import File
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

# With its dashes, or as a quoted word that a helper gives them.
_OPTION = re.compile(r"""--\w[\w-]*|["']\w*-\w[\w-]*""")


@fact
def is_option_name(truth: Truth, name: str) -> bool:
    """Whether the repository spells `--dry-run`, for the name `dry_run`."""
    files = python_mentioning(truth, name, name.replace("_", " "))
    return any(name in file.derive(_option_names) for file in files)


def _option_names(file: File) -> set[str]:
    return {option.lstrip("-\"'").replace("-", "_") for option in _OPTION.findall(file.text)}
