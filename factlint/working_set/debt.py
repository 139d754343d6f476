"""Each edit's coherence debt: the facts it relied on whose source the agent did not hold."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.facts.gather import Gatherer
from factlint.model import Fact
from factlint.session.attribution import content
from factlint.session.ledger import Edit, Ledger


@dataclass(frozen=True)
class Debt:
    fact: str
    path: str
    line: int | None
    source: Literal["unread", "stale"]


@dataclass(frozen=True)
class Account:
    """One file of one edit."""

    step: int
    path: str
    relied_on: int
    debt: tuple[Debt, ...]
    # Why some of its facts could not be looked for.
    unchecked: tuple[str, ...]


def accounts(
    workspace: Workspace, ledger: Ledger, now: Snapshot, options: Options
) -> Iterator[Account]:
    """The latest first. Each edit is read in the tree with the agent's later edits undone."""
    for edit in reversed(ledger.edits):
        paths = sorted({*edit.before.overlay, *edit.after.overlay})
        after = now.updated({path: edit.after.entry(path) for path in paths})
        now = now.updated({path: edit.before.entry(path) for path in paths})
        for path in paths:
            added = _added(workspace.tree(now).text(path), workspace.tree(after).text(path))
            gatherer = Gatherer(workspace, after, options)
            facts = gatherer.relied_on(path, added) if added else []
            debt = (_debt(ledger, edit, fact) for fact in facts)
            gaps = (entry.reason for entry in gatherer.runner.unchecked if entry.path == path)
            yield Account(edit.step, path, len(facts), tuple(filter(None, debt)), tuple(gaps))


def _added(before: str, after: str) -> set[int]:
    changes = difflib.SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    spans = (range(start + 1, end + 1) for kind, _, _, start, end in changes if kind != "equal")
    return {line for span in spans for line in span}


def _debt(ledger: Ledger, edit: Edit, fact: Fact) -> Debt | None:
    # That a file exists is not learned by reading it.
    if fact.kind == "path" or _wrote(ledger, edit, fact):
        return None
    held = [
        read
        for read in ledger.reads
        if read.path == fact.path and read.step < edit.step
        if read.is_whole or fact.line is None or read.first <= fact.line <= read.last
    ]
    if any(read.lapsed is None or read.lapsed > edit.step for read in held):
        return None
    return Debt(fact.name, fact.path, fact.line, "stale" if held else "unread")


def _wrote(ledger: Ledger, edit: Edit, fact: Fact) -> bool:
    """Whether the agent itself had written the fact's name in its source."""
    name = fact.name.rpartition(".")[2].encode()
    return any(
        earlier.step <= edit.step
        and name in content(earlier.after, fact.path)
        and name not in content(earlier.before, fact.path)
        for earlier in ledger.edits
    )
