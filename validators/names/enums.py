"""The repository's enums, where their text tells all their members."""

import ast

from factlint.api import Truth
from factlint.api.python import (
    Definition,
    PythonSource,
    ancestry,
    inherits,
    is_stdlib_stub,
    last_name,
    own_definitions,
    own_members,
)

_VALUE_HOOKS = ("_missing_", "__new__", "__init__", "_value_", "_value2member_map_")


def enum_named(truth: Truth, source: PythonSource, node: ast.expr) -> Definition | None:
    name = last_name(node)
    if not name[:1].isupper() or not any("Enum" in truth.text(p) for p in truth.defining(name)):
        return None
    match own_definitions(truth, source, node):
        case [cls] if cls.is_class and inherits(truth, cls, "enum.Enum"):
            is_plain = not ancestry(truth, cls).unread and all(map(_is_plain, _own(truth, cls)))
            return cls if is_plain and not truth.mentioning(f"extend_enum {name}") else None
    return None


def enum_members(enum: Definition) -> dict[str, ast.expr | None]:
    members = (Definition(enum.source, nodes[0]) for nodes in own_members(enum).values())
    return {m.name: m.value for m in members if not m.is_function and not m.name.startswith("__")}


def enum_values(truth: Truth, enum: Definition) -> list[str]:
    """None are given unless all are written out, and no hook takes others."""
    if any(hook in own_members(cls) for cls in _own(truth, enum) for hook in _VALUE_HOOKS):
        return []
    values = [enum.source.string(value) for value in enum_members(enum).values()]
    return [] if None in values else [value or "" for value in values]


def _own(truth: Truth, enum: Definition) -> list[Definition]:
    return [cls for cls in ancestry(truth, enum).classes if not is_stdlib_stub(cls.path)]


def _is_plain(cls: Definition) -> bool:
    """It has no metaclass, no decorator that could add to it, and no code in its body."""
    assert isinstance(cls.node, ast.ClassDef)
    statements = (ast.Assign, ast.AnnAssign, ast.FunctionDef, ast.Pass)
    return (
        not cls.node.keywords
        and all(last_name(decorator) == "unique" for decorator in cls.node.decorator_list)
        and all(
            isinstance(step, statements) or isinstance(getattr(step, "value", 0), ast.Constant)
            for step in cls.node.body
        )
        and not cls.source.uses("vars", "locals", "_member_map_")
    )
