"""What the repository once had, for telling a stale name from one that never was."""

from factlint.truth.past import (
    Removal,
    before_change,
    definition_removals,
    first_removal,
    is_spelled_elsewhere,
    path_removal,
    predates_change,
    removed_paths_ending,
    rewritten_from,
    stood_around,
    while_it_stood,
)

__all__ = [
    "Removal",
    "before_change",
    "definition_removals",
    "first_removal",
    "is_spelled_elsewhere",
    "path_removal",
    "predates_change",
    "removed_paths_ending",
    "rewritten_from",
    "stood_around",
    "while_it_stood",
]
