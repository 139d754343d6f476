"""The strings in a table that the source writes out."""

from __future__ import annotations

import ast

from factlint.truth.python.definitions import Definition
from factlint.truth.python.source import PythonSource, last_name
from factlint.truth.python.symbols import resolve
from factlint.truth.truth import Truth

_COPIERS = {"frozenset", "set", "dict", "list", "tuple", "sorted", "MappingProxyType"}
_VIEWS = {"items", "keys", "values"}
_MAX_DEPTH = 8


def table_strings(
    truth: Truth, source: PythonSource, table: ast.expr, keys_only: bool = True, depth: int = 0
) -> frozenset[str] | None:
    """Every string that a constant container may hold; None if it is computed or changed later."""
    parts: list[tuple[PythonSource, ast.expr]]
    match table:
        case _ if depth > _MAX_DEPTH:
            return None
        case ast.Constant():
            return frozenset([table.value] if isinstance(table.value, str) else ())
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            parts = [(source, item) for item in items]
        case ast.Starred(value=inner):
            parts = [(source, inner)]
        case ast.BinOp(left=left, op=ast.BitOr() | ast.Add() | ast.Sub(), right=right):
            parts = [(source, left), (source, right)]
        case ast.Dict(keys=keys, values=values):
            parts = [(source, key or value) for key, value in zip(keys, values, strict=True)]
            parts += [] if keys_only else [(source, value) for value in values]
        case (
            ast.DictComp(key=ast.Name())
            | ast.SetComp(elt=ast.Name())
            | ast.ListComp(elt=ast.Name())
        ):
            # Each later loop can only pick from what the first one gives.
            first, *rest = table.generators
            if not all(
                isinstance(loop.iter, ast.Name) and _is_loop_variable(source, loop.iter)
                for loop in rest
            ):
                return None
            parts, keys_only = [(source, first.iter)], False
        case ast.DictComp(
            key=ast.JoinedStr(
                values=[ast.Constant(value=str(prefix)), ast.FormattedValue(ast.Name())]
            ),
            generators=[loop],
        ) if prefix.endswith((":", ".")):
            parts = [(source, loop.iter)]
        case ast.Call(func=ast.Attribute(value=inner, attr=view), args=[]) if view in _VIEWS:
            parts, keys_only = [(source, inner)], keys_only and view == "keys"
        case ast.Call(args=[inner], keywords=[]) if last_name(table) in _COPIERS:
            parts = [(source, inner)]
        case ast.Name() | ast.Attribute():
            meanings = resolve(truth, source, table)
            variables = [m for m in meanings if isinstance(m, Definition) and not _is_changed(m)]
            parts = [
                (variable.source, value) for variable in variables if (value := variable.value)
            ]
            if not meanings or len(parts) < len(meanings):
                return None
        case _:
            return None
    strings: set[str] = set()
    for home, part in parts:
        if (found := table_strings(truth, home, part, keys_only, depth + 1)) is None:
            return None
        strings |= found
    # An empty table is there to be filled, perhaps from another module.
    return frozenset(strings) if strings or depth else None


def _is_loop_variable(source: PythonSource, name: ast.Name) -> bool:
    return all(source.enclosing(binder, ast.comprehension) for binder in source.bindings(name))


def _is_changed(variable: Definition) -> bool:
    source = variable.source
    for use in source.uses(variable.name):
        parent = source.parents[use]
        if isinstance(parent, ast.Subscript) and not isinstance(parent.ctx, ast.Load):
            return True
        if isinstance(parent, ast.Attribute) and parent.attr not in (*_VIEWS, "get", "copy"):
            return True
    return False
