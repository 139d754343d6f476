"""Checks a write as soon as it lands, while the hook that will ask about it is still starting."""

from __future__ import annotations

import contextlib
import select
import time
from collections.abc import Mapping

from factlint.engine.check import Options, check
from factlint.errors import OutOfTime
from factlint.service.resident import Foreseen, ResidentWorkspace
from factlint.session.faults import unseen_change
from factlint.session.gate import SHARE_FOR_CHECKING
from factlint.session.store import Store
from factlint.settings import AgentSettings

_MAX_SECONDS = 5.0
# No event tells of a change to an ignored folder, or of an environment made elsewhere.
_GOOD_FOR_SECONDS = 1.0


def check_ahead(
    workspace: ResidentWorkspace, store: Store, environ: Mapping[str, str], agent: AgentSettings
) -> None:
    """Call it after file events. Nothing is recorded of the session, and nothing is said."""

    def give_way_to_later_writes(done: int, total: int) -> None:
        writes = workspace.watcher.descriptor
        if writes and select.select([writes], [], [], 0)[0]:
            raise OutOfTime

    # A hook that waits for a wrong guess must still be answered in time.
    seconds = min(agent.deadline, _MAX_SECONDS) * SHARE_FOR_CHECKING
    options = Options(
        environ=environ, deadline=time.monotonic() + seconds, progress=give_way_to_later_writes
    )
    # What fails here fails again for the hook, which says so.
    with contextlib.suppress(Exception):
        if (now := workspace.watcher.after_writes()) and (session := store.latest):
            change, events = unseen_change(workspace, session, now), workspace.watcher.event_count
            if not (report := check(workspace, change, options)).unfinished:
                good_until = time.monotonic() + _GOOD_FOR_SECONDS
                workspace.foreseen = Foreseen(report, change, environ, events, good_until)
