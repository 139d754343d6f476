"""Follows an expression back to the framework object that it holds.

Type analysers lose track where a framework builds objects at run time, and take milliseconds
for each question. A tracer knows the few calls that matter to one framework.
"""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from factlint.truth.python.locations.modules import top_module
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.resolution.definitions import (
    Definition,
    definitions_among,
    own_members,
    self_class,
)
from factlint.truth.python.resolution.symbols import ancestry, find_symbols, resolve
from factlint.truth.python.resolution.variables import local_binders
from factlint.truth.python.syntax.expressions import alternatives, decorator_names, root_of
from factlint.truth.python.syntax.focus import all_in_play
from factlint.truth.python.syntax.source import Function, PythonSource, last_name
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

T = TypeVar("T")
_TRANSPARENT_DECORATORS = {"cache", "lru_cache", "atomic", "staticmethod", "classmethod"}
_PROPERTIES = {"property", "cached_property"}
_MAX_DEPTH = 60


class Tracer(Generic[T]):
    """`T` describes an object; None is anything else. Subclasses override the public hooks."""

    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        self._known: dict[ast.AST, T | None] = {}
        self._imports: dict[tuple[PythonSource, str], list[Definition]] = {}
        self._depth = 0

    def of(self, source: PythonSource, node: ast.AST) -> T | None:
        """What an expression, or a node that binds a name, holds."""
        if node not in self._known and self._depth < _MAX_DEPTH:
            # A value that depends on itself is unknown.
            self._known[node] = None
            self._depth += 1
            self._known[node] = self._trace(source, node)
            self._depth -= 1
        return self._known.get(node)

    def of_class(self, cls: Definition) -> T | None:
        return None

    def of_instance(self, cls: Definition) -> T | None:
        """An instance of a class or of a subclass, as `self` or an annotation promises."""
        return None

    def of_call(self, source: PythonSource, call: ast.Call) -> T | None:
        return None

    def of_attribute(self, source: PythonSource, node: ast.Attribute) -> T | None:
        """An attribute that is known by its name, of an object that is not traced."""
        return None

    def of_member(self, owner: T, name: str) -> T | None:
        return None

    def of_element(self, items: T) -> T | None:
        return None

    def of_item(self, source: PythonSource, item: ast.Subscript) -> T | None:
        """By default, as of a list."""
        match item.slice:
            case ast.Slice():
                return self.of(source, item.value)
            case ast.Constant(int()) | ast.UnaryOp():
                items = self.of(source, item.value)
                return items and self.of_element(items)
        return None

    def of_first(self, pair: T) -> T | None:
        """The first of two values that are unpacked."""
        return None

    def of_parameter(self, source: PythonSource, parameter: ast.arg) -> T | None:
        given = source.parents[parameter]
        assert isinstance(given, ast.arguments)
        if parameter.annotation is None or parameter in (given.vararg, given.kwarg):
            return None
        return self._annotated(source, parameter.annotation)

    def merge(self, one: T, other: T) -> T | None:
        return one if one == other else None

    def _trace(self, source: PythonSource, node: ast.AST) -> T | None:
        match node:
            case ast.Name(ctx=ast.Load()):
                return self._name(source, node)
            case ast.Attribute(ctx=ast.Load()):
                return self._attribute(source, node)
            case ast.Name() | ast.Attribute():
                return self._target(source, node)
            case ast.Call():
                return self.of_call(source, node) or self._result(source, node.func)
            case ast.Subscript():
                return self.of_item(source, node)
            case ast.arg():
                return self.of_parameter(source, node)
            case ast.ClassDef():
                return self.of_class(Definition(source, node))
        return self._common((source, value) for value in alternatives(node))

    def _common(self, places: Iterable[tuple[PythonSource, ast.AST]]) -> T | None:
        """What all the expressions hold, leaving aside those that are None."""
        values = []
        for source, node in places:
            given = source.assigned(node) if _is_target(node) else node
            if not (isinstance(given, ast.Constant) and given.value is None):
                if (value := self.of(source, node)) is None:
                    return None
                values.append(value)
        first: T | None = values[0] if values else None
        return functools.reduce(lambda one, other: one and self.merge(one, other), values, first)

    def _name(self, source: PythonSource, name: ast.Name) -> T | None:
        if not (binders := local_binders(source, name)):
            return self._common((d.source, d.node) for d in self._definitions(source, name))
        if len(binders) == 1 and name.id in ("self", "cls") and (node := self_class(source, name)):
            cls = Definition(source, node)
            if name.id == "self":
                return self.of_instance(cls)
            found = self.of_class(cls)
            return None if found is None or repository_subclasses(self.truth, cls) else found
        return self._common((source, binder) for binder in binders)

    def _attribute(self, source: PythonSource, node: ast.Attribute) -> T | None:
        if owner := self.of(source, node.value):
            return self.of_member(owner, node.attr)
        if found := self.of_attribute(source, node):
            return found
        if members := self._own_members(source, node):
            # Looking for subclasses costs more, so it is done only where there is a value.
            return self._held(members) and self._held(self._own_members(source, node, True))
        definitions = self._definitions(source, node) if source.imported_name(node) else []
        return self._common((d.source, d.node) for d in definitions if not d.owner)

    def _held(self, members: list[Definition]) -> T | None:
        if any(m.owner and isinstance(m.value, ast.Constant) for m in members):
            # A placeholder, which subclasses fill in.
            return None
        if members[0].is_function:
            return self._returned(members[0], is_read=True) if len(members) == 1 else None
        return self._common((member.source, member.node) for member in members)

    def _target(self, source: PythonSource, target: ast.AST) -> T | None:
        parent = source.parents[target]
        if isinstance(parent, ast.For | ast.AsyncFor | ast.comprehension):
            items = self.of(source, parent.iter)
            return items and self.of_element(items)
        if isinstance(parent, ast.Tuple) and len(parent.elts) == 2 and parent.elts[0] is target:
            pair = (value := source.assigned(parent)) and self.of(source, value)
            return self.of_first(pair) if pair else None
        found = self.of(source, value) if (value := source.assigned(target)) else None
        if found is None and isinstance(parent, ast.AnnAssign):
            return self._annotated(source, parent.annotation)
        return found

    def _annotated(self, source: PythonSource, annotation: ast.expr) -> T | None:
        match annotation:
            case ast.BinOp(left=inner, right=ast.Constant(None)):
                return self._annotated(source, inner)
            case ast.Subscript(slice=inner) if last_name(annotation) == "Optional":
                return self._annotated(source, inner)
        found = self._definitions(source, annotation)
        return self.of_instance(found[0]) if len(found) == 1 and found[0].is_class else None

    def _result(self, source: PythonSource, callee: ast.expr) -> T | None:
        found = self._own_members(source, callee) or self._definitions(source, callee)
        value = self._returned(found[0]) if len(found) == 1 else None
        return value if value and len(self._own_members(source, callee, True)) < 2 else None

    def _returned(self, function: Definition, is_read: bool = False) -> T | None:
        source, node = function.source, function.node
        if not isinstance(node, Function) or is_installed(function.path):
            return None
        decorators = set(decorator_names(node)) - _TRANSPARENT_DECORATORS
        if decorators - _PROPERTIES or bool(decorators) != is_read:
            return None
        if any(source.scope(step) is node for step in source.nodes(ast.Yield)):
            return None
        found = self._common((source, step.value) for step in source.returns(node) if step.value)
        return found or (self._annotated(source, node.returns) if node.returns else None)

    def _own_members(
        self, source: PythonSource, node: ast.expr, with_subclasses: bool = False
    ) -> list[Definition]:
        """Whatever binds `self.name` in the method's class and its bases."""
        if not isinstance(node, ast.Attribute) or not (cls := self_class(source, node.value)):
            return []
        holder = Definition(source, cls)
        family = (holder, *(repository_subclasses(self.truth, holder) if with_subclasses else ()))
        bases = dict.fromkeys(base for kin in family for base in ancestry(self.truth, kin).classes)
        return [
            Definition(base.source, member)
            for base in bases
            for member in own_members(base).get(node.attr, ())
        ]

    def _definitions(self, source: PythonSource, node: ast.expr) -> list[Definition]:
        root = root_of(node)
        if not isinstance(root, ast.Name):
            return []
        binders = source.bindings(root)
        if len(binders) == 1 and isinstance(binders[0], ast.alias):
            return self._imported(source, source.imported_name(node) or "")
        is_variable = any(isinstance(source.scope(binder), Function) for binder in binders[:1])
        if (is_variable and root is not node) or not (binders or "*" in source.binders):
            return []
        return definitions_among(resolve(self.truth, source, node))

    def _imported(self, source: PythonSource, dotted: str) -> list[Definition]:
        """Looked up by name, since that answer outlasts edits to the importing file."""
        key = source, dotted
        if key not in self._imports:
            package = dotted.partition(".")[0]
            is_wanted = not package or self.follows(package, source)
            found = find_symbols(self.truth, dotted, source.path) if is_wanted else ()
            self._imports[key] = definitions_among(found)
        return self._imports[key]

    def follows(self, package: str, source: PythonSource) -> bool:
        """Whether an imported package is worth parsing. By default only the project's own are."""
        module = top_module(self.truth, package, source.path)
        return module is not None and module.is_first_party

    def read_attributes(self, source: PythonSource) -> Iterator[tuple[ast.Attribute, T]]:
        """Every `x.name` that is read from an object of the framework."""
        for node in all_in_play(self.truth, source, ast.Attribute):
            if type(node.ctx) is ast.Load and (owner := self.of(source, node.value)):
                yield node, owner


def _is_target(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)
