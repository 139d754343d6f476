"""A definition as a fact: its signature in one line, with no secret in it."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterable, Iterator

from factlint.model import Fact
from factlint.truth.packs.model import is_dotted_name
from factlint.truth.python.resolution.definitions import Definition, Symbol, own_members
from factlint.truth.python.resolution.symbols import dotted_name
from factlint.truth.python.syntax.expressions import decorator_names, positional_parameters
from factlint.truth.python.syntax.source import Function, PythonSource
from factlint.truth.secrets import is_secret
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_MAX_VALUE = 40
# Longer parameter lists lose their types, and keep their names and defaults.
_MAX_PARAMETERS = 160
_MAX_OVERLOADS = 3
_ELIDED = ast.Constant(...)
_TELLING_DECORATORS = ("property", "cached_property", "classmethod", "staticmethod", "fixture")


def symbol_fact(
    truth: Truth,
    definition: Definition,
    weight: float,
    used_at: Iterable[int] = (),
    public_name: str = "",
    in_full: bool = False,
) -> Fact:
    """An installed symbol goes by the name that it is imported under, if that is known."""
    name, text = _described(truth, definition, public_name, in_full)
    return Fact("symbol", name, text, definition.path, definition.line, tuple(used_at), weight)


def telling(meanings: Iterable[Symbol]) -> list[Definition]:
    """Of a name's definitions, the first real one, or else a few of its overloads."""
    found = [m for m in meanings if isinstance(m, Definition) and type(m.node) is not ast.alias]
    plain = [
        definition for definition in found if "overload" not in decorator_names(definition.node)
    ]
    return plain[:1] or found[:_MAX_OVERLOADS]


def top_level(source: PythonSource) -> Iterator[Definition]:
    """What a module defines, as opposed to what it imports."""
    for name in source.names_in(source.tree):
        if not name.startswith("__"):
            yield from telling(Definition(source, n) for n in source.bound_in(source.tree, name))


def members(cls: Definition) -> Iterator[Definition]:
    for name, nodes in own_members(cls).items():
        if not name.startswith("__") or name in ("__init__", "__call__"):
            yield from telling(Definition(cls.source, node) for node in nodes)


@fact
def _described(
    truth: Truth, definition: Definition, public_name: str, in_full: bool
) -> tuple[str, str]:
    label = public_name or definition.qualname
    return public_name or dotted_name(truth, definition), _signature(definition, label, in_full)


def _signature(definition: Definition, label: str, in_full: bool) -> str:
    node = definition.node
    if isinstance(node, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, node.bases))
        return f"class {label}({bases})" if bases else f"class {label}"
    if isinstance(node, Function):
        marks = "".join(
            f"@{name} " for name in decorator_names(node) if name in _TELLING_DECORATORS
        )
        marks += "async " if isinstance(node, ast.AsyncFunctionDef) else ""
        result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        parameters = _parameters(node, bool(definition.owner))
        if len(ast.unparse(parameters)) > _MAX_PARAMETERS and not in_full:
            parameters = _untyped(parameters)
        return f"{marks}{label}({ast.unparse(parameters)}){result}"
    annotation = getattr(definition.source.parents[node], "annotation", None)
    declared = f"{label}: {ast.unparse(annotation)}" if annotation else label
    value = definition.value
    # What a method gives an attribute is seldom more than the name of its own parameter.
    if not value or (
        isinstance(node, ast.Attribute) and (annotation or type(value) is not ast.Call)
    ):
        return declared
    return f"{declared} = {ast.unparse(_shown(definition.name, value))}"


def _parameters(function: Function, is_method: bool) -> ast.arguments:
    shown = copy.copy(function.args)
    positional = positional_parameters(shown)
    optional = positional[len(positional) - len(shown.defaults) :]
    shown.defaults = [_shown(p.arg, v) for p, v in zip(optional, shown.defaults, strict=True)]
    shown.kw_defaults = [
        value and _shown(parameter.arg, value)
        for parameter, value in zip(shown.kwonlyargs, shown.kw_defaults, strict=True)
    ]
    if is_method and len(optional) < len(positional) and positional[0].arg in ("self", "cls"):
        shown.args = shown.args if shown.posonlyargs else shown.args[1:]
        shown.posonlyargs = shown.posonlyargs[1:]
    return shown


def _untyped(parameters: ast.arguments) -> ast.arguments:
    bare = copy.deepcopy(parameters)
    for node in ast.walk(bare):
        if isinstance(node, ast.arg):
            node.annotation = None
    return bare


def _shown(name: str, value: ast.expr) -> ast.expr:
    """Of a long or secret value, only what makes it."""
    constants = (node.value for node in ast.walk(value) if isinstance(node, ast.Constant))
    is_hidden = is_secret(name) and any(c and not isinstance(c, bool) for c in constants)
    if not is_hidden and len(ast.unparse(value)) <= _MAX_VALUE:
        return value
    if isinstance(value, ast.Call) and is_dotted_name(ast.unparse(value.func)):
        return ast.Call(value.func, [_ELIDED], [])
    return _ELIDED
