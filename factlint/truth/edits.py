"""What an edit takes away, so that the claims which relied on it can be checked again."""

from __future__ import annotations

import functools
import itertools
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from factlint.changes.patterns import matcher
from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.tree import folders_above, name_of
from factlint.truth.truth import Truth

K = TypeVar("K")


@dataclass(frozen=True)
class Edit:
    """One file's two versions. One is None if the file was added or deleted."""

    path: str
    before: File | None
    after: File | None
    # The whole tree after the change.
    tree: Truth

    @property
    def deleted(self) -> list[str]:
        """The file, if it was deleted, and each folder that went with it."""
        if self.after:
            return []
        return [self.path, *(f for f in folders_above(self.path) if not self.tree.kind(f))]

    def lost(self, offers: Callable[[File], Mapping[K, int]]) -> dict[K, int]:
        """What the file offered and no longer does, with the line that it stood on.

        `offers` uses nothing but the file. If either version cannot be read, nothing is lost.
        """
        try:
            before = self.before.derive(offers) if self.before else {}
            after = self.after.derive(offers) if self.after else {}
        except Unreadable:
            return {}
        return {offer: line for offer, line in before.items() if offer not in after}


@dataclass(frozen=True)
class Withdrawn:
    """A fact that may be gone. Files that spell `word` are checked again; if it is empty, all."""

    word: str
    # Where the fact stood before the edit.
    line: int | None = None
    # A regular expression that a file must also match, to spare files that only share the word.
    usage: str = ""


Stranding = Callable[[Edit], Iterable[Withdrawn]]


@dataclass(frozen=True)
class LineChanges:
    # Each line of the new version that stands directly above or below an edit, or is one.
    places: frozenset[int]
    # The lines that only one version has.
    texts: tuple[str, ...]


@functools.lru_cache(maxsize=4)
def line_changes(before: File, after: File) -> LineChanges:
    """A pair of neighbouring lines is new after an insertion, a change or a removal."""
    old, new = ["", *before.lines, ""], ["", *after.lines, ""]
    shorter = min(len(old), len(new))
    head = _alike(old, new, shorter) - 1
    tail = _alike(reversed(old), reversed(new), shorter - head)
    old, new = (lines[head : len(lines) - max(tail - 2, 0)] for lines in (old, new))
    fresh = Counter(itertools.pairwise(new)) - Counter(itertools.pairwise(old))
    pairs = enumerate(itertools.pairwise(new), head)
    surplus = Counter(new)
    surplus.subtract(old)
    return LineChanges(
        frozenset(line for first, pair in pairs if pair in fresh for line in (first, first + 1)),
        tuple(text for text, count in surplus.items() if count and text.strip()),
    )


def _alike(old: Iterable[str], new: Iterable[str], most: int) -> int:
    """How many lines are the same before the first that is not."""
    return next(itertools.compress(range(most), map(operator.ne, old, new)), most)


def removed_paths(edit: Edit) -> Iterator[Withdrawn]:
    """The name of a deleted file, and of each folder that went with it."""
    return (Withdrawn(name_of(path)) for path in edit.deleted)


@functools.cache
def removed_lines(*patterns: str) -> Stranding:
    """The words on the lines that an edit changed or removed, in files that match."""

    def withdrawn(edit: Edit) -> Iterator[Withdrawn]:
        if edit.before and matcher(patterns)(edit.path):
            kept = Counter(edit.after.lines if edit.after else ())
            for number, line in enumerate(edit.before.lines, 1):
                kept[line] -= 1
                if kept[line] < 0:
                    yield from (Withdrawn(word, number) for word in re.findall(r"\w+", line))

    return withdrawn


@functools.cache
def any_edit_of(*patterns: str) -> Stranding:
    """Every file of the validator is checked again after any edit to a file that matches."""
    return lambda edit: [Withdrawn("")] if matcher(patterns)(edit.path) else []
