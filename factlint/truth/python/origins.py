"""Traces a value back to the expressions that it may have come from."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.truth.python.classes import declared_members
from factlint.truth.python.definitions import Definition, Meanings, self_class
from factlint.truth.python.inference import definitions_of
from factlint.truth.python.source import Function, PythonSource, source_at
from factlint.truth.python.symbols import resolve
from factlint.truth.python.tables import returned_values
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_MAX_ORIGINS = 60
_MAX_FIXTURE_FILES = 5
_Step = tuple[PythonSource, ast.AST]


@dataclass(frozen=True)
class Origin:
    source: PythonSource
    node: ast.AST
    meanings: Meanings


def origins(truth: Truth, source: PythonSource, value: ast.expr) -> Iterator[Origin]:
    """The expression, then whatever it was read, returned or assigned from, nearest first."""
    steps: list[_Step] = [(source, value)]
    for home, node in steps:
        meanings = resolve(truth, home, node)
        if isinstance(node, ast.Attribute) and (cls := self_class(home, node.value)):
            meanings = declared_members(truth, Definition(home, cls), node.attr)
        elif isinstance(node, ast.Attribute) and not meanings and not is_installed(home.path):
            meanings = tuple(filter(None, definitions_of(truth, home, [node])[0]))
        yield Origin(home, node, meanings)
        earlier = [*_parts(home, node)]
        for meaning in meanings:
            if isinstance(meaning, Definition):
                earlier += _given_to(truth, meaning)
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
    return [found for found in called if isinstance(found, Definition) and found.is_class]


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
        yield from _fixture_results(truth, node.arg)
    elif isinstance(node, ast.ExceptHandler):
        given = [node.type]
    elif isinstance(node, ast.Name | ast.Attribute):
        holder = next(
            above
            for above in source.ancestors(node)
            if not isinstance(above, ast.Tuple | ast.List | ast.Starred)
        )
        given = [
            getattr(holder, field, None)
            for field in ("value", "iter", "context_expr", "annotation")
        ]
    yield from ((source, value) for value in given if value)


def _fixture_results(truth: Truth, name: str) -> Iterator[_Step]:
    paths = sorted(truth.mentioning(f"{name} fixture"))
    defining = [
        p for p in paths if p.endswith(".py") and (f := truth.file(p)) and f"def {name}(" in f.text
    ]
    for source in filter(None, (source_at(truth, path) for path in defining[:_MAX_FIXTURE_FILES])):
        for node in source.binders.get(name, ()):
            if isinstance(node, Function) and node.decorator_list:
                yield from ((source, value) for value in returned_values(Definition(source, node)))
