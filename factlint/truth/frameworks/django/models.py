"""A model as its class and bases declare it."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from typing import Literal

from factlint.truth.frameworks.class_sources import class_text, classes_of, is_extended
from factlint.truth.frameworks.django.assignments import setting_values
from factlint.truth.frameworks.django.settings import is_site
from factlint.truth.frameworks.django.sources import files_with_class
from factlint.truth.python.resolution.definitions import Definition, definitions_among, own_members
from factlint.truth.python.resolution.symbols import Ancestry, ancestry, resolve
from factlint.truth.python.syntax.source import PythonSource, argument, last_name
from factlint.truth.tree import fact, is_installed, name_of
from factlint.truth.truth import Truth

_ADDS_MEMBERS = re.compile(r"setattr\(|_to_class\(|__getattr__|\w\[[^\]]+\] = |\.update\(")
_OPEN_CLASS = re.compile(r"\b(locals|vars)\(\)|def __getattr|__dict__\.update|setattr\(\s*cls")
_PLAIN_DECORATORS = {"property", "cached_property", "classmethod", "staticmethod", "setter"}
# `opaque` may be any kind of field, or none.
Kind = Literal["plain", "one", "many", "opaque"]


@dataclass(frozen=True)
class Field:
    definition: Definition
    kind: Kind
    # The names of its class and that class's bases.
    classes: frozenset[str] = frozenset()
    # Django itself defines its class.
    is_stock: bool = False
    # Its class is in `django.db.models`, and not one for a particular database.
    is_ordinary: bool = False

    def option(self, name: str, index: int | None = None) -> ast.expr | None:
        call = self.definition.value
        return argument(call, index, name) if isinstance(call, ast.Call) else None


@dataclass(frozen=True)
class Model:
    cls: Definition
    lineage: Ancestry
    # No base or metaclass can add members unseen.
    is_closed: bool

    @property
    def name(self) -> str:
        return self.cls.name

    @property
    def is_abstract(self) -> bool:
        return meta_option(self.cls, "abstract") is not None


def is_django_code(symbol: Definition) -> bool:
    return is_installed(symbol.path) and bool(re.search(r"/django(-stubs)?/", symbol.path))


def class_named_by(truth: Truth, source: PythonSource, node: ast.AST) -> Definition | None:
    found = definitions_among(resolve(truth, source, node))
    # A class in a stub is the same as its twin in the source.
    is_one = len({(d.name, d.path if not is_django_code(d) else "") for d in found}) == 1
    return found[-1] if is_one and found[-1].is_class else None


def django_bases(truth: Truth, cls: Definition) -> frozenset[str]:
    """The names of Django's own classes among a class and its bases."""
    return frozenset(base.name for base in ancestry(truth, cls).classes if is_django_code(base))


@fact
def as_model(truth: Truth, cls: Definition) -> Model | None:
    if "Model" not in django_bases(truth, cls):
        return None
    lineage = ancestry(truth, cls)
    others = [base for base in lineage.classes if not is_django_code(base)]
    return Model(cls, lineage, not lineage.unread and not any(_is_open(truth, c) for c in others))


def _is_open(truth: Truth, cls: Definition) -> bool:
    assert isinstance(cls.node, ast.ClassDef)
    if _OPEN_CLASS.search(class_text(cls)) or is_extended(truth, cls):
        return True
    for keyword in cls.node.keywords:
        metaclass = class_named_by(truth, cls.source, keyword.value)
        if metaclass is None or ancestry(truth, metaclass).unread:
            return True
        makers = (c for c in ancestry(truth, metaclass).classes if not c.path.endswith(".pyi"))
        if any(_ADDS_MEMBERS.search(class_text(c)) for c in makers if not is_django_code(c)):
            return True
    return False


@fact
def metaclass_members(truth: Truth, model: Model) -> frozenset[str]:
    given = ((c, k.value) for c in model.lineage.classes for k in getattr(c.node, "keywords", ()))
    makers = filter(None, (class_named_by(truth, cls.source, value) for cls, value in given))
    return frozenset(name for maker in makers for name in ancestry(truth, maker).member_names())


def meta_option(cls: Definition, name: str) -> ast.expr | None:
    """An option as the class's own `Meta` assigns it."""
    for meta in own_members(cls).get("Meta", ()):
        for node in own_members(Definition(cls.source, meta)).get(name, ()):
            return cls.source.assigned(node)
    return None


@fact
def fields_of(truth: Truth, model: Model) -> dict[str, Field]:
    """The members that are, or may be, fields."""
    fields: dict[str, Field] = {}
    for cls in model.lineage.classes:
        if cls.name == "Model":
            continue
        for name, nodes in own_members(cls).items():
            declared = [
                Definition(cls.source, n) for n in nodes if not isinstance(n, ast.Attribute)
            ]
            if found := [field for d in declared if (field := _as_field(truth, d))]:
                only = found[0] if len(found) == 1 else Field(found[0].definition, "opaque")
                fields.setdefault(name, only)
    return fields


def _as_field(truth: Truth, member: Definition) -> Field | None:
    if decorators := getattr(member.node, "decorator_list", None):
        names = set(map(last_name, decorators))
        return Field(member, "opaque") if any("queryable" in name for name in names) else None
    value = member.value
    if isinstance(value, ast.Name | ast.Attribute | ast.IfExp) and not member.name.isupper():
        return Field(member, "opaque")
    if not isinstance(value, ast.Call) or last_name(value) in ("as_manager", *_PLAIN_DECORATORS):
        return None
    cls = class_named_by(truth, member.source, value.func)
    bases = django_bases(truth, cls) if cls else frozenset()
    if "Manager" in bases or member.name == "objects":
        return None
    if cls is None or "Field" not in bases or "GenericForeignKey" in bases:
        return Field(member, "opaque")
    kind: Kind = "one" if "ForeignKey" in bases else "many" if "RelatedField" in bases else "plain"
    if kind == "many" and not bases & {"ManyToManyField", "GenericRelation"}:
        kind = "opaque"
    is_stock = is_django_code(cls)
    return Field(member, kind, bases, is_stock, is_stock and "/contrib/" not in cls.path)


def target_of(truth: Truth, holder: Model, field: Field) -> Model | None:
    """The model that a relation of `holder` leads to."""
    source, given = field.definition.source, field.option("to", 0)
    if given is None or field.kind not in ("one", "many"):
        return None
    if last_name(source.value(given)) in ("AUTH_USER_MODEL", "get_user_model"):
        return user_model(truth)
    if (label := source.string(given)) is not None:
        owner = field.definition.owner
        if label == "self":
            declarer = as_model(truth, owner) if owner else None
            return holder if declarer and declarer.is_abstract else declarer
        return _model_labelled(truth, label, holder.cls.path)
    cls = class_named_by(truth, source, given)
    return as_model(truth, cls) if cls else None


@fact
def classes_named(truth: Truth, lowered: str) -> tuple[Definition, ...]:
    classes = classes_of(truth, files_with_class(truth, lowered))
    return tuple(cls for cls in classes if cls.name.lower() == lowered)


def _model_labelled(truth: Truth, label: str, seen_from: str = "") -> Model | None:
    """The model that `app.Model` or `Model` names, if just one can be meant."""
    app, _, name = label.rpartition(".")
    app = app or name_of(seen_from.rpartition("/models")[0])
    classes = [c for c in classes_named(truth, name.lower()) if f"/{app}/" in f"/{c.path}"]
    return as_model(truth, classes[0]) if len(classes) == 1 else None


@fact
def user_model(truth: Truth) -> Model | None:
    settings = setting_values(truth, "AUTH_USER_MODEL")
    labels = {setting.source.string(setting.value) for setting in settings} or {"auth.User"}
    label = labels.pop()
    if not label or labels or not is_site(truth):
        return None
    return _model_labelled(truth, label)
