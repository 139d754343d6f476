"""Migration rules: the built-in packs, a team's own, and directives in instruction files."""

from factlint.truth.packs.breaches import breaches
from factlint.truth.packs.force import (
    broken_packs,
    rules_in_force,
    standings_as_written,
)
from factlint.truth.packs.mistakes import mistakes
from factlint.truth.packs.model import FAMILY, PYTHON, release
from factlint.truth.packs.reading import built_in_packs, pack_files
from factlint.truth.packs.staleness import staleness
from factlint.truth.packs.wording import advice, replacement

__all__ = [
    "FAMILY",
    "PYTHON",
    "advice",
    "breaches",
    "broken_packs",
    "built_in_packs",
    "mistakes",
    "pack_files",
    "release",
    "replacement",
    "rules_in_force",
    "staleness",
    "standings_as_written",
]
