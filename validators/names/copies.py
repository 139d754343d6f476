"""Fields that are given to the copy of a record."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Truth, nearest, validator
from factlint.api.python import (
    Definition,
    PythonSource,
    definitions_among,
    either,
    implied_read,
    in_play,
    last_name,
    lookup_keyword,
    may_have_another_type,
    not_none,
    own_members,
    purpose_of,
    python_source,
    removed_names,
    repository_subclasses,
    types_of,
)

from .keywords import UNKNOWN_KEYWORD
from .leads import is_provoked

_COPIERS = ("dataclasses.replace", "attrs.evolve", "attr.evolve")


@validator(
    UNKNOWN_KEYWORD,
    files=["*.py"],
    mentions=["dataclasses", "evolve", "._replace("],
    stranded_by=[removed_names],
)
def copied_fields(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    calls = in_play(truth, source, source.calls("replace", "evolve", "_replace"))
    originals = {call: found for call in calls if (found := _original(source, call))}
    for call, types in zip(originals, types_of(truth, source, [*originals.values()]), strict=True):
        classes = definitions_among(not_none(types))
        family = [kin for cls in classes for kin in (cls, *repository_subclasses(truth, cls))]
        if None in types or not all(_is_record(kin, call) for kin in classes):
            continue
        for keyword in call.keywords:
            # `rename=True` makes fields such as `_1`.
            if not (name := keyword.arg) or name.lstrip("_").isdecimal():
                continue
            answer = either([lookup_keyword(truth, cls, name) for cls in family])
            if not isinstance(answer, Absent) or is_provoked(
                truth, source, call, TypeError, ValueError
            ):
                continue
            if not may_have_another_type(
                truth, source, implied_read(source, originals[call], name)
            ):
                yield UNKNOWN_KEYWORD.at(
                    source.name_span(keyword),
                    answer.name,
                    f"{classes[0].name} has no field {name}",
                    answer.evidence,
                    answer.closest or nearest(answer.name, answer.alternatives, threshold=0),
                )


def _original(source: PythonSource, call: ast.Call) -> ast.expr | None:
    if not call.keywords:
        return None
    if source.imported_name(call.func) in _COPIERS:
        return call.args[0] if call.args and not isinstance(call.args[0], ast.Starred) else None
    return getattr(call.func, "value", None) if last_name(call) == "_replace" else None


def _is_record(cls: Definition, call: ast.Call) -> bool:
    """A named tuple is copied without its constructor, and any other record through it."""
    if last_name(call) != "_replace":
        return bool(getattr(cls.node, "decorator_list", None))
    makers = [cls.value] if cls.value else getattr(cls.node, "bases", [])
    is_plain = "_replace" not in own_members(cls)
    return is_plain and any(last_name(maker).lower() == "namedtuple" for maker in makers)
