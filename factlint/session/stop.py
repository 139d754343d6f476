"""Decides whether an agent may stop, and what the user is told when it does."""

from __future__ import annotations

import re

from factlint.model import Finding, Report
from factlint.session import wording
from factlint.session.events import Answer, Event
from factlint.session.state import Session, topic
from factlint.truth.secrets import masked

MAX_REFUSALS = 2
_BLOCKED_LINE = re.compile(r"(?m)^[ \t>*_`#-]*(BLOCKED[*_`]*:.*)$")


def decide(
    session: Session, event: Event, report: Report, unsourced: list[tuple[Finding, str]]
) -> Answer:
    errors = [
        fault.finding
        for fault in session.faults.values()
        if fault.finding.severity == "error"
        # Another subagent may be halfway through its work, and meets the gate itself.
        and (not event.agent or fault.agent in ("", event.agent))
    ]
    for line in _BLOCKED_LINE.findall(event.text):
        session.abstentions |= {topic(error): masked(line) for error in _named_by(line, errors)}
    unexcused = [error for error in errors if topic(error) not in session.abstentions]
    topics = set(map(topic, unexcused))
    if any(session.refusals.get(key, 0) < MAX_REFUSALS for key in topics):
        session.refusals |= {key: session.refusals.get(key, 0) + 1 for key in topics}
        for fault in session.faults.values():
            if fault.agent == event.agent and topic(fault.finding) in topics:
                fault.told = "yes"
        return Answer(wording.refusal(unexcused, session.joined_late), blocks=True)
    excuses = [session.abstentions[topic(e)] for e in errors if topic(e) in session.abstentions]
    fresh = [(f, path) for f, path in unsourced if f"unsourced {topic(f)}" not in session.said]
    if not event.agent:
        session.said |= {f"unsourced {topic(finding)}" for finding, _ in fresh}
    gaps = [
        entry for entry in report.unchecked if entry.path in report.unfinished or not entry.path
    ]
    return Answer(notice=wording.closing(errors, list(dict.fromkeys(excuses)), fresh, gaps))


def _named_by(line: str, errors: list[Finding]) -> list[Finding]:
    """By claim or by place. A file's name alone names the errors in it."""

    def says(text: str) -> bool:
        return bool(text and re.search(rf"(?<!\w){re.escape(text)}(?!\w)", line))

    exact = [e for e in errors if says(e.claim) or says(f"{e.span.path}:{e.span.line}")]
    return exact or [error for error in errors if says(error.span.path)]
