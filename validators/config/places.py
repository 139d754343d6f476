"""What a file's place in the repository says about it."""

from __future__ import annotations

import re

from factlint.api import Truth, is_test, python_paths

_PROSE = re.compile(r"\.(mdx?|rst|txt|adoc|html[\w-]*|ipynb)$|(^|/)(docs?/|README|CHANGE)")


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path))


def code_mentioning(truth: Truth, text: str) -> list[str]:
    """The Python files, other than tests, that spell every word of the text."""
    return [path for path in python_paths(truth, text) if not is_test(path)]
