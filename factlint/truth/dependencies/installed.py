"""What installed distributions require, and so what a project's declarations bring in."""

from __future__ import annotations

import re
from dataclasses import dataclass

from factlint.truth.dependencies.manifests import Declarations
from factlint.truth.dependencies.model import Dependency
from factlint.truth.python.distributions import Distribution, installed_distributions, normalise
from factlint.truth.python.modules import python_version
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

# A full parse of each of a large environment's thousands of lines would take a second.
_REQUIRES = re.compile(r"(?m)^Requires-Dist: *([\w.-]+) *(?:\[(.*?)\])?(.*)")
_EXTRA = re.compile(r"""extra *== *["']([^"']+)""")
_EGG_REQUIRES = re.compile(r"(?m)^[\w.-]+")


@dataclass(frozen=True)
class Need:
    name: str
    extras: frozenset[str] = frozenset()
    # The requiring distribution's extras that switch it on; none if it is always needed.
    under: frozenset[str] = frozenset()


@fact
def needs_of(truth: Truth, distribution: Distribution) -> tuple[Need, ...]:
    """On any platform and Python."""
    headers = truth.text(f"{distribution.folder}/METADATA").partition("\n\n")[0]
    found = [
        Need(normalise(name), _names(extras.split(",")), _names(_EXTRA.findall(marker)))
        for name, extras, marker in _REQUIRES.findall(headers)
    ]
    eggs = _EGG_REQUIRES.findall(truth.text(f"{distribution.folder}/requires.txt"))
    return (*found, *(Need(normalise(name)) for name in eggs))


def pulled_in(truth: Truth, declared: Declarations, wanted: str = "") -> set[str]:
    """The declared distributions and all that they require. It stops early at `wanted`."""
    installed = installed_distributions(truth)
    # The project's own metadata dates from its last install; its manifest is current.
    own = {manifest.name for manifest in declared.manifests}
    pending = [(need.name, need.extras) for need in declared.dependencies]
    names = {name for name, _ in pending}
    seen = set(pending)
    for name, extras in pending:
        if wanted in names:
            break
        for need in needs_of(truth, installed[name]) if name in installed.keys() - own else ():
            if (not need.under or need.under & extras) and (need.name, need.extras) not in seen:
                seen.add((need.name, need.extras))
                pending.append((need.name, need.extras))
                names.add(need.name)
    return names


@fact
def optional_partners(truth: Truth) -> frozenset[str]:
    """Distributions that installed ones can work with: real, though not installed."""
    installed = installed_distributions(truth)
    needed = {need.name for found in installed.values() for need in needs_of(truth, found)}
    return frozenset(needed - installed.keys())


def applies_here(truth: Truth, dependency: Dependency) -> bool:
    """False if its marker rules out this platform or the environment's Python, or may do."""
    if not dependency.marker:
        return True
    from packaging.markers import Marker

    python = "{}.{}".format(*python_version(truth))
    try:
        marker = Marker(dependency.marker)
        return bool(
            marker.evaluate({"python_version": python, "python_full_version": f"{python}.99"})
        )
    except (ValueError, KeyError):
        return False


def _names(names: list[str]) -> frozenset[str]:
    return frozenset(normalise(name.strip()) for name in names if name.strip())
