"""Whether an expression is a given public name, even one that is no longer there to be found."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from factlint.truth.packs.model import is_dotted_name, last_part
from factlint.truth.python.locations.modules import (
    Module,
    module_below,
    module_name,
    relative_package,
    top_module,
)
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.guards import is_guarded
from factlint.truth.python.resolution.symbols import dotted_name, find_symbols, resolve
from factlint.truth.python.syntax.source import Function, PythonSource, sources_at
from factlint.truth.truth import Truth

_MAX_HOPS = 8


def spellings(truth: Truth, source: PythonSource, node: ast.AST, hops: int = 0) -> set[str]:
    """Every dotted name that an import, name or attribute goes by on its way to a library.

    Only the repository's own files are read. A name that depends on the installation has none.
    """
    if hops > _MAX_HOPS:
        return set()
    if isinstance(node, ast.alias):
        return _onward(truth, source, _absolute(truth, source, source.import_target(node)), hops)
    if isinstance(node, ast.Attribute):
        owners = spellings(truth, source, node.value, hops)
        names = (_onward(truth, source, f"{owner}.{node.attr}", hops) for owner in owners)
        return set().union(*names)
    if not isinstance(node, ast.Name):
        return set()
    if binders := source.bindings(node):
        return _agreed(truth, source, binders, hops)
    return _starred(truth, source, node.id, hops) | {f"builtins.{node.id}"}


def imported_path(truth: Truth, source: PythonSource, alias: ast.alias) -> str:
    """All that an import names: `a.b.c` for both `import a.b.c` and `from a.b import c`."""
    is_plain = isinstance(source.parents[alias], ast.Import)
    return alias.name if is_plain else _absolute(truth, source, source.import_target(alias))


def is_name(truth: Truth, source: PythonSource, node: ast.AST, old: str, new: str = "") -> bool:
    """Whether the node is `old`, by any route that does not make it `new`."""
    written = spellings(truth, source, node)
    if old in written:
        return True
    if new in written or not any(last_part(name) == last_part(old) for name in written):
        return False
    # A library may offer one definition under several names.
    package = old.partition(".")[0]
    meanings = set(resolve(truth, source, node))
    if not meanings or any(dotted_name(truth, m).partition(".")[0] != package for m in meanings):
        return False
    is_moved = is_dotted_name(new) and meanings & set(find_symbols(truth, new, source.path))
    return not is_moved and meanings <= set(find_symbols(truth, old, source.path))


def module_named(truth: Truth, dotted: str, importer: str = "") -> Module | None:
    """Found by its files alone, none of which is parsed."""
    top, *parts = dotted.split(".")
    return module_below(truth, top_module(truth, top, importer), parts) if top else None


def _agreed(truth: Truth, source: PythonSource, binders: Sequence[ast.AST], hops: int) -> set[str]:
    # `np = None` only stands in for a package that is missing.
    real = [b for b in binders if not isinstance(source.assigned(b), ast.Constant)] or binders
    return set.intersection(*(_bound(truth, source, binder, hops + 1) for binder in real))


def _bound(truth: Truth, source: PythonSource, binder: ast.AST, hops: int) -> set[str]:
    if isinstance(binder, ast.alias):
        takes_name = isinstance(source.parents[binder], ast.ImportFrom)
        if takes_name and is_guarded(truth, source, binder, ImportError):
            return set()
        return spellings(truth, source, binder, hops)
    value = source.assigned(binder)
    is_alias = value and not isinstance(source.parents[binder], ast.withitem)
    names = spellings(truth, source, value, hops) if value and is_alias else set()
    is_public = isinstance(binder, Function | ast.ClassDef | ast.Name)
    if is_public and source.scope(binder) is source.tree:
        names.add(f"{module_name(truth, source.path)}.{Definition(source, binder).name}")
    return names


def _onward(truth: Truth, source: PythonSource, dotted: str, hops: int) -> set[str]:
    """The name, and those behind it if a module of the repository re-exports it."""
    owner, _, name = dotted.rpartition(".")
    module = module_named(truth, owner, source.path)
    names = {dotted}
    if module and module.is_first_party and hops < _MAX_HOPS:
        for inner in sources_at(truth, module.files):
            if binders := inner.bound_in(inner.tree, name):
                names |= _agreed(truth, inner, binders, hops)
            else:
                names |= _starred(truth, inner, name, hops)
    return names


def _starred(truth: Truth, source: PythonSource, name: str, hops: int) -> set[str]:
    """With several `import *`, there is no telling which one was meant to give the name."""
    match source.binders.get("*"):
        case [ast.alias() as star]:
            dotted = imported_path(truth, source, star).removesuffix("*") + name
            return _onward(truth, source, dotted, hops + 1)
    return set()


def _absolute(truth: Truth, source: PythonSource, dotted: str) -> str:
    rest = dotted.lstrip(".")
    if rest == dotted:
        return dotted
    package = relative_package(truth, source.path, len(dotted) - len(rest))
    return f"{package.name}.{rest}" if package and package.name else dotted
