"""What a function takes and what it gives, read from its definition."""

from __future__ import annotations

import ast

from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.syntax.expressions import decorator_names, positional_parameters
from factlint.truth.python.syntax.source import Function, PythonSource, argument
from factlint.truth.truth import Truth


def is_property(function: ast.AST) -> bool:
    return not {"property", "cached_property"}.isdisjoint(decorator_names(function))


def parameter_default(source: PythonSource, parameter: ast.arg) -> ast.expr | None:
    given = source.parents[parameter]
    assert isinstance(given, ast.arguments)
    positional = reversed(positional_parameters(given))
    pairs = [
        *zip(positional, reversed(given.defaults), strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return dict(pairs).get(parameter)


def given_arguments(function: Definition, call: ast.Call) -> dict[ast.arg, ast.expr]:
    """What a call passes for each parameter. A method is taken to be called on its receiver."""
    assert isinstance(function.node, Function)
    given = function.node.args
    is_static = "staticmethod" in decorator_names(function.node)
    positional = positional_parameters(given)[bool(function.owner and not is_static) :]
    places = [*enumerate(positional), *((None, parameter) for parameter in given.kwonlyargs)]
    found = {parameter: argument(call, index, parameter.arg) for index, parameter in places}
    return {parameter: value for parameter, value in found.items() if value}


def returned_function(truth: Truth, definition: Definition) -> Definition | None:
    """The function itself or, for `name = factory(...)`, the inner function that it returns."""
    if definition.is_function:
        return definition
    value = definition.value
    factories = resolve(truth, definition.source, value.func) if isinstance(value, ast.Call) else ()
    if len(factories) != 1 or not isinstance(factory := factories[0], Definition):
        return None
    results = returned_values(factory)
    made = resolve(truth, factory.source, results[0]) if len(results) == 1 else ()
    match made:
        case [Definition(is_function=True) as function]:
            return function
    return None


def returned_values(function: Definition) -> list[ast.expr]:
    """The expressions that a function returns or yields."""
    source, node = function.source, function.node
    if not isinstance(node, Function):
        return []
    lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    exits: list[ast.Return | ast.Yield] = [*source.nodes(ast.Return), *source.nodes(ast.Yield)]
    return [e.value for e in exits if e.value and e.lineno in lines and source.scope(e) is node]
