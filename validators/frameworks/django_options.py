"""Field names in the options of Django's models, forms, serializers, views and admin classes."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Truth, validator
from factlint.api.frameworks import (
    ModelTracer,
    Value,
    django_bases,
    is_annotation,
    is_migration,
    lookup_attribute,
    removed_model_names,
    uses_django,
)
from factlint.api.python import (
    Definition,
    ancestry,
    argument,
    last_name,
    own_members,
    python_source,
    repository_subclasses,
)

from .django_rules import UNKNOWN_FIELD, check_path
from .findings import literal_strings, part_span, report

_ADMIN_PATHS = (
    *("search_fields", "ordering", "list_filter", "date_hierarchy", "list_select_related"),
    *("raw_id_fields", "autocomplete_fields", "filter_horizontal", "filter_vertical"),
)
# These may also name a method of the model or of the admin class.
_ADMIN_ATTRIBUTES = ("list_display", "readonly_fields")
_ADMIN_HOOKS = {"__getattr__", "__init__", "get_search_results", "get_changelist"}
_SERIALIZER_HOOKS = {"get_fields", "get_field_names", "build_field", "build_unknown_field"}


@validator(
    UNKNOWN_FIELD,
    files=["*.py"],
    mentions=["class Meta", "Admin", "Inline", "CreateView", "UpdateView"],
    stranded_by=[removed_model_names],
    priority=1,
)
def django_options(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_django(truth) or is_migration(file.path):
        return
    source, tracer = python_source(file), ModelTracer(truth)
    for node in source.nodes(ast.ClassDef):
        cls = Definition(source, node)
        if node.name == "Meta" and cls.owner:
            yield from _check_meta(truth, tracer, cls.owner, cls)
        elif "BaseModelAdmin" in (bases := django_bases(truth, cls)):
            for model in _administered(tracer, cls):
                yield from _check_admin(truth, cls, model)
        elif "ModelFormMixin" in bases and (edited := _model_of(tracer, cls)):
            yield from _check_paths(truth, cls, edited, "fields")


def _check_meta(
    truth: Truth, tracer: ModelTracer, cls: Definition, meta: Definition
) -> Iterator[Finding]:
    if model := tracer.of_class(cls):
        yield from _check_paths(truth, meta, model, "ordering", "unique_together", "get_latest_by")
        for option in _values(meta, "indexes", "constraints"):
            calls = (item for item in getattr(option, "elts", ()) if isinstance(item, ast.Call))
            for call in calls:
                for name, node in literal_strings(argument(call, None, "fields")):
                    yield from check_path(truth, cls.source, model, node, name.lstrip("-"))
        return
    lineage = ancestry(truth, cls)
    if not (model := _model_of(tracer, meta)) or lineage.unread:
        return
    declared = lineage.member_names()
    others = [base for base in lineage.classes if "/rest_framework/" not in base.path]
    is_serializer = any(base.name == "ModelSerializer" for base in lineage.classes)
    if "BaseModelForm" in django_bases(truth, cls):
        # Another library's metaclass may find more fields.
        if not any(getattr(b.node, "keywords", ()) for b in others if "/django/" not in b.path):
            yield from _check_paths(truth, meta, model, "fields", allowed=declared)
    elif is_serializer and not any(_SERIALIZER_HOOKS & own_members(b).keys() for b in others):
        allowed = {"url", *declared, *_in_subclasses(truth, cls)}
        yield from _check_attributes(truth, meta, model, allowed, "fields")


def _check_admin(truth: Truth, cls: Definition, model: Value) -> Iterator[Finding]:
    lineage = ancestry(truth, cls)
    custom = (base for base in lineage.classes if "/django/" not in base.path)
    if lineage.unread or any(_ADMIN_HOOKS & own_members(base).keys() for base in custom):
        return
    allowed = {*lineage.member_names(), *_in_subclasses(truth, cls)}
    yield from _check_paths(truth, cls, model, *_ADMIN_PATHS, allowed=allowed, may_annotate=True)
    yield from _check_attributes(truth, cls, model, allowed, *_ADMIN_ATTRIBUTES)
    if not any(
        {"form", "get_form", "get_formset"} & own_members(b).keys()
        for b in lineage.classes
        if "/django/contrib/admin/" not in b.path
    ):
        yield from _check_attributes(truth, cls, model, allowed, "fields")


def _check_paths(
    truth: Truth,
    holder: Definition,
    model: Value,
    *options: str,
    allowed: set[str] | None = None,
    may_annotate: bool = False,
) -> Iterator[Finding]:
    for option in _values(holder, *options):
        for text, node in literal_strings(option):
            path = text.lstrip("-^=@")
            if path not in (allowed or ()):
                found = check_path(truth, holder.source, model, node, path)
                yield from (
                    f for f in found if not (may_annotate and is_annotation(truth, f.claim))
                )


def _check_attributes(
    truth: Truth, holder: Definition, model: Value, allowed: set[str], *options: str
) -> Iterator[Finding]:
    for option in _values(holder, *options):
        for name, node in literal_strings(option):
            if name in allowed or not name.isidentifier() or "__" in name:
                continue
            if isinstance(answer := lookup_attribute(truth, model.model, name), Absent):
                message = f"{answer.owner} has no field or attribute {name}"
                yield report(UNKNOWN_FIELD, part_span(holder.source, node, name), answer, message)


def _administered(tracer: ModelTracer, cls: Definition) -> list[Value]:
    """The model of an admin class, if it serves just one."""
    source = cls.source
    named = _values(cls, "model")
    for call in source.calls("register"):
        if source.parents[call] is cls.node:
            named += call.args
        elif last_name(argument(call, 1, "admin_class") or call) == cls.name:
            named += call.args[:1]
    found = [tracer.of(source, node) for node in named]
    return [model for model in found if model and model.kind == "class" and len(found) == 1]


def _model_of(tracer: ModelTracer, holder: Definition) -> Value | None:
    found = [tracer.of(holder.source, value) for value in _values(holder, "model")]
    return found[0] if len(found) == 1 and found[0] and found[0].kind == "class" else None


def _values(holder: Definition, *options: str) -> list[ast.expr]:
    nodes = (node for option in options for node in own_members(holder).get(option, ()))
    return [
        v for node in nodes if isinstance(node, ast.Name) and (v := holder.source.assigned(node))
    ]


def _in_subclasses(truth: Truth, cls: Definition) -> set[str]:
    return {name for sub in repository_subclasses(truth, cls) for name in own_members(sub)}
