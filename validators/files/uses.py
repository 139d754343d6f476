"""Every place where a file's code touches a path, directly or through the project's functions."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import File, Truth, fact
from factlint.api.paths import PathValue, path_values, project_definitions, resource_values
from factlint.api.python import (
    Definition,
    PythonSource,
    all_in_play,
    given_arguments,
    last_name,
    operands,
    own_members,
    python_source,
)

from .access import Access, Way, access

READING: frozenset[Way] = frozenset({"read", "seek"})
_MAX_CALL_DEPTH = 2
_MAX_HOPS = 4
_FILE_NAME = re.compile(r"[\w./ -]*\w(/\w+/?|\.[a-z]\w{0,6})")
_BUILDS_PATH = re.compile(r"str|fspath|\w*Path|join\w*|with_\w+|resolve|\w+_(path|file|dir)")
# Only a function with such a name is followed for a bare word, to which it may add a suffix.
_LOADER = re.compile(r"(?i)load|read|open|file|path|fixture|resource|template|prompt|sql|schema")

# The caller's file, the call, and the function that it calls.
Hop = tuple[PythonSource, ast.Call, Definition]


@dataclass(frozen=True)
class Use:
    access: Access
    # The file that holds the access.
    source: PythonSource
    # The calls that lead there, outermost first.
    calls: tuple[Hop, ...]
    value: PathValue

    @property
    def sites(self) -> list[tuple[PythonSource, ast.Call]]:
        """Each call on the way, outermost first."""
        outer = [(source, call) for source, call, _ in self.calls]
        return [*outer, (self.source, self.access.call)]


@dataclass(frozen=True)
class _Route:
    """A way from some of a function's parameters to an access."""

    parameters: frozenset[ast.AST]
    calls: tuple[Hop, ...]
    source: PythonSource
    access: Access


@fact
def uses_in(
    truth: Truth, source: PythonSource, ways: frozenset[Way], focused: bool = False
) -> tuple[Use, ...]:
    """With `focused`, calls are followed only where the change can have made a claim false."""
    direct = source.file.derive(accesses)
    wanted = (found for found in direct.values() if found.way in ways)
    uses = [use for found in wanted for use in _evaluated(truth, source, found, ())]
    for call in all_in_play(truth, source, ast.Call) if focused else source.nodes(ast.Call):
        if call in direct or not any(_may_be_path(call, value) for value in operands(call)):
            continue
        for _, route in _routes_through(truth, source, call, _MAX_CALL_DEPTH):
            if route.access.way in ways:
                alone = {use.value for use in _evaluated(truth, route.source, route.access, ())}
                given = _evaluated(truth, route.source, route.access, route.calls)
                uses += [use for use in given if use.value not in alone]
    return tuple(uses)


def accesses(file: File) -> dict[ast.Call, Access]:
    source = python_source(file)
    return {call: found for call in source.nodes(ast.Call) if (found := access(source, call))}


def _evaluated(
    truth: Truth, source: PythonSource, found: Access, calls: tuple[Hop, ...]
) -> list[Use]:
    if found.package:
        values = resource_values(truth, source, found.package, [found.path], calls)
    else:
        values = path_values(truth, source, found.path, calls)
    return [Use(found, source, calls, value) for value in values]


def _routes_through(
    truth: Truth, source: PythonSource, call: ast.Call, depth: int
) -> Iterator[tuple[list[ast.expr], _Route]]:
    """The routes that a call's arguments take, each with the arguments that take it."""
    callees = project_definitions(truth, source, call.func)
    if len(callees) == 1 and callees[0].is_class:
        nodes = own_members(callees[0]).get("__init__", ())
        callees = [Definition(callees[0].source, node) for node in nodes]
    if len(callees) == 1 and callees[0].is_function:
        for route in _routes(truth, callees[0], depth):
            passed = given_arguments(callees[0], call)
            if given := [value for name, value in passed.items() if name in route.parameters]:
                calls = ((source, call, callees[0]), *route.calls)
                yield given, _Route(route.parameters, calls, route.source, route.access)


@fact
def _routes(truth: Truth, function: Definition, depth: int) -> tuple[_Route, ...]:
    source, routes = function.source, []
    for call in (node for node in ast.walk(function.node) if isinstance(node, ast.Call)):
        if found := access(source, call):
            routes.append(_Route(frozenset(_parameters(source, found.path)), (), source, found))
        elif depth > 1 and _LOADER.search(last_name(call)):
            for given, inner in _routes_through(truth, source, call, depth - 1):
                used = frozenset(p for value in given for p in _parameters(source, value))
                routes.append(_Route(used, inner.calls, inner.source, inner.access))
    return tuple(route for route in routes if route.parameters)


def _parameters(source: PythonSource, expression: ast.AST, hops: int = 0) -> Iterator[ast.AST]:
    """The parameters that an expression is built from."""
    for name in (node for node in ast.walk(expression) if isinstance(node, ast.Name)):
        for binder in source.bindings(name)[:_MAX_HOPS]:
            if isinstance(binder, ast.arg):
                yield binder
            elif hops < 2 and (value := source.assigned(binder)):
                yield from _parameters(source, value, hops + 1)


def _may_be_path(call: ast.Call, operand: ast.expr) -> bool:
    """A quick test, since most calls are given no path and finding a function is slow."""
    match operand:
        case ast.Constant(value=str(text)):
            return bool(_FILE_NAME.fullmatch(text[:200]) or _LOADER.search(last_name(call)))
        case ast.BinOp(op=ast.Div(), right=right):
            return not isinstance(right, ast.Constant) or type(right.value) is str
        case ast.Call():
            return bool(_BUILDS_PATH.fullmatch(last_name(operand)))
        case ast.Name() | ast.Attribute() | ast.JoinedStr() | ast.BinOp(op=ast.Add()):
            return bool(_LOADER.search(f"{last_name(call)} {last_name(operand)}"))
    return False
