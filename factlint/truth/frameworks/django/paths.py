"""Paths through fields, such as `author__name__icontains`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from factlint.truth.answer import Absent, Present
from factlint.truth.frameworks.django.additions import (
    is_annotation,
    is_custom_lookup,
    stock_lookups,
)
from factlint.truth.frameworks.django.members import (
    attribute_step,
    forward_step,
    lookup_attribute,
    lookup_field,
)
from factlint.truth.frameworks.django.models import Model
from factlint.truth.frameworks.django.names import is_django_name
from factlint.truth.frameworks.django.relations import Step
from factlint.truth.frameworks.django.values import Value
from factlint.truth.python.members.lookup import evidence_for
from factlint.truth.truth import Truth

# How a path is used: in a filter or as a value, by `select_related`, or by `prefetch_related`.
Use = Literal["query", "join", "prefetch"]
_RELATION_LOOKUPS = ("exact", "in", "isnull", "gt", "gte", "lt", "lte")
# Any key or index may follow these, or they have lookups of their own.
_OPEN_FIELDS = {"JSONField", "GeneratedField", "CompositePrimaryKey"}


@dataclass(frozen=True)
class BrokenPath:
    """The first part of a path that leads nowhere."""

    absent: Absent
    # What the part should have been: `field`, `lookup`...
    wanted: str
    # Where the part starts in the path.
    offset: int


def broken_part(truth: Truth, query: Value, path: str, use: Use) -> BrokenPath | None:
    parts = path.split("__")
    prefixes = ["__".join(parts[:end]) for end in range(1, len(parts) + 1)]
    if (
        "___" in path
        or not all(parts)
        or not path.isidentifier()
        or query.annotations.intersection(prefixes)
    ):
        return None
    model, step = query.model, None
    for index, part in enumerate(parts):
        offset = len(prefixes[index]) - len(part)
        if step and step.kind == "plain":
            return _broken_lookup(truth, model, step, parts[index - 1], part, offset)
        if step and (not step.model or step.kind == "opaque"):
            return None
        model = step.model if step and step.model else model
        if step and use == "query" and part in _RELATION_LOOKUPS:
            return None
        found = _next_step(truth, model, part, use)
        if found is None:
            return None
        if isinstance(found, Step):
            step = found
            continue
        if is_custom_lookup(truth, part) if step else _may_be_annotated(truth, query, prefixes):
            return None
        absent, wanted = found
        offered = absent.alternatives + (() if step else tuple(query.annotations))
        return BrokenPath(replace(absent, alternatives=offered), wanted, offset)
    return None


def _next_step(truth: Truth, model: Model, name: str, use: Use) -> Step | tuple[Absent, str] | None:
    if use == "prefetch":
        attribute = lookup_attribute(truth, model, name)
        if isinstance(attribute, Absent):
            return attribute, "relation"
        step = attribute_step(truth, model, name)
        return step if step and step.kind != "plain" else None
    answer = lookup_field(truth, model, name)
    if not isinstance(answer, Present):
        return (answer, "field") if isinstance(answer, Absent) else None
    if use == "join" and answer.value.kind in ("plain", "many"):
        absent = Absent(name, model.name, (evidence_for(truth, model.cls),))
        return absent, "foreign key or one-to-one relation"
    return answer.value


def _may_be_annotated(truth: Truth, query: Value, prefixes: list[str]) -> bool:
    if query.is_loose or query.classes.rewrites_queries:
        return True
    return bool(query.classes.managers) and (
        any(is_annotation(truth, prefix) for prefix in prefixes)
        or any(is_django_name(truth, prefix, False) for prefix in prefixes[1:])
    )


def _broken_lookup(
    truth: Truth, model: Model, step: Step, field_name: str, name: str, offset: int
) -> BrokenPath | None:
    field, known = step.field, stock_lookups(truth)
    if field and (not field.is_ordinary or field.classes & _OPEN_FIELDS):
        return None
    if not known or name in known or is_custom_lookup(truth, name):
        return None
    evidence = evidence_for(truth, field.definition if field else model.cls)
    absent = Absent(name, f"{model.name}.{field_name}", (evidence,), tuple(sorted(known)))
    return BrokenPath(absent, "lookup", offset)


def unknown_field(truth: Truth, model: Model, name: str) -> Absent | None:
    """For places that take one field's name, and no path."""
    answer = None if forward_step(truth, model, name) else lookup_field(truth, model, name)
    return answer if isinstance(answer, Absent) else None
