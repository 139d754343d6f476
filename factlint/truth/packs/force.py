"""Which rules apply to a project, how gravely, and why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.errors import UsageError
from factlint.model import Evidence, Severity, selects
from factlint.nearest import did_you_mean
from factlint.truth.dependencies.manifests import declarations
from factlint.truth.dependencies.requirements import SCRIPT_MARK
from factlint.truth.dependencies.versions import version_of
from factlint.truth.file import File
from factlint.truth.instructions import instruction_files
from factlint.truth.packs.breaches import RuleIndex, covers
from factlint.truth.packs.directives import directive_pack
from factlint.truth.packs.model import PYTHON, InForce, Pack, PackRule, Status, release
from factlint.truth.packs.pythons import supported_pythons
from factlint.truth.packs.reading import built_in_packs, pack_files, read_pack
from factlint.truth.python.locations.distributions import installed_distributions
from factlint.truth.tree import fact, folder_of, join
from factlint.truth.truth import Truth


@dataclass(frozen=True)
class Version:
    """The version of a pack's package that the project has to work with."""

    number: str
    evidence: Evidence


@dataclass(frozen=True)
class Standing:
    """One pack in one project."""

    pack: Pack
    version: Version | None
    in_force: tuple[InForce, ...]
    # The name of each rule that gave way, and of the one that it gave way to.
    superseded: tuple[tuple[str, str], ...]


def standings(truth: Truth, path: str = "") -> tuple[Standing, ...]:
    """Every pack, on or off, for the file at a path. The team's come first, and so speak first."""
    return _standings(truth, *_circumstances(truth, _scope(truth, path), True))


def standings_as_written(truth: Truth, path: str) -> tuple[Standing, ...]:
    """By this tree's own packs, even if a change is being judged by another's."""
    return _standings(truth, *_circumstances(truth, _scope(truth, path), False))


def rules_in_force(truth: Truth, path: str = "") -> RuleIndex:
    return _index(truth, *_circumstances(truth, _scope(truth, path), True))


def rules_bearing_on(truth: Truth, file: File) -> list[InForce]:
    """The rules that cover a file: the team's, and those of the libraries that it imports."""
    return [
        each
        for each in rules_in_force(truth, file.path).rules
        if covers(each, file.path) and (each.rule.origin or _touches(file, each))
    ]


@fact
def team_packs(truth: Truth) -> tuple[Pack, ...]:
    """Packs, then directives from the innermost instruction file outwards."""
    packs = [file.derive(read_pack) for file in pack_files(truth)]
    packs += map(directive_pack, reversed(instruction_files(truth)))
    return tuple(filter(None, packs))


def _version_for(truth: Truth, package: str, path: str) -> Version | None:
    """For Python, the newest that the project names or runs on."""
    if package != PYTHON:
        known = version_of(truth, package, path)
        return Version(known.version, known.evidence) if known else None
    pythons = supported_pythons(truth, path)
    return Version(".".join(map(str, max(pythons))), pythons[max(pythons)]) if pythons else None


def status_at(pack: Pack, rule: PackRule, version: str) -> Status | None:
    """What a rule says at one version of its package; None if nothing."""
    reached = release(version)
    if reached < release(pack.since) or (rule.until and reached >= release(rule.until)):
        return None
    if not rule.since:
        return "forbidden"
    return next((status for status, since in rule.since.items() if reached >= release(since)), None)


def _scope(truth: Truth, path: str) -> str:
    """Files of one folder share their versions, but for scripts that declare their own."""
    file = truth.file(path) if path.endswith(".py") else None
    return path if file and SCRIPT_MARK in file.text else join(folder_of(path), "_")


_Packs = tuple[tuple[Pack, Version | None], ...]


@fact
def _circumstances(truth: Truth, path: str, by_policy: bool) -> tuple[_Packs, frozenset[str]]:
    """Each pack with its package's version, and the backports that the project has."""
    packs = (
        *(truth.from_policy(team_packs) if by_policy else team_packs(truth)),
        *built_in_packs(),
    )
    versions = {
        name: _version_for(truth, name, path) for name in {p.package for p in packs} if name
    }
    wanted = {name for pack in packs for rule in pack.rules for name in rule.backports}
    needed = (d for d in declarations(truth, path).dependencies if d.role != "build")
    backports = wanted & {dependency.name for dependency in needed}
    # What happens to be installed under an older Python says nothing about the newer one.
    python = versions.get(PYTHON)
    if python and truth.environment and release(python.number) == truth.environment.version:
        backports |= wanted & installed_distributions(truth).keys()
    return tuple((pack, versions.get(pack.package)) for pack in packs), frozenset(backports)


@fact
def _standings(truth: Truth, packs: _Packs, backports: frozenset[str]) -> tuple[Standing, ...]:
    _check_migrations(truth, [pack.name for pack, _ in packs])
    live = {pack: list(_live(truth, pack, version, backports)) for pack, version in packs}
    newer = [each.rule for rules in live.values() for each in rules if each.rule.supersedes]
    found = []
    for pack, version in packs:
        superseded = {
            each.rule.name: rule.name
            for rule in newer
            for each in live[pack]
            if rule is not each.rule
            and any(selects(old, each.rule.name) for old in rule.supersedes)
        }
        kept = tuple(each for each in live[pack] if each.rule.name not in superseded)
        found.append(Standing(pack, version, kept, tuple(superseded.items())))
    return tuple(found)


@fact
def _index(truth: Truth, packs: _Packs, backports: frozenset[str]) -> RuleIndex:
    return RuleIndex(
        e for standing in _standings(truth, packs, backports) for e in standing.in_force
    )


def _live(
    truth: Truth, pack: Pack, version: Version | None, backports: frozenset[str]
) -> Iterator[InForce]:
    is_named = pack.name in truth.settings.migrations
    if pack.package and not version:
        return
    for rule in pack.rules:
        status = status_at(pack, rule, version.number if version else "")
        if status and (is_named or status != "review") and backports.isdisjoint(rule.backports):
            is_mild = status == "review" or (status == "deprecated" and not is_named)
            severity: Severity = rule.severity or ("warning" if is_mild else "error")
            yield InForce(pack, rule, status, severity, version.evidence if version else None)


def _check_migrations(truth: Truth, known: list[str]) -> None:
    """A pack with mistakes has no name to go by, and is reported as that."""
    for name in truth.settings.migrations:
        if name not in known and not truth.from_policy(broken_packs):
            hint = did_you_mean(name, known, f"the packs are {', '.join(known)}")
            raise UsageError(f"the setting migrations names no pack: {name}; {hint}")


@fact
def broken_packs(truth: Truth) -> tuple[str, ...]:
    return tuple(file.path for file in pack_files(truth) if not file.derive(read_pack))


def _touches(file: File, each: InForce) -> bool:
    subject = each.rule.subject
    tops = {name.partition(".")[0] for name in subject.of or subject.names}
    return not tops.isdisjoint(file.derive(_imported_packages))


def _imported_packages(file: File) -> set[str]:
    return set(re.findall(r"(?m)^[ \t]*(?:from|import) +(\w+)", file.text))
