"""Traces a value back to the expressions that it may have come from."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    classes_among,
    definitions_among,
    self_class,
)
from factlint.truth.python.resolution.fixtures import fixtures_named
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.inference import definitions_of
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.resolution.variables import binding_statement
from factlint.truth.python.syntax.expressions import call_taking
from factlint.truth.python.syntax.source import Function, PythonSource
from factlint.truth.python.values.flows import passed_to, references
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_MAX_ORIGINS = 60
_Step = tuple[PythonSource, ast.AST]


@dataclass(frozen=True)
class Origin:
    source: PythonSource
    node: ast.AST
    meanings: Meanings


def origins(
    truth: Truth, source: PythonSource, value: ast.expr, through_callers: bool = False
) -> Iterator[Origin]:
    """The expression, then whatever it was read, returned or assigned from, nearest first.

    `through_callers` also follows each parameter to the code that fills it.
    """
    steps: list[_Step] = [(source, value)]
    for home, node in steps:
        meanings = resolve(truth, home, node)
        if isinstance(node, ast.Attribute) and (cls := self_class(home, node.value)):
            meanings = declared_members(truth, Definition(home, cls), node.attr)
        elif isinstance(node, ast.Attribute) and not meanings and not is_installed(home.path):
            meanings = tuple(filter(None, definitions_of(truth, home, [node])[0]))
        yield Origin(home, node, meanings)
        earlier = [*_parts(home, node)]
        for meaning in definitions_among(meanings):
            earlier += _given_to(truth, meaning)
            if through_callers and isinstance(meaning.node, ast.arg):
                earlier += _fillers(truth, source, meaning)
        steps += [step for step in dict.fromkeys(earlier) if step not in steps][
            : _MAX_ORIGINS - len(steps)
        ]


def made_classes(truth: Truth, source: PythonSource, value: ast.expr) -> list[Definition]:
    """The classes that are called to make this variable, wherever it is assigned."""
    given = [
        (m.source, m.value) for m in resolve(truth, source, value) if isinstance(m, Definition)
    ]
    calls = [(home, made) for home, made in (*given, (source, value)) if isinstance(made, ast.Call)]
    called = (found for home, call in calls for found in resolve(truth, home, call.func))
    return classes_among(called)


def _parts(source: PythonSource, node: ast.AST) -> Iterator[_Step]:
    match node:
        case ast.Attribute(value=inner) | ast.Subscript(value=inner, slice=ast.Constant()):
            yield source, inner
        case ast.Call(func=callee, args=arguments):
            yield source, callee
            # A built-in such as `next` or `getattr` passes its argument on.
            if (source.imported_name(callee) or "").startswith(("builtins.", "typing.")):
                yield from ((source, given) for given in arguments)
        case ast.Lambda():
            pass
        case _:
            yield from ((source, c) for c in ast.iter_child_nodes(node) if isinstance(c, ast.expr))


def _given_to(truth: Truth, definition: Definition) -> Iterator[_Step]:
    source, node = definition.source, definition.node
    given: list[ast.expr | None] = []
    if is_installed(definition.path):
        given = [definition.value]
    elif isinstance(node, Function):
        given = [*returned_values(definition), node.returns]
    elif isinstance(node, ast.arg):
        decorators = getattr(source.scope(node), "decorator_list", ())
        given = [node.annotation, *(d for d in decorators if "patch" in ast.unparse(d))]
        for fixture in fixtures_named(truth, source, node.arg):
            yield from ((fixture.source, value) for value in returned_values(fixture))
    elif isinstance(node, ast.ExceptHandler):
        given = [node.type]
    elif isinstance(node, ast.Name | ast.Attribute):
        holder = binding_statement(source, node)
        given = [
            getattr(holder, field, None)
            for field in ("value", "iter", "context_expr", "annotation")
        ]
    yield from ((source, value) for value in given if value)


def _fillers(truth: Truth, user: PythonSource, parameter: Definition) -> Iterator[_Step]:
    """What callers pass and, for a callback, whatever it is registered with."""
    source, function = parameter.source, parameter.source.scope(parameter.node)
    if isinstance(function, ast.Lambda) and not is_installed(source.path):
        # What takes it is a method, as in `rows.map(lambda row: ...)`, or an index.
        taker = call_taking(source, function) or source.enclosing(function, ast.Subscript)
        yield from _parts(source, taker) if taker else ()
    if is_installed(source.path) or not isinstance(function, Function):
        return
    if parameter.name in ("self", "cls"):
        return
    yield from passed_to(truth, user, parameter)
    yield from ((source, decorator) for decorator in function.decorator_list)
    for home, use in references(truth, user, Definition(source, function)):
        if taker := call_taking(home, use):
            yield home, taker.func
