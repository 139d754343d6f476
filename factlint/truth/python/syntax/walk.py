"""The one walk over a syntax tree. `ast.walk` takes several times as long."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

ByClass = dict[type, list[Any]]
_LEAF_FIELDS = {"ctx", "op", "ops", "id", "attr", "kind", "arg", "type_comment", "level", "module"}


class _ChildFields(dict[type, tuple[str, ...]]):
    def __missing__(self, kind: type[ast.AST]) -> tuple[str, ...]:
        fields = () if kind is ast.Constant else kind._fields
        self[kind] = tuple(field for field in fields if field not in _LEAF_FIELDS)
        return self[kind]


_CHILD_FIELDS = _ChildFields()


def indexed(roots: Iterable[ast.AST]) -> tuple[dict[ast.AST, ast.AST], ByClass]:
    """Each node's parent, and the nodes of each class, outermost first."""
    parents: dict[ast.AST, ast.AST] = {}
    nodes: ByClass = defaultdict(list)
    queue, is_node = list(roots), ast.AST.__instancecheck__
    for node in queue:
        kind = type(node)
        nodes[kind].append(node)
        for field in _CHILD_FIELDS[kind]:
            value = getattr(node, field)
            if type(value) is list:
                for child in value:
                    if is_node(child):
                        parents[child] = node
                        queue.append(child)
            elif value is not None and is_node(value):
                parents[value] = node
                queue.append(value)
    return parents, nodes
