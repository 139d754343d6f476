"""Parses an edited file in proportion to the edit, by sharing definitions with an earlier version.

Nodes hold their line numbers and are never changed, so only what has not moved can be shared.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def reparse(lines: list[str], earlier: ast.Module, earlier_lines: list[str]) -> ast.Module | None:
    """The tree that `ast.parse` would give, or None if it has to be asked."""
    shared = {_first_line(node): node for node in _unmoved(earlier, earlier_lines, lines)}
    if not shared:
        return None
    rest = lines.copy()
    for first, node in shared.items():
        last = node.end_lineno or first
        rest[first - 1 : last] = [
            f"{lines[first - 1][: node.col_offset]}pass",
            *[""] * (last - first),
        ]
    try:
        tree = ast.parse("\n".join(rest))
    except SyntaxError:
        return None
    _restore(tree, shared)
    # A stand-in that is not found has ended up in a string, or in another kind of block.
    return None if shared else tree


def _unmoved(
    scope: ast.Module | ast.ClassDef, old: list[str], new: list[str]
) -> Iterator[_Definition]:
    for node, after in itertools.zip_longest(scope.body, scope.body[1:]):
        if isinstance(node, _Definition):
            # The lines around it count too, since an edit there may add to it.
            first, last = _first_line(node), after.lineno if after else (node.end_lineno or 0) + 1
            stretch = slice(max(first - 2, 0), last)
            if old[stretch] == new[stretch] and _starts_at(node, old[first - 1]):
                yield node
            elif isinstance(node, ast.ClassDef):
                yield from _unmoved(node, old, new)


def _first_line(node: _Definition) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def _starts_at(node: _Definition, line: str) -> bool:
    """A decorator's expression can begin on a later line than its `@`."""
    return not node.decorator_list or line.startswith("@", node.col_offset)


def _restore(scope: ast.Module | ast.ClassDef, shared: dict[int, _Definition]) -> None:
    """Put the shared nodes in place of their stand-ins, and take them off the list."""
    for index, node in enumerate(scope.body):
        if isinstance(node, ast.ClassDef):
            is_closed_by_last = _end(node) == _end(node.body[-1])
            _restore(node, shared)
            if is_closed_by_last:
                node.end_lineno, node.end_col_offset = _end(node.body[-1])
        elif isinstance(node, ast.Pass) and node.lineno in shared:
            scope.body[index] = shared.pop(node.lineno)


def _end(node: ast.stmt) -> tuple[int | None, int | None]:
    return node.end_lineno, node.end_col_offset
