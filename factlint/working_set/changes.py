"""Follows the tree from one of an agent's events to the next."""

from __future__ import annotations

from collections.abc import Collection

from factlint.changes.snapshot import Listing, Snapshot
from factlint.session.ledger import Edit, Ledger
from factlint.session.state import Session
from factlint.working_set import reads

ANYTHING = "*"
_MAX_EDITS = 100
_MAX_FILES_IN_AN_EDIT = 20


def follow(session: Session, ledger: Ledger, now: Snapshot, command: str = "") -> Edit | None:
    """What changed is the agent's if `ledger.writing` allows. Returns that part."""
    before, ledger.seen = ledger.seen or session.baseline, now
    changed = now.differences(before)
    ledger.changed_at = ledger.step if changed else ledger.changed_at
    own = changed & ledger.writing
    if ANYTHING in ledger.writing:
        # What a checkout or another session brought is in the session's policy by now.
        own |= {path for path in changed if now.entry(path) != session.policy.entry(path)}
    ledger.changed |= own
    # An agent knows what it wrote in a file that it named, but not what a formatter did.
    known = {path for path in own if path in ledger.writing or path.split("/")[-1] in command}
    stale = reads.age(ledger, now, known)
    if ANYTHING not in ledger.writing:
        ledger.untold |= stale
    paths = sorted(own)[:_MAX_FILES_IN_AN_EDIT]
    return Edit(ledger.step + 1, _only(before, paths), _only(now, paths)) if own else None


def record(ledger: Ledger, edit: Edit) -> None:
    ledger.edits = [*ledger.edits[1 - _MAX_EDITS :], edit]


def changed_files(session: Session, now: Snapshot, agent: str) -> list[str]:
    """Each with what became of it. The main agent answers for its subagents' work too."""
    ledgers = session.working_set.ledgers
    paths = {path for name in ledgers if agent in ("", name) for path in ledgers[name].changed}
    if not agent:
        paths |= now.differences(session.policy)
    notes = {(True, True): "", (False, True): " (new)", (True, False): " (deleted)"}
    versions = ((path, session.start.entry(path), now.entry(path)) for path in sorted(paths))
    return [path + notes[bool(old), bool(new)] for path, old, new in versions if old != new]


def _only(snapshot: Snapshot, paths: Collection[str]) -> Snapshot:
    nothing = Listing(snapshot.listing.git, None)
    return Snapshot(nothing, {path: snapshot.entry(path) for path in paths})
