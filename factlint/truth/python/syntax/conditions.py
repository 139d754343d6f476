"""The tests that decide whether a piece of code runs."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.truth.python.syntax.source import Function, PythonSource, last_name

_SKIPPING = re.compile(r"(?i)skip\w*|xfail|expectedfailure|requires?_\w+|needs_\w+")
_EXITS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def enclosures(source: PythonSource, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each step from a node outwards, as a child and its parent."""
    while (parent := source.parents.get(node)) is not None:
        yield node, parent
        node = parent


def conditions(source: PythonSource, node: ast.AST) -> Iterator[ast.expr]:
    """The tests that decide whether a node runs: branches around it, and early exits before it."""
    for child, parent in enclosures(source, node):
        if isinstance(parent, ast.If | ast.IfExp | ast.While) and child is not parent.test:
            yield parent.test
        elif isinstance(parent, ast.BoolOp) and isinstance(child, ast.expr):
            yield from parent.values[: parent.values.index(child)]
        elif isinstance(parent, ast.Match) and child is not parent.subject:
            yield parent.subject
        elif isinstance(parent, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            yield from (test for clause in parent.generators for test in clause.ifs)
        elif isinstance(parent, Function | ast.ClassDef):
            yield from (m for m in parent.decorator_list if _SKIPPING.fullmatch(last_name(m)))
        if isinstance(child, ast.stmt):
            yield from _early_exits(source, parent, child)


def _early_exits(source: PythonSource, parent: ast.AST, child: ast.stmt) -> Iterator[ast.expr]:
    for field in ("body", "orelse", "finalbody"):
        block = getattr(parent, field, [])
        if child not in block:
            continue
        for earlier in block[: block.index(child)]:
            if isinstance(earlier, ast.Assert):
                yield earlier.test
            elif isinstance(earlier, ast.Expr | ast.Assign):
                is_mark = "pytestmark" in map(last_name, getattr(earlier, "targets", ()))
                if is_mark or last_name(earlier.value) == "importorskip":
                    yield earlier.value
            while isinstance(earlier, ast.If):
                if _leaves(earlier.body) or _leaves(earlier.orelse):
                    yield earlier.test
                earlier = earlier.orelse[0] if len(earlier.orelse) == 1 else None


def _leaves(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.Expr):
        return last_name(last.value) in ("exit", "_exit", "skip", "skipTest", "xfail", "fail")
    return isinstance(last, _EXITS)
