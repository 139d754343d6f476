"""Notices that a host has compacted its agent's context, and voids what went with it."""

from __future__ import annotations

import contextlib
import mmap
import os

from factlint.session.ledger import Ledger, WorkingSet
from factlint.working_set import plans, reads


def forget(ledger: Ledger) -> None:
    """A host may announce one compaction twice before the anchors are sent."""
    ledger.tally.compactions += not ledger.owes_anchors
    ledger.owes_anchors, ledger.is_briefed = True, False
    ledger.compacted_at = ledger.step
    ledger.finished = plans.finished(ledger)
    ledger.untold, ledger.supplied, ledger.denied = set(), set(), {}
    reads.void(ledger)


def shows_in_transcript(working_set: WorkingSet, path: str, mark: bytes) -> bool:
    """Whether the mark is in what the transcript has gained since it was last searched."""
    if not (mark and os.path.isfile(path)):
        return False
    with (
        contextlib.suppress(OSError, ValueError),
        open(path, "rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        start = max(working_set.searched.get(path, 0) - len(mark) + 1, 0)
        working_set.searched[path] = len(data)
        return data.find(mark, start) >= 0
    return False
