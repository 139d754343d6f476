"""The strings in a table that the source writes out."""

from __future__ import annotations

import ast

from factlint.truth.python.resolution.definitions import Definition, definitions_among
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.syntax.expressions import pairs_of
from factlint.truth.python.syntax.source import PythonSource, last_name
from factlint.truth.truth import Truth

_COPIERS = {"frozenset", "set", "dict", "list", "tuple", "sorted", "MappingProxyType"}
_VIEWS = {"items", "keys", "values"}
_MAX_DEPTH = 8


def table_strings(
    truth: Truth, source: PythonSource, table: ast.expr, keys_only: bool = True, depth: int = 0
) -> frozenset[str] | None:
    """Every string that a constant container may hold; None if it is computed or changed later."""
    if depth > _MAX_DEPTH:
        return None
    if isinstance(table, ast.Constant):
        return frozenset([table.value] if isinstance(table.value, str) else ())
    if isinstance(table, ast.Name | ast.Attribute):
        parts = _values_of(truth, source, table)
    elif found := _made_from(source, table, keys_only):
        items, keys_only = found
        parts = [(source, item) for item in items]
    else:
        return None
    if parts is None:
        return None
    strings: set[str] = set()
    for home, part in parts:
        if (inner := table_strings(truth, home, part, keys_only, depth + 1)) is None:
            return None
        strings |= inner
    # An empty table is there to be filled, perhaps from another module.
    return frozenset(strings) if strings or depth else None


def _values_of(
    truth: Truth, source: PythonSource, name: ast.expr
) -> list[tuple[PythonSource, ast.expr]] | None:
    """What a variable is assigned; None if it may hold anything else."""
    meanings = resolve(truth, source, name)
    constants = (found for found in definitions_among(meanings) if not _is_changed(found))
    values = [(constant.source, value) for constant in constants if (value := constant.value)]
    return values if meanings and len(values) == len(meanings) else None


def _made_from(
    source: PythonSource, table: ast.expr, keys_only: bool
) -> tuple[list[ast.expr], bool] | None:
    """The expressions that fill a container, and whether only their keys get into it."""
    match table:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return items, keys_only
        case ast.Starred(inner):
            return [inner], keys_only
        case ast.BinOp(left, ast.BitOr() | ast.Add() | ast.Sub(), right):
            return [left, right], keys_only
        case ast.Dict(_, values):
            keys = [key or value for key, value in pairs_of(table)]
            return keys if keys_only else keys + values, keys_only
        case ast.DictComp(ast.Name()) | ast.SetComp(ast.Name()) | ast.ListComp(ast.Name()):
            # Each later loop can only pick from what the first one gives.
            first, *rest = table.generators
            if all(_is_loop_variable(source, loop.iter) for loop in rest):
                return [first.iter], False
        case ast.DictComp(
            ast.JoinedStr([ast.Constant(str(prefix)), ast.FormattedValue(ast.Name())]), _, [loop]
        ) if prefix.endswith((":", ".")):
            return [loop.iter], keys_only
        case ast.Call(ast.Attribute(inner, view), []) if view in _VIEWS:
            return [inner], keys_only and view == "keys"
        case ast.Call(_, [inner], []) if last_name(table) in _COPIERS:
            return [inner], keys_only
    return None


def _is_loop_variable(source: PythonSource, name: ast.expr) -> bool:
    loops = (source.enclosing(binder, ast.comprehension) for binder in source.bindings(name))
    return isinstance(name, ast.Name) and all(loops)


def _is_changed(variable: Definition) -> bool:
    source = variable.source
    for use in source.uses(variable.name):
        parent = source.parents[use]
        if isinstance(parent, ast.Subscript) and not isinstance(parent.ctx, ast.Load):
            return True
        if isinstance(parent, ast.Attribute) and parent.attr not in (*_VIEWS, "get", "copy"):
            return True
    return False
