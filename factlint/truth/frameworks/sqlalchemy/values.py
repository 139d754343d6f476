"""Which expressions hold a mapped class, one of its instances or a query for them."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, replace
from typing import Literal

from factlint.truth.frameworks.sqlalchemy.mapping import LIBRARIES, Mapped, as_mapped, related_class
from factlint.truth.frameworks.tracer import Tracer
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.syntax.source import PythonSource, last_name

# `items` yields instances, and `rows` tuples that hold one.
Kind = Literal["class", "instance", "query", "statement", "rows", "items"]
_REFINING = {
    *("filter", "filter_by", "where", "order_by", "limit", "offset", "options", "distinct"),
    *("unique", "with_for_update", "execution_options"),
}
_JOINING = {"join", "outerjoin", "join_from", "select_from"}
_ONE = {"first", "one", "one_or_none", "get", "get_or_404", "first_or_404", "one_or_404"}
_SCALAR = {"scalar", "scalar_one", "scalar_one_or_none"}
# What a session makes of a class or a statement.
_BY_SESSION: dict[tuple[str, Kind], Kind] = {
    ("query", "class"): "query",
    ("get", "class"): "instance",
    ("get_one", "class"): "instance",
    ("get_or_404", "class"): "instance",
    ("execute", "statement"): "rows",
    ("exec", "statement"): "items",
    ("scalars", "statement"): "items",
    ("scalar", "statement"): "instance",
}
_GIVES_QUERY = re.compile(r"Dynamic|WriteOnly|lazy=\W+dynamic")
_SESSION = re.compile(r"(?i)sess|(^|_)db$|^s$")


@dataclass(frozen=True)
class Entity:
    kind: Kind
    mapped: Mapped
    # After a join, `filter_by` is about another class.
    is_joined: bool = False


class EntityTracer(Tracer[Entity]):
    def of_class(self, cls: Definition) -> Entity | None:
        mapped = as_mapped(self.truth, cls)
        return Entity("class", mapped) if mapped else None

    def of_instance(self, cls: Definition) -> Entity | None:
        found = self.of_class(cls)
        return found and replace(found, kind="instance")

    def of_element(self, items: Entity) -> Entity | None:
        return Entity("instance", items.mapped) if items.kind in ("query", "items") else None

    def of_member(self, owner: Entity, name: str) -> Entity | None:
        members = owner.mapped.lineage.find(name)
        if owner.kind == "class" and name == "query" and not members:
            return Entity("query", owner.mapped)
        if owner.kind != "instance" or not members:
            return None
        # Only an annotation says whether a relationship holds one object or many.
        statement = members[0].source.parents[members[0].node]
        if not isinstance(statement, ast.AnnAssign) or _GIVES_QUERY.search(ast.unparse(statement)):
            return None
        mapped = related_class(self.truth, members[0])
        is_many = re.search(r"(?i)\b(list|set)\[", ast.unparse(statement.annotation))
        return Entity("items" if is_many else "instance", mapped) if mapped else None

    def of_call(self, source: PythonSource, call: ast.Call) -> Entity | None:
        name = last_name(call)
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        if receiver and (owner := self.of(source, receiver)):
            return _after_method(owner, name)
        if made := self.of(source, call.func):
            return replace(made, kind="instance") if made.kind == "class" else None
        if not call.args or (name in ("select", "query") and len(call.args) > 1):
            return None
        kind: Kind | None = None
        is_session = receiver is not None and _SESSION.search(last_name(receiver))
        is_imported = (source.imported_name(call.func) or "").startswith(LIBRARIES)
        given = self.of(source, call.args[0]) if is_session or is_imported else None
        if given and name == "select" and given.kind == "class":
            kind = "statement"
        elif given and is_session:
            kind = _BY_SESSION.get((name, given.kind))
        return replace(given, kind=kind) if given and kind else None


def _after_method(owner: Entity, method: str) -> Entity | None:
    if owner.kind in ("class", "instance"):
        return None
    if method in _REFINING:
        return owner
    if method in _JOINING:
        return replace(owner, is_joined=True)
    if owner.kind == "rows":
        kind: Kind | None = (
            "items" if method == "scalars" else "instance" if method in _SCALAR else None
        )
    else:
        kind = "items" if method == "all" else "instance" if method in _ONE else None
    return Entity(kind, owner.mapped) if kind and owner.kind != "statement" else None
