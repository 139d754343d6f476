"""Where the repository assigns a Django setting."""

from __future__ import annotations

import re

from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.syntax.source import sources_at
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth


@fact
def setting_values(truth: Truth, name: str) -> tuple[Definition, ...]:
    """The assignments of a setting, in any of the repository's modules."""
    assigned = re.compile(rf"(?m)^[ \t]*{name}\s*(:[^=\n]+)?\+?=")
    files = (file for file in python_mentioning(truth, name) if assigned.search(file.text))
    sources = sources_at(truth, (file.path for file in files))
    return tuple(Definition(s, node) for s in sources for node in s.binders.get(name, ()))
