"""Imports that work only because this environment happens to hold a package."""

from __future__ import annotations

import sys
from collections.abc import Iterator

from factlint.api import (
    Edit,
    Evidence,
    File,
    Finding,
    Present,
    Truth,
    Unchecked,
    Unreadable,
    Withdrawn,
    validator,
)
from factlint.api.dependencies import (
    Declarations,
    all_declarations,
    declarations,
    install_instruction,
    is_manifest,
    locked_versions,
    manifest,
    possible_suppliers,
    pulled_in,
)
from factlint.api.python import (
    SEEDED,
    Distribution,
    Import,
    Module,
    holders_of,
    imports_in,
    installed_distributions,
    is_for_type_checkers,
    is_guarded,
    is_handled,
    lookup_module,
    providers,
    purpose_of,
    python_source,
    top_level_names,
)

from .absence import is_optional
from .rules import UNDECLARED_DEPENDENCY


def removed_dependencies(edit: Edit) -> Iterator[Withdrawn]:
    """The modules of each dependency that an edit took out, and of those that came with it."""
    truth = edit.tree
    if not edit.before or not is_manifest(edit.path) or not isinstance(truth, Truth):
        return
    try:
        before = Declarations((manifest(edit.before),))
    except Unreadable:
        return
    after = declarations(truth, edit.path)
    asked = [{(d.name, d.extras) for d in side.dependencies} for side in (before, after)]
    if asked[0] <= asked[1]:
        return
    installed = installed_distributions(truth)
    for name in sorted((pulled_in(truth, before) - pulled_in(truth, after)) & installed.keys()):
        line = next((dependency.span.line for dependency in before.named(name)), None)
        for top in sorted(top_level_names(truth, installed[name])):
            yield Withdrawn(top, line, rf"(import|from)\b.*\b{top}\b")


@validator(
    UNDECLARED_DEPENDENCY, files=["*.py"], mentions=["import"], stranded_by=[removed_dependencies]
)
def undeclared_dependencies(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    if truth.environment is None:
        return
    declared = declarations(truth, file.path)
    stating = [found for found in declared.manifests if found.declares_runtime]
    if not stating:
        return
    if is_script := stating[0].path == file.path and file.name != "setup.py":
        declared = Declarations((stating[0],))
    elif purpose_of(truth, file.path) != "shipped":
        return
    for statement in imports_in(python_source(file)):
        if is_handled(statement.source, statement.node, ImportError):
            continue
        holders = _holders(truth, statement)
        if not holders or any(_is_asked_for(truth, declared, d.name) for d in holders):
            continue
        if _is_expected_to_fail(truth, statement):
            continue
        name = holders[0].name
        if not is_script and _is_asked_for_elsewhere(truth, statement, name):
            continue
        unseen = [d for d in possible_suppliers(truth, file.path, True) if d.role == "runtime"]
        if unseen:
            yield Unchecked(file.path, f"{unseen[0].name} is declared but not installed")
            continue
        where = stating[0].path
        yield UNDECLARED_DEPENDENCY.at(
            statement.span,
            statement.module,
            f"{statement.module} comes from {name}, which {where} neither declares nor pulls in",
            [
                Evidence(where, _first_line(declared, where), f"does not ask for {name}"),
                Evidence(holders[0].folder, None, f"{name} {holders[0].version} is only installed"),
            ],
            [name],
            "warning" if is_script else "error",
        )


def _holders(truth: Truth, statement: Import) -> tuple[Distribution, ...]:
    """The distributions that an import may take its module from; none if it needs none."""
    path = statement.source.path
    if not statement.top or statement.top in sys.stdlib_module_names:
        return ()
    top = lookup_module(truth, statement.top, path)
    if not isinstance(top, Present) or top.value.is_stdlib or top.value.is_first_party:
        return ()
    module: Module = top.value
    if not module.is_namespace:
        return providers(truth, statement.top)
    for dotted in (statement.module, *(f"{statement.module}.{a.name}" for a in statement.names)):
        inner = lookup_module(truth, dotted, path)
        if isinstance(inner, Present) and not inner.value.is_namespace:
            return holders_of(truth, inner.value)
    return ()


def _is_asked_for(truth: Truth, declared: Declarations, name: str) -> bool:
    own = {found.name for found in declared.manifests}
    return name in SEEDED | own or name in pulled_in(truth, declared, name)


def _is_expected_to_fail(truth: Truth, statement: Import) -> bool:
    source, node = statement.source, statement.node
    return (
        is_guarded(truth, source, node, ImportError)
        or is_for_type_checkers(source, node)
        or is_optional(truth, source, node, statement.top)
    )


def _is_asked_for_elsewhere(truth: Truth, statement: Import, name: str) -> bool:
    """By a lock, by a project that this one needs, by a list out of the way, or by a command."""
    path = statement.source.path
    declared = declarations(truth, path)
    needed = {dependency.name for dependency in declared.dependencies}
    everywhere = all_declarations(truth).manifests
    others = [found for found in everywhere if not found.name or found.name in needed]
    is_computed = any(found.is_partial for found in declared.manifests)
    has_list = any(found.declares_runtime and not found.is_partial for found in declared.manifests)
    return (
        (is_computed and not has_list)
        or name in locked_versions(truth, path)
        or name in pulled_in(truth, Declarations((*declared.manifests, *others)), name)
        or install_instruction(truth, name) is not None
    )


def _first_line(declared: Declarations, path: str) -> int | None:
    runtime = (d.span for d in declared.dependencies if d.role == "runtime")
    return next((span.line for span in runtime if span.path == path), None)
