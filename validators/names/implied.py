"""Members that code relies on other than by a plain read: `getattr`, stores and keys."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from factlint.api import Absent, File, Finding, Truth, is_installed, validator
from factlint.api.history import before_change
from factlint.api.python import (
    Definition,
    PythonSource,
    ancestry,
    assigned_member,
    classes_among,
    classes_in,
    decorator_names,
    evidence_for,
    implied_read,
    in_play,
    is_data_name,
    is_typed_dict,
    may_have_another_type,
    not_none,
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


@validator(UNKNOWN_ATTRIBUTE, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def implied_attributes(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    for call in in_play(truth, source, source.calls("getattr")):
        match call.args:
            case [value, ast.Constant(str(name)) as given] if name.isidentifier():
                yield from _check_read(truth, source, value, name, given)
    for node in doubted_nodes(truth, source, ast.Attribute, "attribute"):
        if isinstance(source.parents[node], ast.AugAssign) and isinstance(node.ctx, ast.Store):
            yield from _check_read(truth, source, node.value, node.attr, node)
        elif isinstance(node.ctx, ast.Load):
            yield from _check_key(truth, source, node)
        elif isinstance(node.ctx, ast.Store) and not node.attr.startswith("_"):
            yield from _check_store(truth, source, node)


def _check_read(
    truth: Truth, source: PythonSource, value: ast.expr, name: str, place: ast.expr
) -> Iterator[Finding]:
    use = implied_read(source, value, name)
    answer = receiver_member(truth, source, use, types_of(truth, source, [value])[0])
    if isinstance(answer, Absent) and answer.owner:
        yield from _finding(truth, source, use, place, answer)


def _check_key(truth: Truth, source: PythonSource, use: ast.Attribute) -> Iterator[Finding]:
    """A `TypedDict` declares its keys as a class does its members, but they are none."""
    name, value = use.attr, use.value
    if hasattr(dict, name) or name[0] == "_" or not isinstance(value, ast.Name | ast.Attribute):
        return
    match not_none(types_of(truth, source, [value])[0]):
        case [Definition(is_class=True) as cls] if is_typed_dict(truth, cls):
            if not may_have_another_type(truth, source, implied_read(source, value, "__getattr__")):
                keys = tuple(f'["{key}"]' for key in ancestry(truth, cls).member_names())
                absent = Absent(
                    name, f"the dictionary {cls.name}", (evidence_for(truth, cls),), keys
                )
                yield from _finding(truth, source, use, use, absent)


def _finding(
    truth: Truth, source: PythonSource, use: ast.Attribute, place: ast.expr, absent: Absent
) -> Iterator[Finding]:
    if not is_provoked(truth, source, use, AttributeError):
        message, span = f"{absent.owner} has no attribute {use.attr}", source.name_span(place)
        yield UNKNOWN_ATTRIBUTE.at(span, use.attr, message, absent.evidence, absent.closest)


def _check_store(truth: Truth, source: PythonSource, store: ast.Attribute) -> Iterator[Finding]:
    """Most objects take any attribute, so the store must fail, or be left with no effect."""
    if self_class(source, store.value) or classes_among(resolve(truth, source, store.value)):
        return
    types = types_of(truth, source, [store.value])[0]
    classes = classes_among(not_none(types))
    is_sure = all(
        refuses_new_members(truth, c) or _had_before(truth, c, store.attr) for c in classes
    )
    if classes and (is_sure or all(_is_lost_on_a_record(truth, c, store.attr) for c in classes)):
        answer = assigned_member(truth, source, store, types)
        found = _finding(truth, source, store, store, answer) if isinstance(answer, Absent) else ()
        yield from (each if is_sure else replace(each, severity="warning") for each in found)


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
