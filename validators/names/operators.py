"""Values that are subscripted, iterated, entered or called, and lack the method for it."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Truth, is_installed, nearest, validator
from factlint.api.python import (
    Definition,
    Module,
    PythonSource,
    classes_among,
    declared_members,
    decorator_names,
    evidence_for,
    given_values,
    implied_read,
    is_replaced_from_outside,
    last_name,
    lookup_member,
    may_have_another_type,
    not_none,
    purpose_of,
    python_source,
    receiver_member,
    removed_names,
    repository_subclasses,
    resolve,
    start_screening,
    types_of,
)

from .attributes import UNKNOWN_ATTRIBUTE
from .leads import doubted_nodes, is_provoked

# For each use of a value: what it is called, and the methods of which any one will do.
_USES: dict[type, tuple[str, tuple[str, ...]]] = {
    ast.Subscript: ("cannot be subscripted", ("__getitem__", "__setitem__", "__delitem__")),
    ast.For: ("cannot be iterated", ("__iter__", "__getitem__")),
    ast.comprehension: ("cannot be iterated", ("__iter__", "__getitem__", "__aiter__")),
    ast.AsyncFor: ("cannot be iterated with async for", ("__aiter__",)),
    ast.With: ("cannot be used in with", ("__enter__",)),
    ast.AsyncWith: ("cannot be used in async with", ("__aenter__",)),
    ast.Call: ("has no length", ("__len__",)),
}
_ACCESSOR = re.compile("property|setter|deleter")
_SWAPS = re.compile(r"modules\[|\.__class__ =")
_PLAIN_VALUES = {"str", "bytes", "int", "float", "bool", "list", "dict", "set", "tuple"}


@validator(UNKNOWN_ATTRIBUTE, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def missing_operators(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    for value, kind in _operated_on(truth, source):
        yield from _check_operator(truth, source, value, *_USES[kind])
    for call in doubted_nodes(truth, source, ast.Call, "operator"):
        found = _called_module(truth, source, call.func) or _called_value(truth, source, call.func)
        if found and not is_provoked(truth, source, call, TypeError):
            yield found


def _operated_on(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.expr, type]]:
    """The values whose class the analyser thinks unfit for their use."""
    for kind in (ast.Name, ast.Attribute, ast.Call, ast.Subscript):
        for value in doubted_nodes(truth, source, kind, "operator"):
            match holder := source.parents[value]:
                case ast.Subscript(owner) | ast.For(iter=owner) if owner is value:
                    yield value, type(holder)
                case ast.AsyncFor(iter=owner) | ast.comprehension(iter=owner) if owner is value:
                    yield value, type(holder)
                case ast.withitem(owner) if owner is value:
                    yield value, type(source.parents[holder])
                case ast.Call(ast.Name("len") as name, [owner]) if (
                    owner is value and not source.bindings(name)
                ):
                    yield value, ast.Call


def _check_operator(
    truth: Truth, source: PythonSource, value: ast.expr, fault: str, methods: tuple[str, ...]
) -> Iterator[Finding]:
    types = types_of(truth, source, [value])[0]
    classes = classes_among(not_none(types))
    # A number where a list should be is a fault of type, and a class may take type arguments.
    if not classes or any(cls.path.endswith("/builtins.pyi") for cls in classes):
        return
    if classes_among(resolve(truth, source, value)) or last_name(value) in ("cls", "__class__"):
        return
    for method in methods[::-1]:
        answer = receiver_member(truth, source, implied_read(source, value, method), types)
        if not isinstance(answer, Absent):
            return
    if isinstance(answer, Absent) and not is_provoked(truth, source, value, TypeError):
        holder = source.parents[value]
        key = source.string(holder.slice) if isinstance(holder, ast.Subscript) else None
        span = source.span(holder if key else value)
        close = [key] if key in answer.alternatives else nearest(key or "", answer.alternatives)
        message = f"{answer.owner} {fault}: it has no {methods[0]}"
        claim = key or last_name(value)
        yield UNKNOWN_ATTRIBUTE.at(span, claim, message, answer.evidence, [f".{c}" for c in close])


def _called_module(truth: Truth, source: PythonSource, name: ast.expr) -> Finding | None:
    """`datetime(...)` after `import datetime`. A module may put a callable in its own place."""
    if [type(source.parents[binder]) for binder in source.bindings(name)] != [ast.Import]:
        return None
    match resolve(truth, source, name):
        case [Module(opaque=False) as module]:
            if module.is_stdlib or not any(_SWAPS.search(truth.text(p)) for p in module.files):
                word, evidence = last_name(name), [evidence_for(truth, module)]
                is_inside = isinstance(lookup_member(truth, (module,), word), Present)
                message = f"{word} is a module, and cannot be called"
                close = [f"{word}.{word}"] if is_inside else []
                return UNKNOWN_ATTRIBUTE.at(source.span(name), word, message, evidence, close)
    return None


def _called_value(truth: Truth, source: PythonSource, use: ast.expr) -> Finding | None:
    """`response.text()`, unless the receiver may be of a class in which that is a method."""
    if not isinstance(use, ast.Attribute):
        return None
    kinds, owners = map(not_none, types_of(truth, source, [use, use.value]))
    if (
        not kinds
        or not all(kind and kind.name in _PLAIN_VALUES for kind in kinds)
        or None in owners
    ):
        return None
    given = (types_of(truth, s, [value])[0] for s, value in given_values(truth, source, use.value))
    classes = classes_among(cls for types in (owners, *given) for cls in types)
    family = [kin for cls in classes for kin in (cls, *repository_subclasses(truth, cls))]
    found = [member for kin in family for member in declared_members(truth, kin, use.attr)]
    if not found or any(map(_may_be_callable, found)):
        return None
    if not all(is_installed(m.path) for m in found) and is_replaced_from_outside(truth, use.attr):
        return None
    if may_have_another_type(truth, source, implied_read(source, use, "__call__")):
        return None
    message = f"{use.attr} is not a method, and cannot be called"
    evidence = [evidence_for(truth, found[0])]
    return UNKNOWN_ATTRIBUTE.at(source.name_span(use), use.attr, message, evidence, [use.attr])


def _may_be_callable(member: Definition) -> bool:
    if member.is_function:
        return not any(map(_ACCESSOR.search, decorator_names(member.node)))
    if isinstance(value := member.value, ast.Name | ast.Lambda):
        return not any(isinstance(binder, ast.arg) for binder in member.source.bindings(value))
    # A class body's plain value may only hold the place of what others set.
    return bool(member.owner) and isinstance(member.source.parents[member.node], ast.Assign)
