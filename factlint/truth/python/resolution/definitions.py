"""A name's definition, and what can be read from its own file alone."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from factlint.truth.file import File
from factlint.truth.python.locations.modules import Module
from factlint.truth.python.syntax.conditions import enclosures
from factlint.truth.python.syntax.expressions import decorator_names, positional_parameters
from factlint.truth.python.syntax.source import Function, PythonSource, last_name, python_source

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(slots=True, eq=False)
class Definition:
    """The node that binds a name: a class, a function, an assignment's target, a parameter..."""

    source: PythonSource
    node: ast.AST

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Definition)
            and other.node is self.node
            and other.source is self.source
        )

    def __hash__(self) -> int:
        # Versions of a file share nodes.
        return id(self.node) ^ id(self.source)

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def line(self) -> int:
        return int(getattr(self.node, "lineno", 1))

    @property
    def name(self) -> str:
        for field in ("asname", "name", "id", "attr", "arg", "value"):
            if type(name := getattr(self.node, field, None)) is str:
                return name
        return ""

    @property
    def qualname(self) -> str:
        """The name within its module: `Client.get`."""
        classes = [a.name for a in self.source.ancestors(self.node) if isinstance(a, ast.ClassDef)]
        return ".".join([*reversed(classes), self.name])

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, Function)

    @property
    def value(self) -> ast.expr | None:
        """The expression that is assigned, if this is a variable."""
        return self.source.assigned(self.node)

    @property
    def owner(self) -> Definition | None:
        """The class whose body holds this definition."""
        scope = self.source.scope(self.node)
        return Definition(self.source, scope) if isinstance(scope, ast.ClassDef) else None


Symbol = Module | Definition
# A name can have several meanings: overloads, a stub and its source, the branches of an `if`.
Meanings = tuple[Symbol, ...]


def definitions_among(symbols: Iterable[object]) -> list[Definition]:
    """Leaves out modules, and what is not known."""
    return [symbol for symbol in symbols if isinstance(symbol, Definition)]


def classes_among(symbols: Iterable[object]) -> list[Definition]:
    return [found for found in definitions_among(symbols) if found.is_class]


def classes_in(source: PythonSource) -> list[Definition]:
    """Every class of a file, nested ones too."""
    return [Definition(source, node) for node in source.nodes(ast.ClassDef)]


def own_members(cls: Definition) -> dict[str, list[ast.AST]]:
    """What a class body binds, and what its methods assign on `self` or `cls`."""
    return cls.source.file.derive(_members_by_class).get(cls.node, {})


def _members_by_class(file: File) -> dict[ast.AST, dict[str, list[ast.AST]]]:
    source = python_source(file)
    members: dict[ast.AST, dict[str, list[ast.AST]]] = {}
    for cls in source.nodes(ast.ClassDef):
        own = members[cls] = {}
        for name, node in body_bindings(source, cls):
            own.setdefault(name, []).append(node)
    for attribute in source.nodes(ast.Attribute):
        # `self.count += 1` needs the member, and does not make it.
        is_made = (
            type(attribute.ctx) is ast.Store
            and type(source.parents[attribute]) is not ast.AugAssign
        )
        if is_made and (holder := own_class(source, attribute.value)):
            members[holder].setdefault(attribute.attr, []).append(attribute)
    if "setattr" not in file.text:
        return members
    # A frozen class sets its members by name.
    for call in source.calls("setattr", "__setattr__"):
        match call.args:
            case [owner, ast.Constant(str(name)) as key, _] if holder := self_class(source, owner):
                members[holder].setdefault(name, []).append(key)
            case [ast.Constant(str(name)) as key, _] if holder := source.enclosing(
                call, ast.ClassDef
            ):
                members[holder].setdefault(name, []).append(key)
    return members


def body_bindings(
    source: PythonSource, scope: ast.Module | ast.ClassDef
) -> Iterator[tuple[str, ast.AST]]:
    """Each name that a body binds, in source order, without indexing the rest of the file."""
    pending: list[ast.AST] = list(reversed(scope.body))
    while pending:
        node = pending.pop()
        if isinstance(node, Function | ast.ClassDef | ast.alias):
            yield Definition(source, node).name, node
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, node
            if node.id == "__slots__" and (slots := source.assigned(node)):
                yield from string_constants(slots)
        elif not isinstance(node, ast.expr) or isinstance(node, ast.Tuple | ast.List | ast.Starred):
            pending += reversed(list(ast.iter_child_nodes(node)))


def string_constants(expression: ast.AST) -> Iterator[tuple[str, ast.Constant]]:
    for node in ast.walk(expression):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, node


def self_class(source: PythonSource, expression: ast.AST) -> ast.ClassDef | None:
    """The class, if the expression is a method's `self` or `cls`, or the `self` of a `__new__`."""
    if not isinstance(expression, ast.Name):
        return None
    for binder in source.bindings(expression)[:1]:
        method = source.scope(binder)
        if isinstance(method, Function) and isinstance(cls := source.scope(method), ast.ClassDef):
            parameters = positional_parameters(method.args)
            # A function that the class body itself uses may be no method.
            is_static = "staticmethod" in decorator_names(method) or (
                expression.id not in ("self", "cls")
                and not method.decorator_list
                and any(source.scope(read) is cls for read in source.reads.get(method.name, ()))
            )
            is_static |= method.name == "_generate_next_value_"
            made_here = last_name(source.assigned(binder) or binder) == "__new__"
            if made_here or (parameters[:1] == [binder] and not is_static):
                return cls
    return None


def own_class(source: PythonSource, expression: ast.AST) -> ast.ClassDef | None:
    """As `self_class`, and also for `type(self)` and `self.__class__`."""
    match expression:
        case ast.Attribute(instance, "__class__") | ast.Call(ast.Name("type"), [instance]):
            return self_class(source, instance)
    return self_class(source, expression)


def applies_to_version(source: PythonSource, node: ast.AST, version: tuple[int, int]) -> bool:
    """False if a `sys.version_info` test around the node rules this Python out."""
    for child, parent in enclosures(source, node):
        if isinstance(parent, ast.If) and _holds(parent.test, version) is (child in parent.orelse):
            return False
    return True


def _holds(test: ast.expr, version: tuple[int, int]) -> bool | None:
    match test:
        case ast.BoolOp(op=ast.And(), values=values):
            return False if False in [_holds(value, version) for value in values] else None
        case ast.Compare(
            left=ast.Attribute(attr="version_info"),
            ops=[comparison],
            comparators=[ast.Tuple(elts=[ast.Constant(int(major)), ast.Constant(int(minor))])],
        ) if type(comparison) in _COMPARISONS:
            return _COMPARISONS[type(comparison)]((*version, 0), (major, minor))
    return None
