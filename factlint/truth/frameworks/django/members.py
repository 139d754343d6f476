"""Whether a model has a name: as a field in a query, or as an attribute."""

from __future__ import annotations

from collections.abc import Iterable

from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.django.additions import is_annotation, is_attached, is_contributed
from factlint.truth.frameworks.django.models import (
    Model,
    as_model,
    fields_of,
    metaclass_members,
    target_of,
)
from factlint.truth.frameworks.django.names import (
    FIELD_METHOD,
    field_stems,
    is_django_name,
    translated_stems,
)
from factlint.truth.frameworks.django.relations import Step, reverse_names, reverse_step
from factlint.truth.python.members.lookup import evidence_for
from factlint.truth.python.members.outside import is_set_by_repository
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

# The metaclass adds these to every model.
_ON_EVERY_MODEL = (
    *("DoesNotExist", "MultipleObjectsReturned", "NotUpdated"),
    *("get_next_in_order", "get_previous_in_order"),
)


@fact
def forward_step(truth: Truth, model: Model, name: str) -> Step | None:
    """A field of the model itself, declared or implied."""
    fields = fields_of(truth, model)
    if field := fields.get(name):
        return Step(field.kind, target_of(truth, model, field), field)
    stem = name.removesuffix("_id")
    is_column = stem in fields and fields[stem].kind != "plain"
    is_parent = any(stem == f"{base.name.lower()}_ptr" for base in model.lineage.classes)
    has_own_key = any(field.option("primary_key") for field in fields.values())
    if name == "id" and not has_own_key:
        return Step("plain")
    return Step("opaque") if is_column or is_parent or name in ("pk", "_order") else None


def lookup_field(truth: Truth, model: Model, name: str) -> Answer[Step]:
    """A name as a query may use it."""
    if step := forward_step(truth, model, name) or reverse_step(truth, model, name, True):
        return Present(step)
    if _may_be_added(truth, model, name) or any(
        forward_step(truth, sub, name) for sub in _submodels(truth, model) if model.is_abstract
    ):
        return UNKNOWN
    names = {*_field_names(truth, model), *reverse_names(truth, model, True)}
    return _absent(truth, model, name, names)


def attribute_step(truth: Truth, model: Model, name: str) -> Step | None:
    """Where an attribute leads, if it is a field or a relation."""
    if model.lineage.find(name) and name not in fields_of(truth, model):
        return None
    return forward_step(truth, model, name) or reverse_step(truth, model, name, False)


@fact
def lookup_attribute(truth: Truth, model: Model, name: str) -> Answer[None]:
    """An attribute of the class or its instances, which may be those of a subclass."""
    if _has_attribute(truth, model, name):
        return Present(None)
    if (
        name.startswith("_")
        or hasattr(type, name)
        or name in metaclass_members(truth, model)
        or _may_be_added(truth, model, name)
        or any(
            _has_attribute(truth, sub, name) or not sub.is_closed
            for sub in _submodels(truth, model)
        )
        or (("__" in name or name.endswith("_order")) and is_django_name(truth, name, False))
        or is_set_by_repository(truth, model.cls, name)
        or is_annotation(truth, name)
        or is_attached(truth, name)
    ):
        return UNKNOWN
    fields = fields_of(truth, model)
    names = {
        *model.lineage.member_names(),
        *_field_names(truth, model),
        *reverse_names(truth, model, False),
        *(f"get_{name}_display" for name, field in fields.items() if field.option("choices")),
        *("objects", "DoesNotExist", "MultipleObjectsReturned"),
    }
    return _absent(truth, model, name, (name for name in names if not name.startswith("_")))


def _has_attribute(truth: Truth, model: Model, name: str) -> bool:
    if model.lineage.find(name) or name in _ON_EVERY_MODEL or name == "objects":
        return True
    if derived := FIELD_METHOD.fullmatch(name):
        field = fields_of(truth, model).get(derived[1] or derived[2])
        if field and derived[1] and field.is_stock and field.kind == "plain":
            call = field.definition.value
            keywords = {keyword.arg for keyword in getattr(call, "keywords", ())}
            return bool(keywords & {"choices", None})
        return field is not None
    return attribute_step(truth, model, name) is not None


def _may_be_added(truth: Truth, model: Model, name: str) -> bool:
    fields = fields_of(truth, model)
    custom = [own for own, field in fields.items() if not field.is_stock]
    return (
        not model.is_closed
        or is_contributed(truth, name)
        or is_contributed(truth, name.removesuffix("_id"))
        or any(stem in custom for stem in field_stems(truth, name))
        or any(stem in fields for stem in translated_stems(truth, name))
    )


def _submodels(truth: Truth, model: Model) -> list[Model]:
    return [sub for cls in repository_subclasses(truth, model.cls) if (sub := as_model(truth, cls))]


def _field_names(truth: Truth, model: Model) -> set[str]:
    fields = fields_of(truth, model)
    columns = (f"{name}_id" for name, field in fields.items() if field.kind == "one")
    return {*fields, *columns, *(name for name in ("id", "pk") if forward_step(truth, model, name))}


def _absent(truth: Truth, model: Model, name: str, names: Iterable[str]) -> Absent:
    return Absent(name, model.name, (evidence_for(truth, model.cls),), tuple(sorted(names)))
