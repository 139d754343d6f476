"""Members that code relies on without reading them by name: operators, `getattr` and stores."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Truth, is_installed, nearest, validator
from factlint.api.history import before_change
from factlint.api.python import (
    Definition,
    PythonSource,
    assigned_member,
    classes_among,
    classes_in,
    decorator_names,
    implied_read,
    in_play,
    is_data_name,
    last_name,
    own_members,
    purpose_of,
    python_source,
    receiver_member,
    refuses_new_members,
    removed_names,
    resolve,
    self_class,
    source_at,
    sources_mentioning,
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


@validator(UNKNOWN_ATTRIBUTE, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def implied_attributes(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    for value, kind in _operated_on(truth, source):
        yield from _check_operator(truth, source, value, *_USES[kind])
    for call in in_play(truth, source, source.calls("getattr")):
        match call.args:
            case [value, ast.Constant(str(name)) as given] if name.isidentifier():
                use = implied_read(source, value, name)
                answer = receiver_member(truth, source, use, types_of(truth, source, [value])[0])
                if isinstance(answer, Absent) and answer.owner:
                    yield from _finding(truth, source, use, given, answer)
    for store in doubted_nodes(truth, source, ast.Attribute, "attribute"):
        if isinstance(store.ctx, ast.Store) and not store.attr.startswith("_"):
            yield from _check_store(truth, source, store)


def _finding(
    truth: Truth, source: PythonSource, use: ast.Attribute, place: ast.expr, absent: Absent
) -> Iterator[Finding]:
    if not is_provoked(truth, source, use, AttributeError):
        message, span = f"{absent.owner} has no attribute {use.attr}", source.name_span(place)
        yield UNKNOWN_ATTRIBUTE.at(span, use.attr, message, absent.evidence, absent.closest)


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
                case ast.Call(ast.Name("len"), [owner]) if owner is value:
                    yield value, ast.Call


def _check_operator(
    truth: Truth, source: PythonSource, value: ast.expr, fault: str, methods: tuple[str, ...]
) -> Iterator[Finding]:
    types = types_of(truth, source, [value])[0]
    classes = [cls for cls in classes_among(types) if cls.name != "NoneType"]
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


def _check_store(truth: Truth, source: PythonSource, store: ast.Attribute) -> Iterator[Finding]:
    """Most objects take any attribute, so the store must fail, or be left with no effect."""
    if self_class(source, store.value) or classes_among(resolve(truth, source, store.value)):
        return
    types = types_of(truth, source, [store.value])[0]
    classes = [cls for cls in classes_among(types) if cls.name != "NoneType"]
    is_futile = all(
        refuses_new_members(truth, cls)
        or _had_before(truth, cls, store.attr)
        or _is_lost_on_a_record(truth, cls, store.attr)
        for cls in classes
    )
    answer = assigned_member(truth, source, store, types) if classes and is_futile else None
    if isinstance(answer, Absent):
        yield from _finding(truth, source, store, store, answer)


def _had_before(truth: Truth, cls: Definition, name: str) -> bool:
    """Whether the change took the member from the class, whose own file no longer reads it."""
    if is_installed(cls.path) or name in cls.source.attributes or name in cls.source.strings:
        return False
    earlier = filter(None, before_change(truth, source_at, cls.path))
    same = (then for source in earlier for then in classes_in(source) if then.name == cls.name)
    return any(name in own_members(then) for then in same)


def _is_lost_on_a_record(truth: Truth, cls: Definition, name: str) -> bool:
    """A dataclass lists what it holds, and nothing reads this name from anything."""
    if is_installed(cls.path) or "dataclass" not in decorator_names(cls.node):
        return False
    uses = (u for user in sources_mentioning(truth, name) for u in user.attributes.get(name, ()))
    is_read = any(isinstance(use.ctx, ast.Load) for use in uses) or is_data_name(truth, name)
    return not is_read and all(path.endswith(".py") for path in truth.mentioning(name))
