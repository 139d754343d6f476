"""The parts of an edited file in which a change can have made a claim false."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from factlint.errors import Unreadable
from factlint.truth.edits import line_changes
from factlint.truth.python.syntax.source import PythonSource
from factlint.truth.python.syntax.walk import ByClass, indexed
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

N = TypeVar("N", bound=ast.stmt | ast.expr | ast.keyword)


def in_play(truth: Truth, source: PythonSource, nodes: Iterable[N]) -> list[N]:
    """The nodes, less those in functions and statements that the change left alone.

    These have no edited line, and spell no word that the change withdrew. A screen may pass over
    them, since any fault there is an old one, which the engine would drop.
    """
    idle = _idle_lines(truth, source)
    return [node for node in nodes if node.lineno not in idle] if idle else list(nodes)


def all_in_play(truth: Truth, source: PythonSource, kind: type[N]) -> list[N]:
    """`in_play` for every node of a class, which many screens ask for."""
    if kind is ast.ClassDef or not _idle_lines(truth, source):
        return source.nodes(kind)
    return _nodes_in_play(truth, source).get(kind, [])


def all_leads_in_play(truth: Truth, source: PythonSource, kind: type[N]) -> list[N]:
    return source.nodes(kind) if _is_reached(truth, source) else all_in_play(truth, source, kind)


def leads_in_play(truth: Truth, source: PythonSource, nodes: Iterable[N]) -> list[N]:
    """As `in_play`, for the analyser's doubts. A changed type travels without its name, so all
    are kept once the file spells anything that was withdrawn."""
    return list(nodes) if _is_reached(truth, source) else in_play(truth, source, nodes)


@fact
def text_in_play(truth: Truth, source: PythonSource) -> str:
    """The lines of which `leads_in_play` keeps the nodes."""
    idle = () if _is_reached(truth, source) else _idle_lines(truth, source)
    lines = enumerate(source.file.lines, 1)
    return "\n".join(text for line, text in lines if line not in idle) if idle else source.file.text


def edited_text(truth: Truth, source: PythonSource) -> str:
    """The lines that the change added or removed; the whole text where any part may matter."""
    if (focus := truth.focus(source.path)) and not _is_reached(truth, source):
        with contextlib.suppress(Unreadable):
            return "\n".join(line_changes(focus.before, source.file).texts)
    return source.file.text


@fact
def _nodes_in_play(truth: Truth, source: PythonSource) -> ByClass:
    """Walking the few statements in play is quicker than sifting the nodes of them all."""
    return indexed(in_play(truth, source, _statements(source.tree, with_headers=True)))[1]


@fact
def _is_reached(truth: Truth, source: PythonSource) -> bool:
    focus, text = truth.focus(source.path), source.file.text.lower()
    return focus is None or any(word in text for word in focus.withdrawn)


@fact
def _idle_lines(truth: Truth, source: PythonSource) -> frozenset[int]:
    if (focus := truth.focus(source.path)) is None:
        return frozenset()
    try:
        edited = line_changes(focus.before, source.file).places
    except Unreadable:
        return frozenset()
    lines, words = source.file.lines, focus.withdrawn | focus.standing
    idle: set[int] = set()
    for statement in _statements(source.tree):
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        span = range(first, (statement.end_lineno or first) + 1)
        if edited.isdisjoint(span):
            text = "\n".join(lines[first - 1 : span.stop - 1]).lower() if words else ""
            if not any(word in text for word in words):
                idle.update(span)
    return frozenset(idle)


def _statements(scope: ast.Module | ast.ClassDef, with_headers: bool = False) -> Iterator[Any]:
    """Functions, and the other statements of the module and its classes."""
    for statement in scope.body:
        if not isinstance(statement, ast.ClassDef):
            yield statement
            continue
        if with_headers:
            yield from (*statement.decorator_list, *statement.bases, *statement.keywords)
        yield from _statements(statement, with_headers)
