"""Migration rules: the built-in packs, a team's own, and directives in instruction files."""

from factlint.truth.packs.breaches import Breach, RuleIndex, breaches
from factlint.truth.packs.force import (
    Standing,
    broken_packs,
    rules_bearing_on,
    rules_in_force,
    standings,
    standings_as_written,
)
from factlint.truth.packs.mistakes import mistakes
from factlint.truth.packs.model import FAMILY, PYTHON, InForce, Pack, PackRule, release
from factlint.truth.packs.reading import built_in_packs, pack_files
from factlint.truth.packs.staleness import staleness
from factlint.truth.packs.wording import advice, replacement

__all__ = [
    "FAMILY",
    "PYTHON",
    "Breach",
    "InForce",
    "Pack",
    "PackRule",
    "RuleIndex",
    "Standing",
    "advice",
    "breaches",
    "broken_packs",
    "built_in_packs",
    "mistakes",
    "pack_files",
    "release",
    "replacement",
    "rules_bearing_on",
    "rules_in_force",
    "staleness",
    "standings",
    "standings_as_written",
]
