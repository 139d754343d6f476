"""Reasons why a module that is absent here may be real where the code is meant to run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.model import Unchecked
from factlint.truth.answer import Absent
from factlint.truth.dependencies.deleted import was_deleted
from factlint.truth.dependencies.import_names import is_known, is_tool, known_distribution, provides
from factlint.truth.dependencies.installed import applies_here, optional_partners
from factlint.truth.dependencies.locks import locked_versions
from factlint.truth.dependencies.manifests import all_declarations, declarations
from factlint.truth.dependencies.model import Dependency
from factlint.truth.dependencies.versions import allows, floor_of
from factlint.truth.python.imports.importability import widest_top_module
from factlint.truth.python.locations.distributions import (
    installed_distributions,
    normalise,
    providers,
)
from factlint.truth.python.locations.modules import Module, module_below, top_module
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.locations.roots import source_roots
from factlint.truth.tree import fact, folder_of
from factlint.truth.truth import Truth

_INSTALLS = r"(?:\b(?:pip3?|pipx|uv|conda|mamba|apt|apt-get)\b.{0,40}?\binstall\b|\.install\()"
_DEVELOPMENT_EXTRA = re.compile(r"dev\w*|test\w*|docs?|lint\w*|typ(es|ing)|ci|release|bench\w*")


@dataclass(frozen=True)
class Doubt:
    # What to list under `unchecked`; empty if there is nothing that the user could supply.
    reason: str = ""

    def unchecked(self, path: str) -> list[Unchecked]:
        return [Unchecked(path, self.reason)] if self.reason else []


def doubt_about(truth: Truth, dotted: str, absent: Absent, importer: str) -> Doubt | None:
    """Why an absent part of a dotted name proves nothing, such as an uninstalled dependency."""
    top = dotted.partition(".")[0]
    if not top:
        return None
    module = top_module(truth, top, importer)
    widest = widest_top_module(truth, top, importer)
    is_inside = module and any(importer.startswith(f"{folder}/") for folder in module.folders)
    if module and widest and module.files != widest.files and not is_inside:
        # Another module of the same name may come first on the path.
        return Doubt()
    if widest is None:
        is_provable = truth.environment or was_deleted(truth, top, importer)
        return _missing(truth, dotted, importer) if is_provable else Doubt()
    if module is None and widest.files == (importer,):
        # A wrapper is often named after the package that it imports.
        return _missing(truth, dotted, importer) if truth.environment else Doubt()
    if module is None and known_distribution(top):
        # A folder that is on the path only at times, as `examples` may be, shares a package's name.
        return _uninstalled(truth, dotted, importer) or Doubt()
    if not widest.is_first_party:
        if _is_shared(truth, widest, absent.owner):
            return _uninstalled(truth, f"{absent.owner}.{absent.name}", importer)
        return _outdated(truth, top, importer)
    return _namesake(truth, dotted, importer, widest, is_on_path=module is not None)


def _namesake(
    truth: Truth, dotted: str, importer: str, own: Module, is_on_path: bool
) -> Doubt | None:
    """A folder such as `docker`, or a file such as `celery.py`, may only share a package's name."""
    top = dotted.partition(".")[0]
    if not is_on_path or own.is_namespace or (not own.folders and known_distribution(top)):
        is_unseen = truth.environment is None and known_distribution(top)
        return Doubt() if is_unseen else _uninstalled(truth, dotted, importer)
    if not any(folder_of(folder) in source_roots(truth) for folder in own.folders):
        missing = dict(_not_installed(truth, importer))
        if state := missing.get(normalise(top)):
            return Doubt(f"{normalise(top)} is {state} but not installed")
    return None


def real_distribution(truth: Truth, dotted: str) -> str | None:
    """A distribution that is known to exist and to hold this module, and is not installed."""
    partner = normalise(dotted.partition(".")[0])
    found = known_distribution(dotted) or (partner if partner in optional_partners(truth) else None)
    return None if found in installed_distributions(truth) else found


def possible_suppliers(truth: Truth, importer: str, is_real: bool) -> list[Dependency]:
    """Declared dependencies that are not installed, and that may hold or bring in any module.

    One whose modules are known can bring in only other real packages, which a lock would list.
    A script's own dependencies are in no lock, and are installed only when it runs.
    """
    is_shipped = purpose_of(truth, importer) == "shipped"
    is_build_script = purpose_of(truth, importer) == "script"
    declared = declarations(truth, importer)
    present = installed_distributions(truth).keys() | {m.name for m in declared.manifests}
    may_bring_in = is_real and not locked_versions(truth, importer)
    return [
        dependency
        for dependency in declared.dependencies
        if dependency.name not in present
        and (_is_for_users(dependency) or not is_shipped)
        and not (is_tool(dependency.name) or (dependency.role == "build" and not is_build_script))
        and (
            may_bring_in
            or dependency.span.path == importer
            or not (is_known(dependency.name) or _is_imported(truth, dependency))
        )
        and applies_here(truth, dependency)
    ]


@fact
def install_instruction(truth: Truth, *names: str | None) -> str | None:
    """A file in which a command installs one of these, or a computed list spells it."""
    partial = {found.path for found in all_declarations(truth).manifests if found.is_partial}
    for name in filter(None, names):
        words = "[-_.]".join(map(re.escape, normalise(name).split("-")))
        spelled = rf"(?<![\w./-])(?:python3?-)?{words}(?![\w/-])"
        command = re.compile(rf"(?i){_INSTALLS}(?:\\\n|[^\n&;|`]){{0,2000}}?{spelled}")
        for path, text in truth.texts_mentioning("install"):
            if normalise(name).partition("-")[0] in text.lower() and command.search(text):
                return path
        for path in sorted(partial):
            if re.search(f"(?i){spelled}", truth.text(path)):
                return path
    return None


def _missing(truth: Truth, dotted: str, importer: str) -> Doubt | None:
    top = dotted.partition(".")[0]
    if doubt := _uninstalled(truth, dotted, importer):
        return doubt
    for name, state in _not_installed(truth, importer):
        # A package brings in its own parts, as gradio does gradio_client.
        if normalise(top).startswith(f"{name}-") and not is_tool(name):
            return Doubt(f"{name} is {state} but not installed")
    path = install_instruction(truth, top, known_distribution(dotted))
    return Doubt(f"{top} is not installed; {path} names it") if path else None


def _uninstalled(truth: Truth, dotted: str, importer: str) -> Doubt | None:
    for name, state in _not_installed(truth, importer):
        if provides(name, dotted):
            return Doubt(f"{name} is {state} but not installed")
    return None


def _not_installed(truth: Truth, importer: str) -> Iterator[tuple[str, str]]:
    everywhere = all_declarations(truth)
    declared = [*declarations(truth, importer).dependencies, *everywhere.dependencies]
    present = installed_distributions(truth).keys() | {m.name for m in everywhere.manifests}
    yield from ((found.name, "declared") for found in declared if found.name not in present)
    # An extra is often named after the package that it adds.
    extras = (extra for found in declared if found.name not in present for extra in found.extras)
    yield from ((extra, "declared") for extra in extras if is_known(extra) and extra not in present)
    locked = locked_versions(truth, importer)
    yield from ((name, "locked") for name in locked if name not in present)


def _is_shared(truth: Truth, module: Module | None, owner: str) -> bool:
    """Whether the owner is a namespace package, which other distributions fill."""
    module = module_below(truth, module, owner.split(".")[1:])
    return bool(module and module.is_namespace)


def _outdated(truth: Truth, top: str, importer: str) -> Doubt | None:
    for found in providers(truth, top):
        for dependency in declarations(truth, importer).named(found.name):
            floor = floor_of(dependency.specifier)
            is_required = dependency.role == "runtime" and applies_here(truth, dependency)
            if is_required and not allows(f">={floor}", found.version):
                return Doubt(f"{found.name} {floor} is declared but {found.version} is installed")
    return None


def _is_for_users(dependency: Dependency) -> bool:
    # A setup.py often reads its extras from a folder of requirements files.
    is_extra = dependency.role == "extra" or "/extras/" in f"/{dependency.span.path}"
    is_feature = is_extra and not _DEVELOPMENT_EXTRA.fullmatch(dependency.group)
    return is_feature or dependency.role == "runtime"


def _is_imported(truth: Truth, dependency: Dependency) -> bool:
    """Whether the repository imports it by a name like its own, which is then its module's."""
    words = dependency.name.split("-")
    for name in {"_".join(words), "".join(words), "_".join(words[1:]), words[0]} - {""}:
        statement = re.compile(rf"(?m)^[ \t]*(?:import|from) {name}\b")
        is_its_own = not providers(truth, name)
        if is_its_own and any(statement.search(text) for _, text in truth.texts_mentioning(name)):
            return True
    return False
