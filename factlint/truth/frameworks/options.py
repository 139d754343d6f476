"""Command-line options, and the attributes that they become."""

from __future__ import annotations

import re

from factlint.truth.frameworks.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth


@fact
def is_option_name(truth: Truth, name: str) -> bool:
    """Whether the repository spells `--dry-run`, for the name `dry_run`."""
    spelled = re.compile(rf"""(--|["']-?){re.escape(name).replace("_", "[-_]")}(?![\w-])""")
    files = python_mentioning(truth, name, name.replace("_", " "))
    return any("-" in found[0] for file in files for found in spelled.finditer(file.text))
