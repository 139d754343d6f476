"""Answers each event of an agent session. Every host gets this one behaviour."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.model import Report, Unchecked
from factlint.roots import path_in_tree
from factlint.session import attribution, stop, wording
from factlint.session.coverups import unsourced
from factlint.session.events import Answer, Event
from factlint.session.faults import review
from factlint.session.state import Call, Fault, Session, version_of
from factlint.session.store import Store
from factlint.settings import OWN_FILE, SHARED_FILE, AgentSettings
from factlint.truth.paths import is_ignored
from factlint.truth.tree import name_of

# A check notices its deadline only between steps, and the reply must still be in time.
SHARE_FOR_CHECKING = 0.8
_WRITING_COMMAND = re.compile(r"(?<![2&])>|\s-\w*i\b|\b(?:tee|cp|mv|patch|apply|python3?)\b")


@dataclass(frozen=True)
class Caller:
    """The hook process that waits for the answer."""

    environ: Mapping[str, str]
    # On the `time.time` clock, which processes share.
    began: float
    # Is given the settings as soon as they are read, since they say how long to wait.
    expect: Callable[[AgentSettings], None] = lambda settings: None


class Gate:
    """The handling of one event."""

    def __init__(self, workspace: Workspace, store: Store, event: Event, caller: Caller) -> None:
        self.workspace = workspace
        self.store = store
        self.event = event
        self._caller = caller
        self._is_stop = event.moment in ("stop", "subagent stop")
        edited = (path_in_tree(str(workspace.root), path) for path in event.edited)
        self.named = [path for path in edited if path]
        is_tool = event.moment in ("before tool", "after tool")
        self.now = workspace.recent_tree(self.named) if is_tool else workspace.working_tree()
        known = store.session(event.session)
        self._is_new = known is None
        self.session = known or store.add(event.session, self._begin())

    def answer(self) -> Answer:
        event, calls = self.event, self.store.authors().calls
        calls.pop(event.session, None)
        if event.moment == "before tool":
            if event.edited or event.command:
                calls[event.session] = Call(time.time(), self.named)
            return Answer()
        if event.moment in ("start", "prompt"):
            attribution.adopt(self.session, self.now)
            self.session.writes_seen = self.store.authors().writes
            # Broken settings are reported when there is something to check.
            with contextlib.suppress(UsageError):
                self._caller.expect(self._settings)
            return Answer()
        self._keep_hidden_files()
        self._attribute()
        if self._is_stop:
            return self._at_stop()
        return self._after_tool() if event.moment in ("after tool", "restart") else Answer()

    def _begin(self) -> Session:
        """Without a start, the session answers for the files that its first event points to."""
        event, now = self.event, self.now
        is_late = event.moment not in ("start", "prompt", "before tool")
        session = Session(now, now, now, now, is_late, self.store.authors().writes)
        if is_late and (self._is_stop or self.store.was_damaged(event.session)):
            attribution.charge_from_head(session, list(now.overlay))
        return session

    def _attribute(self) -> None:
        event, session, now = self.event, self.session, self.now
        if session.joined_late:
            written = now.overlay if self._is_new and _WRITING_COMMAND.search(event.command) else ()
            mentioned = (path for path in written if name_of(path) in event.command)
            untouched = [
                path
                for path in (*self.named, *mentioned)
                if session.policy.entry(path) == now.entry(path) and path in now.overlay
            ]
            attribution.charge_from_head(session, untouched)
        attribution.adopt_what_git_brought(self.workspace.repository, session, now)
        authors = self.store.authors()
        attribution.adopt_other_agents_work(authors, event.session, session, now, self.named)

    def _keep_hidden_files(self) -> None:
        """A file with an error does not leave the change because the agent has git ignore it."""
        raised = {finding.span.path for finding in self.session.raised.values()}
        policy = self.workspace.tree(self.session.policy)
        if missing := [p for p in raised if not self.now.entry(p) and not is_ignored(policy, p)]:
            self.now = self.now.updated(self.workspace.repository.on_disk(missing))

    def _after_tool(self) -> Answer:
        event, session, now = self.event, self.session, self.now
        report = Report()
        if session.unsettled or now.differences(session.seen):
            report = review(self.workspace, session, now, event.agent, self.options())
        made = [fault for fault in session.faults.values() if self._was_made_by_this_edit(fault)]
        for fault in made:
            fault.agent, fault.told = event.agent, "no"
        blocks = bool(made) and self._settings.errors == "block"
        due = ("no",) if blocks else ("no", "in a block")
        news = [f for f in session.faults.values() if f.agent == event.agent and f.told in due]
        news.sort(key=lambda fault: fault.finding.span.path not in self.named)
        for fault in news:
            fault.told = "in a block" if blocks and fault.finding.severity == "error" else "yes"
        text = wording.after_tool(
            [fault.finding for fault in news if not fault.can_wait],
            [fault.finding for fault in news if fault.can_wait],
            self._new_gaps(report),
            is_edit=bool(event.edited),
        )
        return Answer(text, blocks, self._failures(report))

    def _was_made_by_this_edit(self, fault: Fault) -> bool:
        """A parallel call's hook may have seen the edit first."""
        path = fault.finding.span.path
        return (
            path in self.named
            and fault.version == version_of(self.now, path)
            and fault.finding.severity == "error"
            and not fault.can_wait
        )

    def _at_stop(self) -> Answer:
        workspace, session, now = self.workspace, self.session, self.now
        if not (session.faults or session.raised or now.differences(session.baseline)):
            session.seen = now
            return Answer()
        options = self.options()
        report = review(workspace, session, now, self.event.agent, options, whole=True)
        if self._is_new and self.event.is_retry:
            # Where no record can be kept, refusals would go on for ever.
            session.refusals = dict.fromkeys(session.raised, stop.MAX_REFUSALS)
        return stop.decide(session, self.event, report, unsourced(workspace, session, now, options))

    def _new_gaps(self, report: Report) -> list[Unchecked]:
        """A lasting gap is mentioned once; work that was cut off, every time."""
        gaps = []
        for entry in report.unchecked:
            if entry.path in report.unfinished:
                gaps.append(Unchecked(entry.path, f"{entry.reason}; it will be checked later"))
            elif (key := f"{entry.path}\0{entry.reason}") not in self.session.said:
                self.session.said.add(key)
                gaps.append(entry)
        return gaps

    def _failures(self, report: Report) -> str:
        names = {failure.partition(":")[0] for failure in report.failures} - self.session.said
        self.session.said |= names
        failed = ", ".join(sorted(names))
        return f"factlint: {failed} failed; `factlint check` has the details\n" if names else ""

    @cached_property
    def _settings(self) -> AgentSettings:
        """The agent's edits to the settings count only where the user's cannot be read."""
        try:
            return self.workspace.settings(self.session.policy).agent
        except UsageError:
            repaired = {name: self.now.entry(name) for name in (OWN_FILE, SHARED_FILE)}
            self.session.policy = self.session.policy.updated(repaired)
            return self.workspace.settings(self.session.policy).agent

    def options(self) -> Options:
        """With the deadline for this event."""
        seconds = self._settings.stop_deadline if self._is_stop else self._settings.deadline
        self._caller.expect(self._settings)
        left = seconds * SHARE_FOR_CHECKING - max(time.time() - self._caller.began, 0)
        return Options(environ=self._caller.environ, deadline=time.monotonic() + left)
