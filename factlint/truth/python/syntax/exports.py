"""A module's `__all__`, read without parsing the rest: a package can star-import hundreds."""

from __future__ import annotations

import ast
import contextlib
import re
import warnings

from factlint.truth.file import File

_MENTION = re.compile(r"__all__(?!`)")
# Up to the next line that begins another statement.
_STATEMENT = re.compile(r"\n__all__\b.*(?:\n(?![\w@]).*)*")


def written_exports(file: File) -> tuple[str, ...] | None:
    """None unless one top-level statement lists them all, and no other touches `__all__`."""
    text = f"\n{file.text}"
    starts = (mention.start() for mention in _MENTION.finditer(text))
    in_code = [start for start in starts if "#" not in text[text.rfind("\n", 0, start) : start]]
    if len(in_code) != 1 or not (statement := _STATEMENT.match(text, in_code[0] - 1)):
        return None
    if any(text.count(quotes, 0, in_code[0]) % 2 for quotes in ('"""', "'''")):
        return None
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(Exception):
        match ast.parse(statement[0]).body[0]:
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                names = ast.literal_eval(value)
                if isinstance(names, list | tuple):
                    return tuple(name for name in names if isinstance(name, str))
    return None
