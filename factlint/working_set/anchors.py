"""What a compaction must not lose, put together again word for word."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.facts.briefing import session_brief
from factlint.formats.agent import describe
from factlint.formats.wording import as_lines, size
from factlint.session.ledger import Ledger
from factlint.session.state import Session
from factlint.working_set import rules
from factlint.working_set.activity import Habits
from factlint.working_set.changes import changed_files
from factlint.working_set.sections import AGENT, CHECKED, PERSON, Section, fitted, nested

_SUBJECT_BUDGET = 2000
_OPENING = (
    "factlint: your context was compacted, so this restores what must hold. Each part says how "
    "it earned trust. Your earlier reads are gone: read a file again before you edit it.\n"
)


def anchors(
    workspace: Workspace,
    session: Session,
    now: Snapshot,
    agent: str,
    habits: Habits,
    options: Options,
    budget: int,
) -> str:
    settings = workspace.settings(session.policy).working_set
    ledgers = session.working_set.ledgers
    ledger = ledgers.get(agent, Ledger())
    words = ["factlint", "session", session.working_set.session, "--anchors"]
    everything = f"run `{shlex.join([*words, agent] if agent else words)}`"
    faults = [f for f in session.faults.values() if agent in ("", f.agent) or not f.agent]
    findings = describe((fault.finding for fault in faults), budget)
    plan = "\n".join(f"- [{step.status}] {step.text}" for step in ledger.plan)
    changed = as_lines(changed_files(session, now, agent))
    pins = rules.pinned(workspace, now, settings.pinned, options)
    forbidden = as_lines(f"- `{rule.command}`: {rule.reason}" for rule in settings.forbid)
    touched = {*ledger.changed, *(read.path for read in ledger.reads)}
    sections = [
        *_task(ledgers.get("", Ledger()).prompts, everything),
        Section("Your own task", AGENT, "\n\n".join(ledger.prompts if agent else ()), everything),
        Section("Open findings", CHECKED, findings, everything),
        Section("Files changed in this session", CHECKED, changed, everything),
        Section("Latest plan", AGENT, plan, everything),
        Section("Pinned facts", PERSON, pins, everything),
        Section("Forbidden commands", PERSON, forbidden, everything),
        *rules.instructions(workspace, session, now, touched, habits, options),
        *rules.pinned_subjects(workspace, now, settings.pinned, options, _SUBJECT_BUDGET),
    ]
    if settings.facts:
        brief = session_brief(workspace, now, budget, options)
        sections.append(Section("Brief", CHECKED, nested(brief), everything))
    return _OPENING + fitted(sections, budget - size(_OPENING), everything)


def _task(prompts: list[str], source: str) -> Iterator[Section]:
    """The first and the last prompt each get a share of the budget."""
    first, between, last = prompts[:1], prompts[1:-1], prompts[1:][-1:]
    yield Section("The user's task", PERSON, "".join(first), source)
    yield Section("The user's later messages", PERSON, "\n\n".join(between), source)
    title = "The user's latest message, which overrides earlier ones where they differ"
    yield Section(title, PERSON, "".join(last), source)
