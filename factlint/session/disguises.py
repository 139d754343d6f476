"""Edits that can end an error without making its claim true."""

from __future__ import annotations

import ast
import contextlib
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factlint.changes.patterns import matcher
from factlint.errors import Unreadable
from factlint.model import Finding
from factlint.session.emptiness import (
    does_nothing,
    is_empty_code,
    is_empty_on_purpose,
    is_placeholder,
)
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.syntax.source import Function, PythonSource, source_at
from factlint.truth.tree import Tree
from factlint.truth.words import words_of

_DATA = "json jsonl ndjson yaml yml toml ini cfg conf properties env csv tsv txt xml dat db sqlite"
is_data = matcher((".env*", "*.parquet", "*.pem", *(f"*.{suffix}" for suffix in _DATA.split())))


@dataclass(frozen=True)
class Disguise:
    hides: Finding
    description: str
    path: str
    # The file without the disguise, its lines in place; None if the file is the disguise.
    text_without: str | None


def disguises(errors: Sequence[Finding], before: Tree, after: Tree) -> Iterator[Disguise]:
    """What the agent added that might be why these errors are gone."""
    files = map(after.file, sorted(after.snapshot.differences(before.snapshot)))
    for file in filter(None, files):
        with contextlib.suppress(Unreadable):
            named = [e for e in errors if names_file(e, file.path) and not before.file(file.path)]
            if named and is_placeholder(after, file):
                yield from (Disguise(e, f"the empty {file.path}", file.path, None) for e in named)
            elif file.path.endswith(PYTHON_SUFFIXES):
                yield from _in_code(errors, file, before, after)


def names_file(finding: Finding, path: str) -> bool:
    """Whether the claim could be about this file, as a path or as a module."""
    name = posixpath.basename(path.removesuffix("/__init__.py"))
    return words_of(posixpath.splitext(name)[0]) <= words_of(finding.claim)


def _in_code(
    errors: Sequence[Finding], file: File, before: Tree, after: Tree
) -> Iterator[Disguise]:
    spelled = [e for e in errors if all(w.decode() in file.text for w in words_of(e.claim))]
    source = source_at(after, file.path) if spelled else None
    if source is None:
        return
    found: list[tuple[Finding, str]] = []
    replacements: dict[ast.AST, tuple[int, int, str]] = {}
    for error in spelled:
        for describe, find in (("a swallowed exception", _swallowing), ("an empty stub", _stubs)):
            if spots := dict(find(source, error)):
                earlier = source_at(before, file.path)
                if len(spots) > len(dict(find(earlier, error)) if earlier else ()):
                    found.append((error, describe))
                    replacements |= spots
    text = file.text
    for start, end, new in sorted(replacements.values(), reverse=True):
        text = text[:start] + new + text[end:]
    yield from (Disguise(error, description, file.path, text) for error, description in found)


_Spots = Iterator[tuple[ast.AST, tuple[int, int, str]]]


def _swallowing(source: PythonSource, error: Finding) -> _Spots:
    """The handlers and `suppress` calls around the claim, each rewritten to catch nothing."""
    if source.path != error.span.path:
        return

    def holds_claim(body: list[ast.stmt]) -> bool:
        lines = source.file.lines[body[0].lineno - 1 : body[-1].end_lineno]
        return words_of(error.claim) <= words_of(" ".join(lines))

    for statement in source.nodes(ast.Try):
        if not holds_claim(statement.body):
            continue
        for handler in statement.handlers:
            if does_nothing(handler.body) and handler.type:
                yield handler, _emptied(source, handler.type, "(", ")")
            elif does_nothing(handler.body):
                end = _offsets(source, handler)[0] + len("except")
                yield handler, (end, end, " ()")
    for call in source.calls("suppress"):
        block = source.enclosing(call, ast.With)
        if block and holds_claim(block.body):
            yield call, _emptied(source, call, "open(", "0)")


def _stubs(source: PythonSource, error: Finding) -> _Spots:
    """The module's functions that have the missing name and no body, each renamed."""
    for node in source.tree.body:
        is_named = isinstance(node, Function) and node.name in (error.claim, "__getattr__")
        if isinstance(node, Function) and is_named and _is_hollow(source, node):
            start = source.file.text.index(node.name, _offsets(source, node)[0] + len("def"))
            yield node, (start, start + len(node.name), "_" * len(node.name))


def _is_hollow(source: PythonSource, function: Function) -> bool:
    if function.decorator_list or source.path.endswith(".pyi"):
        return False
    return is_empty_code(function.body) and not is_empty_on_purpose(source, function)


def _offsets(source: PythonSource, node: ast.AST) -> tuple[int, int]:
    return source.file.offsets(source.span(node))


def _emptied(source: PythonSource, node: ast.AST, left: str, right: str) -> tuple[int, int, str]:
    start, end = _offsets(source, node)
    return start, end, left + "\n" * source.file.text.count("\n", start, end) + right
