"""The places that a directive means. Prose seldom gives a name in full, so these may be partial."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator

from factlint.truth.packs.identity import imported_path, module_named, spellings
from factlint.truth.packs.model import Subject, last_part
from factlint.truth.packs.receivers import keywords_taken, receiver_classes, refers
from factlint.truth.packs.sites import Site, import_site, named_site
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.inference import definitions_of
from factlint.truth.python.resolution.symbols import ancestry
from factlint.truth.python.syntax.source import PythonSource, sources_mentioning
from factlint.truth.truth import Truth


def spelling_sites(
    truth: Truth, source: PythonSource, subject: Subject, old: str
) -> Iterator[Site]:
    """`old` is `a.b`, a bare `b`, or `.b` for a member of any class that has the replacement."""
    word, new = last_part(old), subject.names[old]
    for alias in source.nodes(ast.alias):
        path = imported_path(truth, source, alias)
        is_inside = f"{path}.".startswith(f"{old}.") and not f"{path}.".startswith(f"{new}.")
        if is_inside or (alias.name == word and _is_meant(truth, source, {path}, old, new)):
            yield import_site(source, alias, old)
    for use in source.uses(word):
        if _is_meant(truth, source, spellings(truth, source, use), old, new) or (
            isinstance(use, ast.Attribute) and _is_member(truth, source, use, old, new)
        ):
            yield named_site(source, use, old)
    if old == word and new.isidentifier():
        for keyword in source.nodes(ast.keyword):
            if keyword.arg == old and _accepts(truth, source, source.parents[keyword], new):
                yield named_site(source, keyword, old)
        for binder in source.binders.get(old, ()):
            # A key of an inner class, such as `Config` or `Meta`.
            cls = Definition(source, binder).owner
            if cls and cls.owner and source.assigned(binder):
                yield named_site(source, binder, old)


def _is_meant(truth: Truth, source: PythonSource, names: set[str], old: str, new: str) -> bool:
    if old in names:
        return True
    if "." in new and any(f".{name}".endswith(f".{new}") for name in names):
        return False
    if old.isidentifier() and module_named(truth, old, source.path):
        # `json` is the module, and not everything of that name.
        return False
    if f"builtins.{old}" in names:
        return hasattr(builtins, old) and _stands_alone(truth, new)
    return any(name.endswith(f".{old}") for name in names)


def _stands_alone(truth: Truth, new: str) -> bool:
    """`print` can give way to `log`, but the built-in `dict` not to a method `model_dump`."""
    if "." in new or hasattr(builtins, new):
        return not new.startswith(".")
    return any(source.bound_in(source.tree, new) for source in sources_mentioning(truth, new))


def _is_member(truth: Truth, source: PythonSource, use: ast.Attribute, old: str, new: str) -> bool:
    owner = old.rpartition(".")[0]
    if owner and (f".{ast.unparse(use)}".endswith(f".{old}") or refers(truth, source, use, old)):
        return not f".{ast.unparse(use)}".endswith(f".{new}")
    classes = receiver_classes(truth, source, use)
    lineages = [ancestry(truth, cls) for cls in classes if isinstance(cls, Definition)]
    if owner[:1].isupper():
        return any(cls.name == owner for lineage in lineages for cls in lineage.classes)
    # `client.fetch` and `fetch` alike: the receiver is one that has the replacement.
    is_sibling = new.rpartition(".")[0] in ("", owner)
    return is_sibling and bool(lineages) and all(each.find(last_part(new)) for each in lineages)


def _accepts(truth: Truth, source: PythonSource, call: ast.AST, keyword: str) -> bool:
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name | ast.Attribute):
        return False
    callees = definitions_of(truth, source, [call.func])[0]
    return keyword in (keywords_taken(truth, callees, named_only=True) or ())
