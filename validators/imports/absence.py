"""Decides whether a module or a name that is absent here makes its import false."""

from __future__ import annotations

import ast
import re

from factlint.api import Absent, Evidence, Truth, fact, folder_of
from factlint.api.dependencies import (
    Doubt,
    declarations,
    doubt_about,
    possible_suppliers,
    real_distribution,
    was_deleted,
)
from factlint.api.python import (
    Function,
    PythonSource,
    imports_in,
    is_for_type_checkers,
    is_guarded,
    is_package,
    lookup_module,
    module_stem,
    providers,
    purpose_of,
    source_at,
)

from .suggestions import resembles

_PROBES = "importorskip|find_spec|import_module|import_optional_dependency"
_PLUGIN_FOLDERS = re.compile(r"/(contrib|integrations?|ext|extensions|backends|fixups)/")
_MANUAL = re.compile(r"(^|/)(docs?|documentation)/")
_MAX_SOURCES = 12


def not_installed(truth: Truth, name: str) -> tuple[Evidence, ...]:
    sites = truth.environment.site_packages if truth.environment else ()
    return tuple(Evidence(site, None, f"has no {name}") for site in sites[:1])


def is_deferred(source: PythonSource, node: ast.AST) -> bool:
    return isinstance(source.scope(node), Function | ast.Lambda)


def doubt_at(
    truth: Truth, source: PythonSource, node: ast.AST, dotted: str, absent: Absent
) -> Doubt | None:
    if purpose_of(truth, source.path) == "data" or is_guarded(truth, source, node, ImportError):
        return Doubt()
    if dotted.startswith(".") and _is_readers_own(truth, source.path, dotted):
        return Doubt()
    if is_for_type_checkers(source, node) and _may_be_in_stubs(truth, source, dotted, absent):
        return Doubt()
    return doubt_about(truth, dotted, absent, source.path)


def doubt_about_package(
    truth: Truth, source: PythonSource, node: ast.AST, dotted: str, twin: str
) -> Doubt | None:
    """For a top-level module that nothing is known to provide.

    `twin` is a real module that has all the names which the file takes from it.
    """
    top = dotted.partition(".")[0]
    purpose = purpose_of(truth, source.path)
    real = real_distribution(truth, dotted)
    # In a manual, `from yourapp import main` is no slip for a module that happens to have `main`.
    is_slip = any(resembles(top, part) for part in twin.split(".") if part != top)
    if twin and not real and (is_slip or not _is_listing(truth, source.path)):
        return None
    is_typing = is_for_type_checkers(source, node)
    suppliers = possible_suppliers(truth, source.path, bool(real) or is_typing)
    if suppliers and not was_deleted(truth, top, source.path):
        names = ", ".join(list(dict.fromkeys(found.name for found in suppliers))[:3])
        return Doubt(f"{top} may come with what is declared but not installed: {names}")
    runs_elsewhere = purpose == "example" or (real and purpose == "script")
    if runs_elsewhere or (real and is_typing):
        return Doubt(f"{top} is not installed")
    if is_optional(truth, source, node, top) or _is_an_integration(truth, source, node, top, real):
        return Doubt(f"{top} is optional and not installed")
    return None


def is_optional(truth: Truth, source: PythonSource, node: ast.AST, top: str) -> bool:
    """Whether the project can do without a package: it tests for it before this import runs."""
    if is_deferred(source, node) and _is_tested_for(truth, top):
        return True
    stem = module_stem(source.path)
    return purpose_of(truth, source.path) != "test" and _is_tested_for(truth, stem)


def _is_listing(truth: Truth, path: str) -> bool:
    """A manual's snippet, whose imports may stand for its reader's own modules."""
    is_in_manual = purpose_of(truth, path) == "example" and bool(_MANUAL.search(path))
    return is_in_manual and not path.endswith("/conf.py")


def _is_readers_own(truth: Truth, path: str, dotted: str) -> bool:
    """Whether a listing's relative import names a neighbour that the manual never had."""
    folder, neighbour = folder_of(path), dotted.lstrip(".").partition(".")[0]
    if not _is_listing(truth, path) or is_package(truth, folder):
        return False
    found = lookup_module(truth, dotted[: dotted.index(neighbour)] + neighbour, path)
    was_there = truth.existed_before(f"{folder}/{neighbour}.py")
    return isinstance(found, Absent) and not was_there


def _is_an_integration(
    truth: Truth, source: PythonSource, node: ast.AST, top: str, real: str | None
) -> bool:
    """Code that runs only on request, for a package that the project's other files speak of."""
    is_conditional = is_deferred(source, node) or source.enclosing(node, ast.If) is not None
    is_plugin = bool(_PLUGIN_FOLDERS.search(source.path))
    if not is_conditional and not is_plugin:
        return False
    if is_plugin and (real or top in source.path):
        return True
    texts = [text for path, text in truth.texts_mentioning(top) if not path.endswith(".py")]
    # Where it is spoken of as a file, it was the project's own.
    return len(texts) > (real is None) and not any(f"{top}.py" in text for text in texts)


def _may_be_in_stubs(truth: Truth, source: PythonSource, dotted: str, absent: Absent) -> bool:
    """A stub package can add names of its own to the package that it describes."""
    top = dotted.partition(".")[0]
    if not top or not providers(truth, top):
        return False
    declared = declarations(truth, source.path)
    has_stubs = declared.named(f"{top}-stubs") or declared.named(f"types-{top}")
    return absent.name.startswith("_") or bool(has_stubs)


@fact
def _is_tested_for(truth: Truth, name: str) -> bool:
    """Whether some file imports a module under a guard, or asks if it is there."""
    name = re.escape(name)
    probe = re.compile(rf"""(?:{_PROBES})\(\s*["'](?:[\w.]*\.)?{name}["']""")
    indented = re.compile(rf"(?m)^[ \t]+(?:import|from) .*\b{name}\b")
    texts = [found for found in truth.texts_mentioning(name) if found[0].endswith(".py")]
    if any(probe.search(text) for _, text in texts):
        return True
    paths = [path for path, text in texts if indented.search(text)]
    return any(
        name in (*statement.module.split("."), *(alias.name for alias in statement.names))
        and is_guarded(truth, source, statement.node, ImportError)
        for path in paths[:_MAX_SOURCES]
        if (source := source_at(truth, path))
        for statement in imports_in(source)
    )
