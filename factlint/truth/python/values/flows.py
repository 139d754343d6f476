"""The values that the repository assigns or passes to a variable, whatever it is declared as.

These steps read other files, so take them only for a claim that seems false.
"""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator

from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.resolution.definitions import (
    Definition,
    classes_among,
    definitions_among,
    own_members,
    self_class,
)
from factlint.truth.python.resolution.fixtures import fixtures_named, is_filled_by_pytest
from factlint.truth.python.resolution.functions import (
    given_arguments,
    is_property,
    parameter_default,
    returned_values,
)
from factlint.truth.python.resolution.inference import definitions_of
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.resolution.variables import local_binders
from factlint.truth.python.syntax.expressions import alternatives, callee_of, items_of
from factlint.truth.python.syntax.source import Function, PythonSource, last_name, sources_at
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth
from factlint.truth.words import word_start

Value = tuple[PythonSource, ast.expr]
_MAX_VALUES = 30
_MAX_CALLING_FILES = 6


def given_values(truth: Truth, source: PythonSource, expression: ast.expr) -> Iterator[Value]:
    """The expression, then others that may be the very same object, nearest first."""
    values = [(source, expression)]
    for home, value in values:
        yield home, value
        earlier = dict.fromkeys(_earlier(truth, source, home, value))
        values += [step for step in earlier if step not in values][: _MAX_VALUES - len(values)]


def passed_to(truth: Truth, user: PythonSource, parameter: Definition) -> Iterator[Value]:
    """What a parameter gets from its default, from pytest and from its function's callers.

    What a test passes says nothing about other files than the `user`, since it may be a fake.
    """
    source, node = parameter.source, parameter.node
    assert isinstance(node, ast.arg)
    if default := parameter_default(source, node):
        yield source, default
    if not isinstance(holder := source.scope(node), Function):
        return
    yield from ((source, case) for case in _cases(source, holder, node.arg))
    if is_filled_by_pytest(source, node):
        for fixture in fixtures_named(truth, source, node.arg):
            if not is_installed(fixture.path):
                yield from ((fixture.source, value) for value in returned_values(fixture))
    function = Definition(source, holder)
    for caller, use in references(truth, user, function):
        if (call := caller.call_of(use)) and (given := given_arguments(function, call).get(node)):
            yield caller, given


def references(truth: Truth, user: PythonSource, function: Definition) -> Iterator[Value]:
    """Where a function, or the class that it constructs, is named in the files nearest to it."""
    owner = function.owner
    name = owner.name if owner and function.name == "__init__" else function.name
    if name.startswith(("test", "__")):
        return
    spelled = re.compile(rf"{word_start(name)}(?<!def {name})[(,)]")
    others = (path for path in sorted(truth.mentioning(name)) if path.endswith(".py"))
    paths = [user.path, function.path, *(p for p in others if purpose_of(truth, p) != "test")]
    naming = (path for path in dict.fromkeys(paths) if spelled.search(truth.text(path)))
    for source in itertools.islice(sources_at(truth, naming), _MAX_CALLING_FILES):
        yield from ((source, use) for use in source.uses(name))


def _earlier(
    truth: Truth, user: PythonSource, source: PythonSource, value: ast.expr
) -> Iterator[Value]:
    yield from ((source, choice) for choice in alternatives(value))
    match value:
        # A subclass's `copy` gives the subclass, although it is often annotated as the base.
        case ast.Call(ast.Attribute(original, "copy"), []):
            yield source, original
        case ast.Call(ast.Name() | ast.Attribute() as callee):
            for function in _definitions(truth, source, callee):
                yield from ((function.source, result) for result in returned_values(function))
        case ast.Name() | ast.Attribute() if not self_class(source, value):
            for found in _definitions(truth, source, value):
                if isinstance(found.node, ast.arg):
                    yield from passed_to(truth, user, found)
                elif is_property(found.node):
                    yield from ((found.source, result) for result in returned_values(found))
                elif found.value and _gets_its_value(truth, found):
                    yield found.source, found.value


def _gets_its_value(truth: Truth, variable: Definition) -> bool:
    """`with` gives what `__enter__` returns. If that is `self`, it may be annotated as a base."""
    source = variable.source
    if not isinstance(item := source.parents[variable.node], ast.withitem):
        return True
    return any(
        self_class(method.source, result)
        for cls in classes_among(resolve(truth, source, callee_of(item.context_expr)))
        for name in ("__enter__", "__aenter__")
        for method in declared_members(truth, cls, name)
        for result in returned_values(method)
    )


def _definitions(
    truth: Truth, source: PythonSource, name: ast.Name | ast.Attribute
) -> list[Definition]:
    """The repository's bindings of a name, or of an attribute of this receiver."""
    if isinstance(name, ast.Name):
        found = [Definition(source, binder) for binder in local_binders(source, name)]
        found = found or definitions_among(resolve(truth, source, name))
    elif node := self_class(source, name.value):
        cls = Definition(source, node)
        family = (cls, *repository_subclasses(truth, cls, purpose_of(truth, source.path)))
        found = [member for kin in family for member in declared_members(truth, kin, name.attr)]
    else:
        stores = (use for use in source.attributes[name.attr] if isinstance(use.ctx, ast.Store))
        found = [Definition(source, s) for s in stores if ast.dump(s.value) == ast.dump(name.value)]
        for declared in definitions_among(definitions_of(truth, source, [name])[0]):
            # A method may convert a field, as `__post_init__` does.
            members = own_members(declared.owner).get(name.attr, ()) if declared.owner else ()
            found += [declared, *(Definition(declared.source, member) for member in members)]
    return [definition for definition in found if not is_installed(definition.path)]


def _cases(source: PythonSource, test: Function, name: str) -> Iterator[ast.expr]:
    """The values that `parametrize` lists for one parameter."""
    for mark in test.decorator_list:
        if isinstance(mark, ast.Call) and last_name(mark) == "parametrize" and mark.args[1:]:
            names = re.findall(r"\w+", ast.unparse(mark.args[0]))
            if name not in names:
                continue
            for row in items_of(source.value(mark.args[1])):
                is_wrapped = isinstance(row, ast.Call) and last_name(row) == "param"
                cells = getattr(row, "args", []) if is_wrapped else items_of(row)
                yield from (
                    [row] if len(names) == 1 and not is_wrapped else cells[names.index(name) :][:1]
                )
