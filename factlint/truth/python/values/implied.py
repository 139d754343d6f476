"""Members that code relies on without writing `x.name`, or that it only assigns."""

from __future__ import annotations

import ast

from factlint.truth.answer import UNKNOWN, Absent, Answer, either
from factlint.truth.python.members.classes import declared_members, is_open
from factlint.truth.python.members.lookup import evidence_for
from factlint.truth.python.members.subclasses import (
    installed_subclasses_spelling,
    repository_subclasses,
)
from factlint.truth.python.resolution.definitions import Definition, own_members
from factlint.truth.python.resolution.inference import Types, not_none
from factlint.truth.python.resolution.symbols import ancestry, inherits
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.source import PythonSource, last_name
from factlint.truth.python.values.doubts import may_have_another_type
from factlint.truth.python.words.vocabulary import imported_packages
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_SLOTTED = {f"{top}.{name}" for top in ("attr", "attrs") for name in ("define", "frozen")}


def implied_read(source: PythonSource, value: ast.expr, name: str) -> ast.Attribute:
    """`value.name`, as if it were written where the value is, for the proofs that take a read."""
    use = ast.copy_location(ast.Attribute(value, name, ast.Load()), value)
    source.parents[use] = value
    return use


def assigned_member(
    truth: Truth, source: PythonSource, store: ast.Attribute, types: Types
) -> Answer[Definition]:
    """Absent if no class that the receiver may have declares the name, or serves it by a hook."""
    answers: list[Answer[Definition]] = []
    name, packages = store.attr, imported_packages(source)
    for cls in not_none(types):
        if not isinstance(cls, Definition) or not cls.is_class or ancestry(truth, cls).unread:
            return UNKNOWN
        heirs = installed_subclasses_spelling(truth, cls, packages, name)
        for kin in (cls, *repository_subclasses(truth, cls), *heirs):
            is_hooked = any(_hooks_stores(base) for base in ancestry(truth, kin).classes)
            if is_hooked or declared_members(truth, kin, name) or is_open(truth, kin, name):
                return UNKNOWN
        names = (n for n in ancestry(truth, cls).member_names() if not n.startswith("_"))
        answers.append(Absent(name, cls.name, (evidence_for(truth, cls),), tuple(sorted(names))))
    return UNKNOWN if may_have_another_type(truth, source, store) else either(answers)


def refuses_new_members(truth: Truth, cls: Definition) -> bool:
    """A Pydantic model, or a class that is frozen or has slots, as do all that derive from it."""
    if inherits(truth, cls, "pydantic.BaseModel"):
        # A library's own base may allow extra fields under a test of Pydantic's version.
        own = (
            base
            for base in ancestry(truth, cls).classes
            if base.name != "BaseModel" or "/pydantic/" not in base.path
        )
        return not any(is_installed(base.path) or "allow" in ast.unparse(base.node) for base in own)
    family = (cls, *repository_subclasses(truth, cls))
    return all(_is_sealed(base) for kin in family for base in ancestry(truth, kin).classes)


def _hooks_stores(cls: Definition) -> bool:
    return "__setattr__" in own_members(cls) and cls.name != "BaseModel"


def _is_sealed(cls: Definition) -> bool:
    assert isinstance(cls.node, ast.ClassDef)
    for decorator in cls.node.decorator_list:
        options = {k.arg: ast.unparse(k.value) for k in getattr(decorator, "keywords", ())}
        if cls.source.imported_name(callee_of(decorator)) in _SLOTTED:
            return options.get("slots", "True") == "True"
        if last_name(decorator) == "dataclass":
            return "True" in (options.get("slots"), options.get("frozen"))
    members = own_members(cls)
    slots = [cls.source.assigned(binder) for binder in members.get("__slots__", ())]
    is_written = bool(slots) and all(
        value and all(isinstance(item, ast.Constant) for item in getattr(value, "elts", [value]))
        for value in slots
    )
    return is_written and "__dict__" not in members and not is_installed(cls.path)
