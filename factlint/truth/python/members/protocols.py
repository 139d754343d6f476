"""The classes that fit one of the repository's protocols without naming it."""

from __future__ import annotations

import re

from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.resolution.definitions import Definition, classes_in, own_members
from factlint.truth.python.resolution.symbols import ancestry
from factlint.truth.python.syntax.source import Function, last_name, sources_at
from factlint.truth.python.words.installed_words import STDLIB, installed_words
from factlint.truth.python.words.vocabulary import BUILTIN_MEMBERS, imported_packages
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

# A protocol of nothing but these describes what files, sockets and containers have in common.
_COMMON = BUILTIN_MEMBERS | {
    "read",
    "readline",
    "write",
    "flush",
    "seek",
    "tell",
    "close",
    "fileno",
}


def is_protocol(cls: Definition) -> bool:
    return "Protocol" in map(last_name, getattr(cls.node, "bases", ()))


@fact
def implementations(truth: Truth, protocol: Definition, wanted: str) -> tuple[Definition, ...]:
    """None are given where the protocol may describe others' objects: if the repository ships no
    class that fits it, or a library has its methods beside the `wanted` name."""
    lineage = ancestry(truth, protocol)
    if not is_protocol(protocol) or any(is_installed(base.path) for base in lineage.classes):
        return ()
    members = {n: nodes for base in lineage.classes for n, nodes in own_members(base).items()}
    methods = {name for name, nodes in members.items() if isinstance(nodes[0], Function)}
    telling = [name for name in sorted(methods - _COMMON) if not name.startswith("__")]
    if lineage.unread or not telling:
        return ()
    if _may_be_a_librarys(truth, protocol, telling, wanted):
        return ()
    paths = min((truth.defining(name) for name in telling), key=len)
    sources = [*sources_at(truth, sorted(paths))]
    # A module fits by its functions.
    if any(all(source.bound_in(source.tree, name) for name in telling) for source in sources):
        return ()
    classes = (cls for source in sources for cls in classes_in(source))
    holders = [cls for cls in classes if not own_members(cls).keys().isdisjoint(telling)]
    family = {kin for cls in holders for kin in (cls, *repository_subclasses(truth, cls))}
    found = [cls for cls in family if ancestry(truth, cls).member_names() >= set(telling)]
    is_shipped = (purpose_of(truth, cls.path) != "test" for cls in found if not is_protocol(cls))
    return tuple(sorted(found, key=lambda c: (c.path, c.line))) if any(is_shipped) else ()


def _may_be_a_librarys(truth: Truth, protocol: Definition, methods: list[str], wanted: str) -> bool:
    words = installed_words(truth)
    packages = [STDLIB, *(top for top in imported_packages(protocol.source) if top in words.places)]
    declares = re.compile(rf"\b{wanted}[(:=]".encode()).search
    return any(
        all(f"def {method}(".encode() in data for method in methods) and declares(data)
        for package in packages
        for _, data in words.sources_holding(package, methods[0])
    )
