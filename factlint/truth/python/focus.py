"""The parts of an edited file in which a change can have made a claim false."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import TypeVar

from factlint.errors import Unreadable
from factlint.truth.edits import line_changes
from factlint.truth.python.source import Function, PythonSource
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

N = TypeVar("N", bound=ast.expr | ast.keyword)


def in_play(truth: Truth, source: PythonSource, nodes: Iterable[N]) -> list[N]:
    """The nodes, less those in functions that the change left alone.

    Such a function has no edited line, and spells no word that the change withdrew. A screen may
    pass over it, since any fault there is an old one, which the engine would drop.
    """
    idle = _idle_lines(truth, source)
    return [node for node in nodes if node.lineno not in idle]


@fact
def _idle_lines(truth: Truth, source: PythonSource) -> frozenset[int]:
    if (focus := truth.focus(source.path)) is None:
        return frozenset()
    try:
        edited = line_changes(focus.before, source.file).places
    except Unreadable:
        return frozenset()
    lines = source.file.lines
    idle: set[int] = set()
    for function in _outermost_functions(source.tree):
        first = min(node.lineno for node in (function, *function.decorator_list))
        span = range(first, (function.end_lineno or first) + 1)
        if edited.isdisjoint(span):
            text = "\n".join(lines[first - 1 : span.stop - 1]).lower()
            if not any(word in text for word in focus.words):
                idle.update(span)
    return frozenset(idle)


def _outermost_functions(scope: ast.Module | ast.ClassDef) -> Iterable[Function]:
    for statement in scope.body:
        if isinstance(statement, Function):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _outermost_functions(statement)
