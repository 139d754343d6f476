"""An expression in the setting of the calls that lead to it."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from factlint.api.python import (
    Definition,
    Function,
    PythonSource,
    given_arguments,
    parameter_default,
    unpacks,
)


@dataclass(frozen=True, eq=False)
class Site:
    """An expression, with what is known of the calls that lead to it."""

    source: PythonSource
    node: ast.AST
    arguments: Mapping[ast.arg, Site] = field(default_factory=dict)
    calls: tuple[tuple[PythonSource, ast.Call, Definition], ...] = ()

    def at(self, node: ast.AST) -> Site:
        return Site(self.source, node, self.arguments, self.calls)


def entering(call: Site, function: Site) -> Site:
    """A function, with its parameters bound by a call."""
    if not isinstance(call.node, ast.Call) or not isinstance(function.node, Function):
        return function
    definition = Definition(function.source, function.node)
    arguments = dict(function.arguments)
    signature = function.node.args
    for parameter in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs):
        if unpacks(call.node):
            arguments[parameter] = call.at(call.source.tree)
        elif default := parameter_default(function.source, parameter):
            arguments[parameter] = Site(function.source, default)
    for parameter, value in given_arguments(definition, call.node).items():
        arguments[parameter] = call.at(value)
    calls = (*call.calls, (call.source, call.node, definition))
    return Site(function.source, function.node, arguments, calls)
