"""The far side of relations: the names that other models give to this one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factlint.truth.file import File
from factlint.truth.frameworks.class_sources import class_text, classes_of
from factlint.truth.frameworks.django.models import (
    Field,
    Kind,
    Model,
    as_model,
    fields_of,
    meta_option,
    target_of,
)
from factlint.truth.frameworks.django.names import fits_related_template
from factlint.truth.frameworks.django.sources import files_with_class, model_files_mentioning
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import ancestry
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_COMPUTED_NAME = re.compile(
    r"""related_(query_)?name\s*=\s*(?!None|related_)[A-Za-z_][\w.]*[,)(\s]"""
)


@dataclass(frozen=True)
class Step:
    """Where a name leads from a model."""

    kind: Kind
    # The related model, if it is known.
    model: Model | None = None
    field: Field | None = None


@dataclass(frozen=True)
class _Reverse:
    accessor: str
    query_name: str
    # The model that gets these names; None if it could be any.
    target: Model | None
    step: Step


@fact
def reverse_step(truth: Truth, model: Model, name: str, in_query: bool) -> Step | None:
    """A reverse relation, by the name that it has in a query or as an attribute."""
    stem = name.removesuffix("_set")
    quoted = rf"[=:][\s(]*[\"']{name}[\"']"
    quoting = [file for file in model_files_mentioning(truth, name) if re.search(quoted, file.text)]
    files = [*files_with_class(truth, stem), *(f for f in quoting if "related_" in f.text)]
    found = {
        reverse.step if reverse.target else Step("opaque")
        for reverse in _arriving(truth, model, files)
        if name == (reverse.query_name if in_query else reverse.accessor)
    }
    # Two relations cannot give one model the same name, so one that surely arrives settles it.
    # An installed app's does not, as that app may be switched off.
    own = {step for step in found if step.model and not is_installed(step.model.cls.path)}
    found = own or found
    if len(found) == 1:
        return found.pop()
    is_unclear = (
        found
        or fits_related_template(truth, name)
        or (quoting and _has_computed_names(truth))
        or any(
            _is_unread(truth, cls)
            for cls in classes_of(truth, files)
            if cls.name.lower() == stem
            or (
                re.search(f"related_\\w+\\s*{quoted}", class_text(cls)) and not as_model(truth, cls)
            )
        )
    )
    return Step("opaque") if is_unclear else None


def reverse_names(truth: Truth, model: Model, in_query: bool) -> set[str]:
    """For suggestions: those that are declared in the repository."""
    words = (model.name, "AUTH_USER_MODEL", "get_user_model")
    files = [file for word in words for file in model_files_mentioning(truth, word)]
    found = _arriving(truth, model, (f for f in files if "/site-packages/" not in f.path))
    names = (r.query_name if in_query else r.accessor for r in found if r.target)
    return {name for name in names if name.isidentifier()}


def _arriving(truth: Truth, model: Model, files: Iterable[File]) -> Iterator[_Reverse]:
    for cls in classes_of(truth, files):
        holder = as_model(truth, cls)
        if not holder:
            continue
        for reverse in _reverses(truth, holder):
            target = reverse.target
            # A relation to a proxy also serves the model behind it.
            if not target or target.cls in model.lineage.classes or _is_proxy_of(target, model):
                yield reverse


def _is_proxy_of(proxy: Model, model: Model) -> bool:
    return model.cls in proxy.lineage.classes and meta_option(proxy.cls, "proxy") is not None


def _is_unread(truth: Truth, cls: Definition) -> bool:
    model = as_model(truth, cls)
    return not model.is_closed if model else bool(ancestry(truth, cls).unread)


@fact
def _has_computed_names(truth: Truth) -> bool:
    return any(_COMPUTED_NAME.search(f.text) for f in model_files_mentioning(truth, "related_name"))


@fact
def _reverses(truth: Truth, holder: Model) -> tuple[_Reverse, ...]:
    lowered = holder.name.lower()
    defaults = (
        c.source.string(meta_option(c, "default_related_name")) for c in holder.lineage.classes
    )
    default = next(filter(None, defaults), None)
    found = []
    for field in fields_of(truth, holder).values():
        if field.kind == "plain":
            continue
        string = field.definition.source.string
        given = string(field.option("related_name")) or default
        is_single = "OneToOneField" in field.classes
        step = Step("one" if is_single else "many", holder, field)
        if holder.is_abstract or field.kind == "opaque":
            step = Step("opaque")
        query_name = string(field.option("related_query_name")) or given or lowered
        accessor = given or (lowered if is_single else f"{lowered}_set")
        target = None if holder.is_abstract and not given else target_of(truth, holder, field)
        found.append(_Reverse(accessor, query_name, target, step))
        if field.kind == "opaque":
            found.append(_Reverse(query_name, query_name, None, step))
    for base in holder.lineage.classes[1:]:
        if (parent := as_model(truth, base)) and base.name != "Model" and not parent.is_abstract:
            found.append(_Reverse(lowered, lowered, parent, Step("one", holder)))
    return tuple(found)
