"""Declared dependencies that nothing shows to exist."""

from __future__ import annotations

from collections.abc import Iterator

from factlint.api import Evidence, File, Finding, Truth, Unchecked, folder_of, nearest, validator
from factlint.api.dependencies import (
    MANIFEST_FILES,
    SCRIPT_MARK,
    Dependency,
    all_declarations,
    allows,
    applies_here,
    declarations,
    is_compiled,
    is_known,
    is_manifest,
    known_distribution,
    known_distributions,
    locked_versions,
    manifest,
)
from factlint.api.python import installed_distributions, providers, purpose_of, stdlib_lifetime

from .absence import not_installed
from .rules import UNKNOWN_DEPENDENCY

_CLOSE_ENOUGH = 0.7
_OWN_ENVIRONMENTS = ("tox.ini", "tox.toml", "hatch.toml")


@validator(UNKNOWN_DEPENDENCY, files=[*MANIFEST_FILES, "*.py"])
def unknown_dependencies(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    if not is_manifest(file.path) and SCRIPT_MARK not in file.text:
        return
    purpose = purpose_of(truth, file.path)
    if is_compiled(file):
        return
    declared = [found for found in manifest(file).dependencies if not found.origin]
    if purpose == "data":
        return
    for dependency in declared:
        versions = _versions_here(truth, dependency.name, file.path)
        if any(allows(dependency.specifier, version) for version in versions):
            continue
        if dependency.name in {found.name for found in all_declarations(truth).manifests}:
            continue
        if truth.online:
            yield from _ask_indexes(truth, dependency)
        elif purpose not in ("example", "test") and _is_expected_here(truth, dependency, declared):
            yield _not_here(truth, dependency, versions)


def _versions_here(truth: Truth, name: str, path: str) -> list[str]:
    installed = installed_distributions(truth).get(name)
    locked = locked_versions(truth, path).get(name)
    return [found.version for found in (installed, locked) if found]


def _is_expected_here(truth: Truth, dependency: Dependency, declared: list[Dependency]) -> bool:
    """Whether the environment or a lock ought to have it: they hold the rest of its group."""
    path = dependency.span.path
    present = installed_distributions(truth).keys() | locked_versions(truth, path).keys()
    if not truth.environment and not present:
        return False
    if dependency.role in ("build", "constraint") or not applies_here(truth, dependency):
        return False
    is_own = dependency.role == "runtime" and is_manifest(path)
    if not is_own and (dependency.name in present or is_known(dependency.name)):
        return False
    if not is_own and (path.endswith(_OWN_ENVIRONMENTS) or _is_documented(truth, dependency)):
        return False
    key = dependency.role, dependency.group
    others = {d.name for d in declared if (d.role, d.group) == key} - {dependency.name}
    if is_own:
        # A project further down may have an environment that was not found.
        folder = folder_of(path)
        prefix = truth.display_path(truth.environment.prefix) if truth.environment else ""
        if not folder or prefix.startswith(f"{folder}/"):
            return True
        return 2 * len(others & present) >= max(1, len(others))
    if not others:
        peers = declarations(truth, path).dependencies
        others = {d.name for d in peers if d.role == dependency.role} - {dependency.name}
    return 2 * len(others & present) >= len(others)


def _is_documented(truth: Truth, dependency: Dependency) -> bool:
    """An optional package that the project's other files speak of is no slip of one edit."""
    return sum(not path.endswith(".py") for path in truth.mentioning(dependency.name)) > 2


def _not_here(truth: Truth, dependency: Dependency, versions: list[str]) -> Finding:
    name, span = dependency.name, dependency.span
    if versions:
        claim = f"{name}{dependency.specifier}"
        message = f"{claim} is neither installed nor locked; the version here is {versions[0]}"
        return UNKNOWN_DEPENDENCY.at(span, claim, message, not_installed(truth, claim))
    message = f"{name} is neither installed nor locked{_hint(name)}"
    return UNKNOWN_DEPENDENCY.at(
        span, name, message, not_installed(truth, name), _meant(truth, name)
    )


def _ask_indexes(truth: Truth, dependency: Dependency) -> Iterator[Finding | Unchecked]:
    from packaging.version import Version

    from .index import NoAnswer, configured_indexes, released_versions, shown

    name, span = dependency.name, dependency.span
    released: list[str] = []
    silent = []
    indexes = configured_indexes(truth, span.path)
    for index in indexes:
        answer = released_versions(truth, index, name)
        if isinstance(answer, NoAnswer):
            silent.append(f"{name} was not looked up: {shown(index)} {answer}")
        elif answer:
            released += answer
        if any(allows(dependency.specifier, version) for version in released):
            return
    hosts = " or ".join(dict.fromkeys(map(shown, indexes)))
    if silent:
        yield Unchecked(span.path, silent[0])
    elif released:
        claim = f"{name}{dependency.specifier}"
        newest = sorted(set(released), key=Version, reverse=True)[:3]
        message = f"no release of {name} matches {dependency.specifier}"
        evidence = [Evidence(span.path, None, f"the newest on {hosts} is {newest[0]}")]
        yield UNKNOWN_DEPENDENCY.at(span, claim, message, evidence, newest, "error")
    else:
        message = f"there is no distribution named {name}{_hint(name)}"
        evidence = [Evidence(span.path, None, f"{name} is not on {hosts}")]
        yield UNKNOWN_DEPENDENCY.at(span, name, message, evidence, _meant(truth, name), "error")


def _meant(truth: Truth, name: str) -> list[str]:
    """The name may be a module's, whose distribution is called something else."""
    module = name.replace("-", "_")
    holders = [found.name for found in providers(truth, module)]
    holders += filter(None, map(known_distribution, (module, module.upper())))
    names = {*installed_distributions(truth), *known_distributions()}
    alike = () if is_known(name) else nearest(name, names, threshold=_CLOSE_ENOUGH)
    return [found for found in dict.fromkeys([*holders, *alike]) if found != name]


def _hint(name: str) -> str:
    return "; it is part of the standard library" if stdlib_lifetime(name) else ""
