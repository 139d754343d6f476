"""Cheap signs of faults that an analyser accepts. They are read as text, and prove nothing."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from factlint.errors import Unreadable
from factlint.truth.analysers.analyser import Place, analyser
from factlint.truth.file import File
from factlint.truth.python.syntax.source import PythonSource
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_HEADER = re.compile(r"\n *(class \w+[(:]|(?:async )?def (\w+)\((.*?)\)(?::| ->))", re.DOTALL)


def swallowed_keywords(
    truth: Truth, source: PythonSource, keywords: Iterable[ast.keyword]
) -> Iterator[ast.keyword]:
    """Those that go into a library's `**kwargs`, as its header shows."""
    by_callee: dict[object, list[tuple[ast.expr, ast.keyword]]] = {}
    for keyword in keywords:
        call = source.parents[keyword]
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name | ast.Attribute):
            # One question serves all the calls that are spelled alike.
            by_callee.setdefault(_spelling(call.func), []).append((call.func, keyword))
    groups = list(by_callee.values())
    found = _places(truth, "definition", source, [group[0][0] for group in groups])
    for group, places in zip(groups, found, strict=True):
        named = [words for place in places if (words := _beside_kwargs(truth, place)) is not None]
        yield from (k for _, k in group if named and not any(k.arg in words for words in named))


def _places(
    truth: Truth, method: str, source: PythonSource, names: Sequence[ast.expr]
) -> list[list[Place]]:
    positions = [(span.line, span.column) for span in map(source.name_span, names)]
    return analyser(truth).places(truth, method, source.file, positions) if names else []


def _spelling(callee: ast.expr) -> tuple[str, ...]:
    match callee:
        case ast.Attribute(value=inner, attr=name):
            return (*_spelling(inner), name)
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return (*_spelling(inner), "()")
    return (getattr(callee, "id", ""),)


def _beside_kwargs(truth: Truth, place: Place) -> frozenset[str] | None:
    """The words in the header of an installed callee that has `**kwargs`; None for any other."""
    is_library = is_installed(place.path) and not place.path.endswith("/builtins.pyi")
    file = truth.file(place.path) if is_library else None
    try:
        return file.derive(_open_headers).get(place.line) if file else None
    except Unreadable:
        return None


def _open_headers(file: File) -> dict[int, frozenset[str]]:
    """By line. A class stands for all the constructors of its file, where its bases often are."""
    classes: list[int] = []
    constructors: set[str] = set()
    headers: dict[int, frozenset[str]] = {}
    line, counted = 1, 0
    for header in _HEADER.finditer(file.text):
        line += file.text.count("\n", counted, header.start(1))
        counted = header.start(1)
        if header[2] is None:
            classes.append(line)
            continue
        is_open, is_constructor = "**" in header[3], header[2] == "__init__"
        words = frozenset(re.findall(r"\w+", header[3]) if is_open or is_constructor else ())
        if is_constructor:
            constructors |= words
            del classes[len(classes) - (not is_open) :]
        if is_open:
            headers[line] = words
    return headers | dict.fromkeys(classes, frozenset(constructors))
