"""What a call may run: the function or class that it names, and the overrides of a method."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass

from factlint.truth.frameworks.pandas import pandas_receivers
from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.members.protocols import implementations, is_protocol
from factlint.truth.python.members.subclasses import (
    installed_subclasses_spelling,
    is_exact,
    relatives_with,
    repository_subclasses,
)
from factlint.truth.python.resolution.definitions import (
    Definition,
    Symbol,
    classes_among,
    definitions_among,
    own_members,
    self_class,
)
from factlint.truth.python.resolution.fixtures import fixtures_named, is_filled_by_pytest
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.inference import Types, types_of
from factlint.truth.python.resolution.records import declares_record, named_tuple_fields
from factlint.truth.python.resolution.symbols import ancestry, resolve
from factlint.truth.python.syntax.expressions import decorator_names, positional_parameters
from factlint.truth.python.syntax.source import Function, PythonSource, last_name
from factlint.truth.python.values.doubts import is_type_a_guess
from factlint.truth.python.values.estimates import estimated_class
from factlint.truth.python.words.vocabulary import imported_packages
from factlint.truth.truth import Truth

_PROPERTY = re.compile(r"(?i)property|reify|lazy|_attr|setter|fixture")


@dataclass(frozen=True)
class Callee:
    definition: Definition
    # The class of the object that a method is called on.
    receiver: Definition | None = None


def named_callees(truth: Truth, source: PythonSource, call: ast.Call) -> list[Callee]:
    """What the call runs as it is written, without inference and without overrides."""
    if cls := self_class(source, call.func):
        return [] if last_name(call.func) == "self" else [Callee(Definition(source, cls))]
    if isinstance(call.func, ast.Attribute):
        owner = call.func.value
        if isinstance(owner, ast.Call) and last_name(owner) == "super":
            return _inherited(truth, source, call.func, heirs=False)
        if cls := self_class(source, owner):
            own = Definition(source, cls)
            return _callable(Callee(m, own) for m in declared_members(truth, own, call.func.attr))
        if len(named := resolve(truth, source, owner)) == 1 and (heir := classes_among(named)):
            # A class method's `cls` is the class that it is called on, wherever it is defined.
            methods = declared_members(truth, heir[0], call.func.attr)
            if methods and all("classmethod" in decorator_names(m.node) for m in methods):
                return _callable(Callee(method, heir[0]) for method in methods)
    meanings = resolve(truth, source, call.func)
    return _callable(callee for meaning in meanings for callee in _run_by(truth, meaning))


def callees(truth: Truth, source: PythonSource, call: ast.Call, keyword: str = "") -> list[Callee]:
    """Nothing, if any possibility is unknown.

    An installed subclass's override counts only where its package spells the keyword.
    """
    found = named_callees(truth, source, call)
    if found and self_class(source, call.func):
        return [*found, *map(Callee, repository_subclasses(truth, found[0].definition))]
    if not isinstance(call.func, ast.Attribute):
        return found or _given_by_fixture(truth, source, call.func)
    if last_name(call.func.value) == "super":
        return _inherited(truth, source, call.func, heirs=True)
    if found:
        receiver = found[0].receiver
        is_method = self_class(source, call.func.value)
        return _methods(truth, receiver, call.func.attr) if receiver and is_method else found
    if is_type_a_guess(truth, source, call.func.value):
        return []
    traced = pandas_receivers(truth, source, [call.func]).get(call.func, ())
    owners: Types = tuple(cls for cls in traced if declared_members(truth, cls, call.func.attr))
    owners = owners or types_of(truth, source, [call.func.value])[0]
    if owners == (None,):
        owners = (estimated_class(truth, source, call.func.value),)
    for owner in owners:
        if not isinstance(owner, Definition) or not owner.is_class or owner.name == "super":
            return []
        if owner.name == "NoneType":
            continue
        if not (methods := _methods(truth, owner, call.func.attr, keyword)):
            return []
        if is_stdlib_stub(owner.path) and is_exact(truth, source, call.func.value):
            found += [method for method in methods if method.receiver == owner]
        else:
            found += methods + _in_relatives(truth, source, owner, call.func.attr, keyword)
    return _callable(found)


def _in_relatives(
    truth: Truth, source: PythonSource, cls: Definition, name: str, keyword: str
) -> list[Callee]:
    """The method of each other class that a value declared as this one may be."""
    packages = [] if is_stdlib_stub(cls.path) else imported_packages(source)
    heirs = installed_subclasses_spelling(truth, cls, packages, keyword or name)
    kin = (*relatives_with(truth, cls, name, True), *heirs)
    return [Callee(method, each) for each in kin for method in declared_members(truth, each, name)]


def _given_by_fixture(truth: Truth, source: PythonSource, callee: ast.expr) -> list[Callee]:
    """The function that a fixture gives, where a test calls its parameter."""
    match source.bindings(callee):
        case [ast.arg(name) as parameter] if is_filled_by_pytest(source, parameter):
            return _callable(
                run
                for fixture in fixtures_named(truth, source, name)
                for result in returned_values(fixture)
                for found in resolve(truth, fixture.source, result) or (None,)
                for run in _run_by(truth, found)
            )
    return []


def _methods(truth: Truth, cls: Definition, name: str, keyword: str = "") -> list[Callee]:
    if is_protocol(cls):
        fitting = implementations(truth, cls, keyword or name)
        return _callable(Callee(m, c) for c in fitting for m in declared_members(truth, c, name))
    own = [Callee(method, cls) for method in declared_members(truth, cls, name)]
    heirs = repository_subclasses(truth, cls) if own else ()
    if ancestry(truth, cls).unread and not all(_takes_self(callee) for callee in own):
        return []
    overrides = [Callee(m, heir) for heir in heirs for m in declared_members(truth, heir, name)]
    return _callable([*own, *overrides])


def _inherited(truth: Truth, source: PythonSource, use: ast.Attribute, heirs: bool) -> list[Callee]:
    """`super().name` is whatever comes next, in this class or in any that it is mixed into."""
    node = source.enclosing(use, ast.ClassDef)
    if node is None or not node.bases or "Mixin" in node.name:
        return []
    if any(last_name(start) != node.name for start in getattr(use.value, "args", ())[:1]):
        return []
    cls, found = Definition(source, node), []
    for receiver in (cls, *(repository_subclasses(truth, cls) if heirs else ())):
        lineage = ancestry(truth, receiver)
        if lineage.unread or cls not in lineage.classes:
            return []
        later = lineage.classes[lineage.classes.index(cls) + 1 :]
        holder = next(
            (base for base in later if use.attr in own_members(base) or declares_record(base)), None
        )
        if holder is None or use.attr not in own_members(holder):
            return []
        found += [
            Callee(Definition(holder.source, m), receiver) for m in own_members(holder)[use.attr]
        ]
    return _callable(found)


def _takes_self(method: Callee) -> bool:
    """An interface in the style of zope leaves `self` out of its methods."""
    node = method.definition.node
    if not isinstance(node, Function) or method.definition.owner != method.receiver:
        return False
    return any(first.arg in ("self", "cls") for first in positional_parameters(node.args)[:1])


def _run_by(truth: Truth, symbol: Symbol | None) -> list[Callee | None]:
    """A stub may describe a function as a constant of a callable class, as for `numpy.zeros`."""
    if not isinstance(symbol, Definition):
        return [None]
    match symbol.source.parents.get(symbol.node) if symbol.path.endswith(".pyi") else None:
        case ast.AnnAssign(annotation=ast.Subscript(ast.Name("Final"), ast.Name() as kind)):
            classes = [
                c for c in definitions_among(resolve(truth, symbol.source, kind)) if c.is_class
            ]
            calls = [Callee(m, c) for c in classes for m in ancestry(truth, c).find("__call__")]
            return [*calls] or [None]
    return [Callee(symbol)]


def _callable(candidates: Iterable[Callee | None]) -> list[Callee]:
    found = list(candidates)
    known = [c for c in found if c and _can_be_read(c.definition)]
    return known if len(known) == len(found) else []


def _can_be_read(definition: Definition) -> bool:
    """A property is no callee: what is called is its value."""
    if definition.is_class or named_tuple_fields(definition):
        return True
    decorators = decorator_names(definition.node)
    return definition.is_function and not any(map(_PROPERTY.search, decorators))
