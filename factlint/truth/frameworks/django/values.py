"""Which expressions hold a model, one of its rows or a query for them."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field, replace
from typing import Literal

from factlint.truth.frameworks.django.managers import UNREAD, Managers, all_managers, manager_named
from factlint.truth.frameworks.django.members import attribute_step
from factlint.truth.frameworks.django.models import Model, as_model, user_model
from factlint.truth.frameworks.django.sources import installed_app_packages
from factlint.truth.frameworks.tracer import Tracer
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.resolution.definitions import Definition, own_members, self_class
from factlint.truth.python.resolution.symbols import ancestry
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.source import PythonSource, argument, last_name
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_SAME_ROWS = {
    *("all", "filter", "exclude", "order_by", "reverse", "distinct", "none", "using", "only"),
    *("defer", "select_related", "prefetch_related", "select_for_update", "get_queryset"),
    *("annotate", "alias", "values", "values_list", "extra"),
}
_ONE_ROW = {"get", "first", "last", "latest", "earliest", "create"}
_ROW_AND_FLAG = {"get_or_create", "update_or_create"}
_STOCK_VIEWS = re.compile(r"/(django/views/generic/\w+|rest_framework/generics)\.pyi?$")
Kind = Literal["class", "instance", "manager", "related manager", "queryset", "list", "pair"]


@dataclass(frozen=True)
class Value:
    kind: Kind
    model: Model
    classes: Managers = field(default_factory=Managers)
    annotations: frozenset[str] = frozenset()
    # It has annotations whose names are computed.
    is_loose: bool = False
    # Its rows are instances, and not dictionaries or tuples.
    has_instances: bool = True

    @property
    def is_query(self) -> bool:
        return self.kind in ("manager", "related manager", "queryset")


def synchronous(method: str) -> str:
    """`get`, for `aget`."""
    plain = method.removeprefix("a")
    return plain if plain in (*_ONE_ROW, *_ROW_AND_FLAG, "update", "aggregate", "save") else method


class ModelTracer(Tracer[Value]):
    def follows(self, package: str, source: PythonSource) -> bool:
        return package in installed_app_packages(self.truth) or super().follows(package, source)

    def of_class(self, cls: Definition) -> Value | None:
        model = as_model(self.truth, cls)
        is_concrete = model and model.name != "Model" and not model.is_abstract
        return Value("class", model) if model and is_concrete else None

    def of_instance(self, cls: Definition) -> Value | None:
        found = self.of_class(cls)
        return found and replace(found, kind="instance")

    def of_attribute(self, source: PythonSource, node: ast.Attribute) -> Value | None:
        if node.attr != "user" or last_name(node.value) != "request":
            return None
        is_view = "django" in source.file.text and isinstance(node.value, ast.Name | ast.Attribute)
        model = user_model(self.truth) if is_view and not _has_other_users(self.truth) else None
        return Value("instance", model) if model else None

    def of_member(self, owner: Value, name: str) -> Value | None:
        if owner.kind == "class":
            classes = manager_named(self.truth, owner.model, name)
            return Value("manager", owner.model, classes) if classes else None
        step = attribute_step(self.truth, owner.model, name) if owner.kind == "instance" else None
        if step is None or step.model is None:
            return None
        if step.kind == "one":
            return Value("instance", step.model)
        is_stock = step.field is not None and step.field.is_stock
        classes = all_managers(self.truth, step.model) if is_stock else UNREAD
        return Value("related manager", step.model, classes)

    def of_element(self, items: Value) -> Value | None:
        has_rows = items.kind in ("queryset", "list") and items.has_instances
        return replace(items, kind="instance") if has_rows else None

    def of_first(self, pair: Value) -> Value | None:
        return replace(pair, kind="instance") if pair.kind == "pair" else None

    def merge(self, one: Value, other: Value) -> Value | None:
        is_alike = one.kind == other.kind and one.has_instances == other.has_instances
        if not is_alike or one.model != other.model:
            return None
        return replace(
            one,
            classes=one.classes + other.classes,
            annotations=one.annotations | other.annotations,
            is_loose=one.is_loose or other.is_loose,
        )

    def of_call(self, source: PythonSource, call: ast.Call) -> Value | None:
        name = last_name(call)
        if isinstance(call.func, ast.Attribute):
            owner = self.of(source, call.func.value)
            if owner and owner.is_query:
                return _after_method(source, owner, synchronous(name), call)
        if name in ("get_queryset", "get_object") and (rows := self._of_view(source, call)):
            return rows if name == "get_queryset" else self.of_element(rows)
        if name == "get_user_model":
            model = user_model(self.truth)
            return Value("class", model) if model else None
        if query := self.shortcut_query(source, call):
            return replace(query, kind="list" if "list" in name else "instance")
        if name == "list" and isinstance(call.func, ast.Name) and call.args:
            items = self.of(source, call.args[0])
            return replace(items, kind="list") if items and items.kind == "queryset" else None
        made = self.of(source, call.func)
        return replace(made, kind="instance") if made and made.kind == "class" else None

    def _of_view(self, source: PythonSource, call: ast.Call) -> Value | None:
        """The rows of a generic view's `queryset` or `model`, if no one overrides the method."""
        owner, node = getattr(call.func, "value", call), source.enclosing(call, ast.ClassDef)
        is_super = last_name(owner) == "super"
        if not node or not (is_super or self_class(source, owner)):
            return None
        view = Definition(source, node)
        lineage = ancestry(self.truth, view)
        hooks = {"get_queryset", last_name(call)}
        holders = [
            (base, hook) for base in lineage.classes for hook in hooks & own_members(base).keys()
        ]
        # `super()` passes over the view's own method, but not over those that the stock one calls.
        holders = [each for each in holders if not is_super or each != (view, last_name(call))]
        if (
            lineage.unread
            or not holders
            or not all(_STOCK_VIEWS.search(b.path) for b, _ in holders)
        ):
            return None
        if repository_subclasses(self.truth, view) or _is_given_options(self.truth, view):
            return None
        for option in ("queryset", "model"):
            values = [m for m in lineage.find(option) if not is_installed(m.path)]
            if values:
                is_fixed = len(values) == 1 and values[0].owner
                found = self.of(values[0].source, values[0].node) if is_fixed else None
                if found and found.kind == "class":
                    found = self.of_member(found, "_default_manager")
                return replace(found, kind="queryset") if found and found.is_query else None
        return None

    def shortcut_query(self, source: PythonSource, call: ast.Call) -> Value | None:
        """The query that `get_object_or_404` and its kin filter."""
        given = argument(call, 0, "klass") if last_name(call).endswith("_or_404") else None
        if not given or not (source.imported_name(call.func) or "").startswith("django.shortcuts."):
            return None
        found = self.of(source, given)
        if found and found.kind == "class":
            return self.of_member(found, "_default_manager")
        return found if found and found.is_query and found.has_instances else None


def _is_given_options(truth: Truth, view: Definition) -> bool:
    given = re.compile(rf"{view.name}\.as_view\((?!\))")
    return any(given.search(file.text) for file in python_mentioning(truth, f"{view.name} as_view"))


@fact
def _has_other_users(truth: Truth) -> bool:
    """Whether `request.user` can be something other than the user model or an anonymous user."""
    replacing = re.compile(r"class \w+\([^)]*(Authentication|AnonymousUser)\b|Stateless|TokenUser")
    words = ("authenticate rest_framework", "AnonymousUser", "rest_framework_simplejwt")
    return any(truth.mentioning(other) for other in ("ninja", "starlette", "fastapi")) or any(
        replacing.search(file.text) for file in python_mentioning(truth, *words)
    )


def _after_method(source: PythonSource, query: Value, method: str, call: ast.Call) -> Value | None:
    if method != "get_queryset" and query.classes.overrides(method):
        return None
    if method in _SAME_ROWS:
        has_instances = query.has_instances and not method.startswith("values")
        return replace(
            annotated(source, query, method, call), kind="queryset", has_instances=has_instances
        )
    if query.has_instances and method in (*_ONE_ROW, *_ROW_AND_FLAG):
        return replace(query, kind="instance" if method in _ONE_ROW else "pair")
    return None


def annotated(source: PythonSource, query: Value, method: str, call: ast.Call) -> Value:
    """The query with the names that this call adds to it."""
    if method not in ("annotate", "alias", "aggregate", "values", "extra"):
        return query
    names = [keyword.arg for keyword in call.keywords]
    if method != "values":
        for given in call.args:
            path = source.string(argument(given, 0)) if isinstance(given, ast.Call) else None
            is_stock = (source.imported_name(callee_of(given)) or "").startswith("django.")
            names.append(f"{path}__{last_name(given).lower()}" if path and is_stock else None)
    is_loose = query.is_loose or None in names or method == "extra"
    return replace(
        query, annotations=query.annotations.union(filter(None, names)), is_loose=is_loose
    )
