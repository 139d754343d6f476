"""The compact view of a ledger that an agent gets when a read of its own has gone stale."""

from __future__ import annotations

from factlint.changes.snapshot import Snapshot
from factlint.formats.agent import clipped
from factlint.formats.wording import as_lines, first_few
from factlint.session.state import Session
from factlint.working_set import reads
from factlint.working_set.changes import changed_files

_MAX_LISTED = 8


def news(session: Session, now: Snapshot, agent: str) -> str:
    """Empty if the agent has been told of each stale read, or has read the file again."""
    ledger = session.working_set.ledgers[agent]
    standing = reads.standing(ledger.reads) if ledger.untold else []
    stale = [read for read in standing if read.state == "stale"]
    if not any(read.path in ledger.untold for read in stale):
        return ""
    stale.sort(key=lambda read: read.path not in ledger.untold)
    current = (read for read in standing if read.state == "current")
    rows = {
        "Stale reads": first_few(map(reads.label, stale), _MAX_LISTED),
        "Current reads": first_few(map(reads.label, current), _MAX_LISTED),
        "Changed in this session": first_few(changed_files(session, now, agent), _MAX_LISTED),
        "Task": " ".join("".join(ledger.prompts[:1]).split()),
    }
    opening = (
        "factlint: files changed after you read them. Read them again before you rely on them."
    )
    return as_lines([opening, *(clipped(f"{name}: {row}") for name, row in rows.items() if row)])
