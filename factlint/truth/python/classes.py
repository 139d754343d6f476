"""Whether a class has a member."""

from __future__ import annotations

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.definitions import Definition, Meanings
from factlint.truth.python.distributions import describe_origin
from factlint.truth.python.symbols import ancestry
from factlint.truth.truth import Truth


def class_member(truth: Truth, cls: Definition, name: str) -> Answer[Meanings]:
    """A member of exactly this class or of its instances, whatever its subclasses add."""
    lineage = ancestry(truth, cls)
    if found := lineage.find(name):
        return Present(found)
    if lineage.unread or lineage.find("__getattr__") or hasattr(type, name):
        return UNKNOWN
    evidence = Evidence(cls.path, cls.line, describe_origin(truth, cls.path))
    return Absent(name, cls.name, (evidence,), tuple(sorted(lineage.member_names())))
