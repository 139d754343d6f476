"""`# factlint: ignore[rule] reason`, in any kind of file."""

from __future__ import annotations

import ast
import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factlint.changes.change import Change
from factlint.engine.workspace import Workspace
from factlint.errors import Unreadable
from factlint.model import AddedSuppression, Finding, selects
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.syntax.source import python_source
from factlint.truth.secrets import masked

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


def added_suppressions(
    workspace: Workspace, change: Change, paths: Iterable[str]
) -> Iterator[AddedSuppression]:
    """Those in these files that no parent had. One that moved with its line is not new."""
    tree = workspace.tree(change.after)
    new = list(_described(map(tree.file, paths))) if change.parents else []
    for parent in change.parents if new else ():
        earlier = map(workspace.tree(parent).file, change.after.differences(parent))
        old = list(_described(earlier))
        # What is still in its own file is paired first, so that a copy elsewhere is the new one.
        places = {(path, likeness) for path, _, likeness in old}
        spare = Counter(likeness for _, _, likeness in old)
        candidates, new = sorted(new, key=lambda one: (one[0], one[2]) not in places), []
        for path, comment, likeness in candidates:
            spare[likeness] -= 1
            if spare[likeness] < 0 and parent.entry(path) != change.after.entry(path):
                new.append((path, comment, likeness))
    for path, comment, _ in sorted(new, key=lambda one: (one[0], one[1].line)):
        yield AddedSuppression(path, comment.line, comment.rules, masked(comment.reason))


def _described(files: Iterable[File | None]) -> Iterator[tuple[str, Suppression, object]]:
    """Each suppression, with what identifies it: its rules and the words of the silenced line."""
    for file in filter(None, files):
        with contextlib.suppress(Unreadable):
            for comment in file.derive(suppressions):
                code = _COMMENT.sub("", "".join(file.lines[comment.target - 1 : comment.target]))
                yield file.path, comment, (comment.rules, *re.findall(r"\w+", code))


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
