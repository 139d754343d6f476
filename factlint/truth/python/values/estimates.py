"""The class of a value that ty leaves unknown: an unannotated result, or a pytest fixture.

It follows single assignments and plain returns only, and gives up on anything else.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.resolution.definitions import Definition, Symbol, self_class
from factlint.truth.python.resolution.fixtures import fixtures_named
from factlint.truth.python.resolution.functions import is_property, returned_values
from factlint.truth.python.resolution.symbols import find_symbols, resolve
from factlint.truth.python.syntax.conditions import enclosures
from factlint.truth.python.syntax.expressions import callee_of, decorator_names
from factlint.truth.python.syntax.focus import all_in_play, in_play
from factlint.truth.python.syntax.source import Function, PythonSource, last_name
from factlint.truth.python.words.vocabulary import BUILTIN_MEMBERS
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_MAX_STEPS = 10
_HEADER = re.compile(r"def (\w+)\(.*?\)(:| ->)", re.DOTALL)
_PLAIN_DECORATORS = {"fixture", "property", "cached_property", "staticmethod", "classmethod"}
_LITERALS = {ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.JoinedStr: "str"}


def untyped_roots(truth: Truth, source: PythonSource) -> list[ast.expr]:
    """The expressions whose type ty does not infer, and that may have an estimate."""
    roots: list[ast.expr] = []
    for function in in_play(truth, source, source.functions):
        is_test = function.name.startswith("test") or "fixture" in decorator_names(function)
        if not is_test:
            continue
        for parameter in function.args.args:
            if not parameter.annotation and parameter.arg != "self":
                lines = range(function.lineno, (function.end_lineno or 0) + 1)
                roots += [
                    read for read in source.reads.get(parameter.arg, ()) if read.lineno in lines
                ]
    for test in in_play(truth, source, source.calls("isinstance")):
        reads = source.reads.get(last_name(test.args[0]), ()) if test.args else ()
        if isinstance(branch := source.parents[test], ast.If):
            lines = range(branch.lineno, (branch.body[-1].end_lineno or 0) + 1)
            roots += [r for r in reads if r.lineno in lines and _tested_class(source, r)]
    for call in all_in_play(truth, source, ast.Call):
        holder = source.parents[call]
        if not isinstance(holder, ast.Attribute | ast.Assign):
            continue
        if not _may_be_untyped(truth, last_name(call)):
            continue
        if isinstance(holder, ast.Attribute):
            roots.append(call)
        elif isinstance(target := holder.targets[0], ast.Name):
            reads = source.reads_of(target, target.id)
            roots += [read for read in reads if source.value(read) is call]
    return in_play(truth, source, roots)


def estimated_class(
    truth: Truth, source: PythonSource, value: ast.expr, steps: int = 0
) -> Definition | None:
    if steps > _MAX_STEPS:
        return None
    if builtin := _LITERALS.get(type(value)):
        return _only_class(find_symbols(truth, f"builtins.{builtin}"))
    if cls := self_class(source, value):
        return Definition(source, cls) if last_name(value) == "self" else None
    if isinstance(value, ast.Call) and (cls := self_class(source, value.func)):
        return Definition(source, cls) if last_name(value) == "cls" else None
    if tested := _tested_class(source, value):
        return _only_class(resolve(truth, source, tested))
    called = isinstance(value, ast.Call)
    name = callee_of(value)
    meanings = resolve(truth, source, name)
    if not meanings and isinstance(name, ast.Attribute):
        owner = estimated_class(truth, source, name.value, steps + 1)
        meanings = declared_members(truth, owner, name.attr) if owner else ()
    return _agreed(
        _class_of(truth, meaning, called, steps + 1) if isinstance(meaning, Definition) else None
        for meaning in meanings
    )


def _tested_class(source: PythonSource, value: ast.expr) -> ast.expr | None:
    """`Box`, for an unannotated parameter directly under `if isinstance(item, Box):`."""
    match source.bindings(value):
        case [ast.arg(name, None)]:
            steps = enclosures(source, value)
            branches = (p.test for child, p in steps if isinstance(p, ast.If) and child in p.body)
            match list(branches):
                case [ast.Call(ast.Name("isinstance"), [ast.Name(tested), cls])] if tested == name:
                    return cls
    return None


@fact
def _class_of(truth: Truth, definition: Definition, called: bool, steps: int) -> Definition | None:
    source, node = definition.source, definition.node
    if definition.is_class:
        return definition if called and not declared_members(truth, definition, "__new__") else None
    if isinstance(node, Function):
        is_wrapped = not _PLAIN_DECORATORS.issuperset(decorator_names(node))
        if called == is_property(node) or is_wrapped or isinstance(node, ast.AsyncFunctionDef):
            return None
        return _result(truth, definition, steps)
    if called:
        return None
    if isinstance(node, ast.arg) and not node.annotation:
        function = source.scope(node)
        if not isinstance(function, Function):
            return None
        if any(node.arg in ast.unparse(mark) for mark in function.decorator_list):
            return None
        fixtures = fixtures_named(truth, source, node.arg)
        return _agreed(_result(truth, fixture, steps) for fixture in fixtures)
    parent = source.parents[node]
    if annotation := getattr(node if isinstance(node, ast.arg) else parent, "annotation", None):
        return _annotated(truth, source, annotation)
    # A class body's value may be a descriptor, which reads as something else.
    if isinstance(parent, ast.Assign) and not definition.owner:
        return estimated_class(truth, source, parent.value, steps)
    return None


def _result(truth: Truth, function: Definition, steps: int) -> Definition | None:
    assert isinstance(function.node, Function)
    is_fixture = "fixture" in decorator_names(function.node)
    if (annotation := function.node.returns) is not None:
        if (
            is_fixture
            and isinstance(annotation, ast.Subscript)
            and last_name(annotation) in ("Generator", "Iterator")
        ):
            annotation = getattr(annotation.slice, "elts", [annotation.slice])[0]
        return _annotated(truth, function.source, annotation)
    # `None` has none of the members either.
    values = [v for v in returned_values(function) if getattr(v, "value", v) is not None]
    yields = any(isinstance(function.source.parents[value], ast.Yield) for value in values)
    if yields and not is_fixture:
        return None
    return _agreed(estimated_class(truth, function.source, value, steps) for value in values)


def _annotated(truth: Truth, source: PythonSource, annotation: ast.expr) -> Definition | None:
    if isinstance(annotation, ast.Subscript):
        annotation = annotation.value
    return _only_class(resolve(truth, source, annotation))


def _agreed(estimates: Iterable[Definition | None]) -> Definition | None:
    found = set(estimates)
    return found.pop() if len(found) == 1 else None


def _only_class(meanings: tuple[Symbol, ...]) -> Definition | None:
    only = meanings[0] if len(meanings) == 1 else None
    return only if isinstance(only, Definition) and only.is_class and only.name != "Any" else None


@fact
def _may_be_untyped(truth: Truth, name: str) -> bool:
    """Whether the repository has a function of this name with no return annotation."""
    files = map(truth.file, sorted(truth.defining(name)) if name not in BUILTIN_MEMBERS else ())
    return any(file and name in file.derive(_untyped_functions) for file in files)


def _untyped_functions(file: File) -> frozenset[str]:
    try:
        return frozenset(name for name, end in _HEADER.findall(file.text) if end == ":")
    except Unreadable:
        return frozenset()
