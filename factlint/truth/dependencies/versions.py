"""Which version of a distribution, and of Python, a project has."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass
from typing import Literal

from factlint.model import Evidence
from factlint.truth.dependencies.locks import locked_versions
from factlint.truth.dependencies.manifests import declarations
from factlint.truth.dependencies.model import Stated
from factlint.truth.python.locations.distributions import installed_distributions, normalise
from factlint.truth.truth import Truth

_CLASSIFIER = re.compile(r"Programming Language :: Python :: (\d+)\.(\d+)")
_FLOOR = re.compile(r"(?:>=?|~=|===?)\s*(\d[\w.!+]*?)(?:\.\*)?\s*(?:,|$)")


@dataclass(frozen=True)
class KnownVersion:
    # The exact version or, if it is only declared, the lowest allowed: "0" if there is no floor.
    version: str
    # All the versions that it may be, in PEP 440 form.
    specifier: str
    source: Literal["installed", "locked", "declared"]
    evidence: Evidence


def version_of(truth: Truth, distribution: str, path: str = "") -> KnownVersion | None:
    """The installed version, else the locked, else the declared, for the file at a path."""
    name = normalise(distribution)
    if installed := installed_distributions(truth).get(name):
        evidence = Evidence(installed.folder, None, f"{name} {installed.version} is installed")
        return KnownVersion(installed.version, f"=={installed.version}", "installed", evidence)
    if (pin := locked_versions(truth, path).get(name)) and pin.version:
        evidence = Evidence(pin.path, pin.line, f"{name} {pin.version} is locked")
        return KnownVersion(pin.version, f"=={pin.version}", "locked", evidence)
    declared = declarations(truth, path).named(name)
    if not declared:
        return None
    best = min(declared, key=lambda found: (not found.specifier, found.role != "runtime"))
    evidence = Evidence.at(best.span, f"{name}{best.specifier} is declared")
    return KnownVersion(floor_of(best.specifier), best.specifier, "declared", evidence)


def floor_of(specifier: str) -> str:
    """The version that a specifier starts from; "0" if it has no lower bound."""
    from packaging.version import InvalidVersion, Version

    with contextlib.suppress(InvalidVersion):
        return str(max(_FLOOR.findall(specifier), key=Version, default="0"))
    return "0"


def numbers_in(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)]


def allows(specifier: str, version: str) -> bool:
    """True also where either cannot be understood."""
    from packaging.specifiers import SpecifierSet
    from packaging.version import Version

    try:
        return SpecifierSet(specifier).contains(Version(version), prereleases=True)
    except ValueError:
        return True


def allows_python(specifier: str, minor: str) -> bool:
    """Whether any release of a Python such as `3.12` is allowed."""
    return any(allows(specifier, f"{minor}.{patch}") for patch in (99, *range(40)))


def declared_pythons(truth: Truth, path: str = "") -> dict[tuple[int, int], Stated]:
    """The Pythons that a project names: each classifier's, and the floor of `requires-python`."""
    declared = declarations(truth, path)
    named = {}
    if (required := declared.requires_python) and (floor := floor_of(required.text)) != "0":
        major, minor, *_ = [*numbers_in(floor), 0]
        named[major, minor] = required
    for classifier in declared.classifiers:
        if match := _CLASSIFIER.fullmatch(classifier.text):
            named.setdefault((int(match[1]), int(match[2])), classifier)
    return dict(sorted(named.items()))
