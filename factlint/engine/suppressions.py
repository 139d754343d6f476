"""`# factlint: ignore[rule] reason`, in any kind of file."""

from __future__ import annotations

import ast
import contextlib
import re
from dataclasses import dataclass

from factlint.errors import Unreadable
from factlint.model import Finding, selects
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.source import python_source

_MARK = "factlint:"
_COMMENT = re.compile(
    r"(?:#|//|;|<!--)\s*factlint:\s*ignore\[(?P<rules>[^\]\n]*)\](?P<reason>.*?)(?:-->|#\}|$)"
)


@dataclass(frozen=True)
class Suppression:
    line: int
    # The line that it silences: its own or, if it stands alone, the next.
    target: int
    rules: tuple[str, ...]
    reason: str

    def covers(self, finding: Finding) -> bool:
        on_target = finding.span.line <= self.target <= finding.span.end_line
        return on_target and any(selects(rule, finding.rule) for rule in self.rules)


def suppressions(file: File) -> list[Suppression]:
    found = []
    for number, line in enumerate(file.lines, 1) if _MARK in file.text else ():
        comment = _COMMENT.search(line)
        if comment and not _in_string(file, number, comment.start() + 1):
            alone = line[: comment.start()].strip() in ("", "{")
            rules = tuple(rule.strip() for rule in comment["rules"].split(","))
            found.append(Suppression(number, number + alone, rules, comment["reason"].strip()))
    return found


def _in_string(file: File, line: int, column: int) -> bool:
    if file.path.endswith(PYTHON_SUFFIXES):
        with contextlib.suppress(Unreadable):
            source = python_source(file)
            literals = (c for c in source.nodes(ast.Constant) if _MARK in str(c.value))
            return any(
                (span.line, span.column) <= (line, column) < (span.end_line, span.end_column)
                for span in map(source.span, literals)
            )
    return False
