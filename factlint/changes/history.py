"""What the commits before a snapshot removed. A search is cut short after a fixed time.

Searches go from the newest commit back, so one that is cut short only knows of fewer removals.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator

from factlint.changes.git import Git

_SECONDS_PER_SEARCH = 1.5
_SEARCHES_KEPT = 256
# Diff drivers and signature checks are programs that the repository's configuration names.
_LOG = ("log", "--first-parent", "--no-ext-diff", "--no-textconv", "--no-show-signature")
_FORMAT = ("--format=%x01%H", "--no-color", "--no-renames", "--no-follow")
_DEFINITION = r"[ \t]*(?:(?:async )?def |class )({0})\b|({0})[ \t]*(?::[^=\n]*)?=(?!=)"


def definition_pattern(*names: str) -> str:
    """Matches the start of a Python line that defines one of the names, and captures it."""
    return _DEFINITION.format("|".join(map(re.escape, names)))


class History:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._searches: dict[tuple[str, ...], dict[str, str]] = {}
        self.deleted_paths = functools.lru_cache(maxsize=4)(self._deleted_paths)
        self.renames = functools.lru_cache(maxsize=64)(self._renames)
        self.text = functools.lru_cache(maxsize=64)(self._text)
        self.parent = functools.lru_cache(maxsize=64)(self._parent)

    def _deleted_paths(self, tip: str) -> dict[str, str]:
        """Each path that was ever deleted, and the last commit that did it."""
        deleted: dict[str, str] = {}
        for commit, body in self._search(tip, "--diff-filter=D", "--name-only", "-z"):
            for path in body.lstrip("\0\n").split("\0")[:-1]:
                deleted.setdefault(path, commit)
        return deleted

    def removed_definitions(self, tip: str, names: frozenset[str]) -> dict[str, tuple[str, str]]:
        """For each Python name, the last commit that took a definition of it away, and the file."""
        ordered = sorted(names)
        definition = re.compile(f"(?m)^-(?:{definition_pattern(*ordered)})")
        removed: dict[str, tuple[str, str]] = {}
        options = ("-p", "-U0", "--no-prefix", f"-G{'|'.join(ordered)}", "--", "*.py")
        for commit, body in self._search(tip, *options):
            for patch in body.split("\n--- ")[1:]:
                for found in definition.finditer(patch):
                    path = patch.partition("\n")[0].strip('\t"')
                    removed.setdefault(found[1] or found[2], (commit, path))
        return removed

    def first_wrote(self, tip: str, path: str, text: str) -> str | None:
        """The last commit that changed how often a file holds the text."""
        found = self._search(tip, "-1", "-s", f"-S{text}", "--", f":(literal){path}")
        return next((commit for commit, _ in found), None)

    def _renames(self, commit: str) -> dict[str, str]:
        options = ("-r", "-M", "--diff-filter=R", "--name-status", "-z", f"{commit}^", commit)
        output = self._git.until(_SECONDS_PER_SEARCH, "diff-tree", *options)
        fields = os.fsdecode(output).split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def _text(self, commit: str, path: str) -> str:
        """Empty if the commit has no such file."""
        data = None if "\n" in path else self._git.blob(f"{commit}:{path}")
        return (data or b"").decode(errors="replace")

    def _parent(self, commit: str) -> str | None:
        return self._git.commit(f"{commit}^")

    def _search(self, tip: str, *options: str) -> Iterator[tuple[str, str]]:
        """Each commit that `git log` shows, with its output. After a commit, only that is read."""
        if len(self._searches) > _SEARCHES_KEPT:
            self._searches.clear()
        by_tip = self._searches.setdefault(options, {})
        if tip not in by_tip:
            parent = self.parent(tip) if by_tip else None
            older = by_tip.get(parent or "")
            commits = tip if older is None else f"{parent}..{tip}"
            output = self._git.until(_SECONDS_PER_SEARCH, *_LOG, *_FORMAT, commits, *options)
            by_tip[tip] = os.fsdecode(output) + (older or "")
            for stale in list(by_tip)[:-3]:
                del by_tip[stale]
        for record in by_tip[tip].split("\x01")[1:]:
            if commit := re.match(r"[0-9a-f]{40,64}", record):
                yield commit[0], record[commit.end() :]
