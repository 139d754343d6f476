"""Keeps an agent's reads true as the files change."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from factlint.changes.snapshot import Snapshot
from factlint.errors import Unreadable
from factlint.roots import path_in_tree
from factlint.session.ledger import Ledger, Read, ReadState
from factlint.session.state import version_of
from factlint.truth.tree import Tree
from factlint.working_set.activity import Window

_MAX_READS = 400
# What `nl` and `cat -n` put before a line, and `nl` in place of an empty one.
_LINE_NUMBER = re.compile(r"(?m)^(?: *\d+(?:\t|$)| {7}$)")


def as_read(tree: Tree, window: Window, step: int, output: str | None = None) -> Read | None:
    """None unless the window is on a file of the tree, and the output holds its present lines.

    A host does not say in which folder a command ran, whether it failed, or what was cut off.
    """
    path = path_in_tree(str(tree.root), window.path)
    try:
        lines = file.lines if path and (file := tree.file(path)) else None
    except Unreadable:
        return None
    if lines is None:
        return None
    count = len(lines) - (not lines[-1])
    shown = window.lines(count)
    if not shown:
        return None
    if output is not None:
        output = output.replace("\r\n", "\n").replace("\ufeff", "")
        output = _LINE_NUMBER.sub("", output) if window.is_numbered else output
        if "\n".join(lines[shown[0] - 1 : shown[-1]]).strip() not in output:
            return None
    return Read(
        step, path, shown[0], shown[-1], len(shown) == count, version_of(tree.snapshot, path)
    )


def record(ledger: Ledger, read: Read) -> None:
    if not covering(ledger, read):
        ledger.reads = [*ledger.reads[1 - _MAX_READS :], read]


def covering(ledger: Ledger, wanted: Read, state: ReadState = "current") -> list[Read]:
    """The reads of the same version that, together, hold these lines; none if some are missing."""
    same = (wanted.path, wanted.version, state)
    held = [read for read in ledger.reads if (read.path, read.version, read.state) == same]
    found, line = [], wanted.first
    for read in sorted(held, key=lambda read: (read.first, -read.last)):
        if read.first <= line <= min(read.last, wanted.last):
            found.append(read)
            line = read.last + 1
    return found if line > wanted.last else []


def age(ledger: Ledger, now: Snapshot, edited: Collection[str] = ()) -> set[str]:
    """No read of another version stays current. Returns the files whose reads went stale."""
    stale = set()
    for read in ledger.reads:
        if read.lapsed is None and read.version != (version := version_of(now, read.path)):
            if read.path in edited:
                read.state, read.version = "edited", version
            else:
                read.state, read.lapsed = "stale", ledger.step + 1
                stale.add(read.path)
    return stale


def void(ledger: Ledger) -> None:
    for read in ledger.reads:
        # Only an unchanged version can be fetched again for nothing.
        read.version = read.version if read.state == "current" else ""
        read.state = "void"
        read.lapsed = ledger.step + 1 if read.lapsed is None else read.lapsed


def standing(reads: Iterable[Read]) -> list[Read]:
    """Those that no later read has taken the place of, the latest first."""
    kept: dict[str, list[Read]] = {}
    for read in sorted(reads, key=lambda read: -read.step):
        later = kept.setdefault(read.path, [])
        if not any(r.is_whole or (r.first <= read.first and read.last <= r.last) for r in later):
            later.append(read)
    return [read for group in kept.values() for read in group]


def label(read: Read) -> str:
    return read.path if read.is_whole else f"{read.path}:{read.first}-{read.last}"
