"""What installed distributions require, and so what a project's declarations bring in."""

from __future__ import annotations

from factlint.truth.dependencies.manifests import Declarations
from factlint.truth.dependencies.model import Dependency
from factlint.truth.python.locations.distributions import (
    installed_distributions,
    needs_of,
)
from factlint.truth.python.locations.modules import python_version
from factlint.truth.tree import fact
from factlint.truth.truth import Truth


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
        if name not in installed or name in own:
            continue
        for need in needs_of(truth, installed[name]):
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
