"""The classes behind a model's managers and querysets, and so their methods."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.class_sources import class_text, classes_of
from factlint.truth.frameworks.django.additions import is_contributed
from factlint.truth.frameworks.django.models import (
    Model,
    class_named_by,
    django_bases,
    is_django_code,
)
from factlint.truth.frameworks.django.sources import django_files, installed_app_files
from factlint.truth.python.members.lookup import evidence_for
from factlint.truth.python.members.outside import is_set_by_repository
from factlint.truth.python.resolution.definitions import Definition, own_members
from factlint.truth.python.resolution.symbols import ancestry, resolve
from factlint.truth.python.syntax.source import PythonSource, last_name
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_QUERYSET_ONLY = {"delete", "adelete", "as_manager"}


@dataclass(frozen=True)
class Managers:
    """The classes that a manager or its querysets have beyond Django's two."""

    managers: tuple[Definition, ...] = ()
    querysets: tuple[Definition, ...] = ()
    is_complete: bool = True

    def __add__(self, other: Managers) -> Managers:
        return Managers(
            tuple(dict.fromkeys(self.managers + other.managers)),
            tuple(dict.fromkeys(self.querysets + other.querysets)),
            self.is_complete and other.is_complete,
        )

    def overrides(self, name: str) -> bool:
        return any(name in own_members(cls) for cls in self.managers + self.querysets)

    @property
    def rewrites_queries(self) -> bool:
        """Whether its queries may accept names that nothing spells."""
        texts = map(class_text, self.managers + self.querysets)
        hooks = ("_filter_or_exclude", "annotate(**", "query=", ".query = ", "__getattr__")
        return not self.is_complete or any(hook in text for text in texts for hook in hooks)


UNREAD = Managers(is_complete=False)


@fact
def manager_named(truth: Truth, model: Model, name: str) -> Managers | None:
    """None if the attribute is not known to be a manager."""
    if name in ("_default_manager", "_base_manager"):
        return all_managers(truth, model)
    if not (members := model.lineage.find(name)):
        return Managers() if name == "objects" else None
    found = [_read(truth, m.source, m.value) if m.value else None for m in members]
    if None in found:
        return UNREAD if name == "objects" else None
    return sum(filter(None, found), Managers())


@fact
def all_managers(truth: Truth, model: Model) -> Managers:
    """Any of them can be the default, from which related managers derive."""
    names = sorted(name for name in model.lineage.member_names() if not name.startswith("_"))
    return sum(filter(None, (manager_named(truth, model, name) for name in names)), Managers())


def _read(truth: Truth, source: PythonSource, made: ast.expr) -> Managers | None:
    if not isinstance(made, ast.Call):
        return None
    if last_name(made) == "as_manager" and isinstance(made.func, ast.Attribute):
        return _from_class(truth, source, made.func.value) or UNREAD
    return _from_class(truth, source, made.func) or (
        UNREAD if "manager" in last_name(made).lower() else None
    )


def _from_class(truth: Truth, source: PythonSource, named: ast.expr) -> Managers | None:
    if isinstance(named, ast.Subscript):
        return _from_class(truth, source, named.value)
    if isinstance(named, ast.Call) and isinstance(named.func, ast.Attribute):
        if named.func.attr != "from_queryset":
            return None
        parts = (_from_class(truth, source, part) for part in (named.func.value, *named.args[:1]))
        return sum((part or UNREAD for part in parts), Managers())
    if cls := class_named_by(truth, source, named):
        return _described(truth, cls)
    for alias in resolve(truth, source, named):
        if isinstance(alias, Definition) and isinstance(alias.value, ast.Call):
            return _from_class(truth, alias.source, alias.value)
    return None


def _described(truth: Truth, cls: Definition) -> Managers | None:
    bases, lineage = django_bases(truth, cls), ancestry(truth, cls)
    own = tuple(c for c in lineage.classes if not is_django_code(c) or "/contrib/" in c.path)
    if "QuerySet" in bases:
        return Managers(querysets=own, is_complete=not lineage.unread)
    calls = [
        (c, b) for c in own for b in _bases(c) if last_name(c.source.value(b)) == "from_queryset"
    ]
    if not calls and not bases & {"Manager", "BaseManager"}:
        return None
    # Each `from_queryset` base is unread, and so is the one of Django's own Manager.
    found = Managers(
        managers=own, is_complete=len(lineage.unread) <= len(calls) + ("Manager" in bases)
    )
    for holder, base in calls:
        found += _from_class(truth, holder.source, base) or UNREAD
    for holder in own:
        found += _querysets_made(truth, holder)
    return found


def _bases(cls: Definition) -> list[ast.expr]:
    return cls.node.bases if isinstance(cls.node, ast.ClassDef) else []


def _querysets_made(truth: Truth, manager: Definition) -> Managers:
    source, members = manager.source, own_members(manager)
    found = UNREAD if "_queryset_class" in members else Managers()
    for method in members.get("get_queryset", ()):
        for step in ast.walk(method):
            if isinstance(step, ast.Return) and step.value:
                start = _start_of_chain(source, step.value)
                if last_name(start) != "super":
                    cls = class_named_by(truth, source, start)
                    is_queryset = cls is not None and "QuerySet" in django_bases(truth, cls)
                    found += (_described(truth, cls) if cls and is_queryset else None) or UNREAD
    return found


def _start_of_chain(source: PythonSource, value: ast.expr) -> ast.expr:
    """`Books`, in `Books(self.model).filter(...)`."""
    value = source.value(value)
    if not isinstance(value, ast.Call):
        return value
    callee = value.func
    if isinstance(callee, ast.Attribute) and isinstance(source.value(callee.value), ast.Call):
        return _start_of_chain(source, callee.value)
    return callee


@fact
def lookup_method(truth: Truth, classes: Managers, kind: str, name: str) -> Answer[None]:
    """A member of a `queryset`, a `manager` or a `related manager`."""
    stock = _stock_classes(truth, "db/models/query.py", "QuerySet")
    if not stock or not classes.is_complete or name.startswith("_"):
        return UNKNOWN
    names = {member for cls in stock for member in ancestry(truth, cls).member_names()}
    custom = classes.querysets
    if kind != "queryset":
        names -= _QUERYSET_ONLY
        custom += classes.managers + _stock_classes(truth, "db/models/manager.py", "Manager")
    if kind == "related manager":
        custom += _stock_classes(truth, "db/models/fields/related_descriptors.py", "Manager")
        custom += _stock_classes(truth, "contrib/contenttypes/fields.py", "Manager")
    names |= {member for cls in custom for member in own_members(cls)}
    if name in names:
        return Present(None)
    is_patched_in = any(
        f"def {name}(" in file.text and "QuerySet" in file.text and "monkey" in file.text
        for file in installed_app_files(truth)
    )
    is_added = is_set_by_repository(truth, (*custom, *stock)[0], name) or is_contributed(
        truth, name
    )
    if "__getattr__" in names or is_patched_in or is_added:
        return UNKNOWN
    evidence = evidence_for(truth, (*classes.querysets, *stock)[0])
    return Absent(name, kind, (evidence,), tuple(sorted(n for n in names if n[0] != "_")))


def _stock_classes(truth: Truth, path: str, ending: str) -> tuple[Definition, ...]:
    classes = classes_of(truth, django_files(truth, path))
    return tuple(
        c for c in classes if c.name == ending or (c.name.endswith(ending) and ending != "QuerySet")
    )
