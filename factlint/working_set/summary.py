"""A session's record as data, and as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.formats.wording import counted
from factlint.model import Finding
from factlint.session.state import Session, topic
from factlint.truth.secrets import excerpt
from factlint.working_set import reads
from factlint.working_set.changes import changed_files
from factlint.working_set.debt import accounts

Document = dict[str, Any]
_VERSION = 1


def summary(workspace: Workspace, session: Session, now: Snapshot, options: Options) -> Document:
    standing = {topic(fault.finding): fault.finding for fault in session.faults.values()}

    def described(key: str, raised: Finding) -> Document:
        finding = standing.get(key, raised)
        state = "blocked" if key in session.abstentions else "open"
        place = {"path": finding.span.path, "line": finding.span.line}
        said = {"rule": finding.rule, "claim": finding.claim, "message": finding.message}
        return {**place, **said, "state": state if key in standing else "repaired"}

    kept = session.working_set
    return {
        "version": _VERSION,
        "session": kept.session,
        "host": kept.host,
        "task": task_of(session),
        "findings": [described(key, finding) for key, finding in session.raised.items()],
        "agents": [_agent(workspace, session, now, name, options) for name in sorted(kept.ledgers)],
    }


def task_of(session: Session) -> str:
    main = session.working_set.ledgers.get("")
    return excerpt(" ".join(main.prompts[0].split()), "prompt") if main and main.prompts else ""


def _agent(
    workspace: Workspace, session: Session, now: Snapshot, name: str, options: Options
) -> Document:
    ledger = session.working_set.ledgers[name]
    reads.age(ledger, now)
    tally = ledger.tally
    refetches = tally.repeats + tally.after_compaction
    return {
        "agent": name,
        **asdict(tally),
        "refetch_rate": round(refetches / tally.fetches, 3) if tally.fetches else 0.0,
        "changed": changed_files(session, now, name),
        "reads": [
            {key: getattr(read, key) for key in ("path", "first", "last", "version", "state")}
            for read in reads.standing(ledger.reads)
        ],
        "commands": [
            {"step": ran.step, "category": ran.category, "command": ran.text}
            for ran in ledger.commands
        ],
        "edits": sorted(
            map(asdict, accounts(workspace, ledger, now, options)), key=lambda edit: edit["step"]
        ),
    }


def as_text(document: Document) -> Iterator[str]:
    yield f"Session {document['session']} ({document['host']})"
    if document["task"]:
        yield f"Task: {document['task']}"
    states = Counter(finding["state"] for finding in document["findings"])
    counts = [f"{states[state]} {state}" for state in ("repaired", "open", "blocked")]
    yield f"Findings: {states.total()} raised, {', '.join(counts)}"
    for finding in document["findings"]:
        yield "  {state:9}{path}:{line} [{rule}] {message}".format(**finding)
    for agent in document["agents"]:
        yield ""
        yield f"Subagent {agent['agent']}" if agent["agent"] else "Main agent"
        yield from (f"  {line}" for line in _agent_lines(agent))


def _counts(names: Counter[str]) -> str:
    return ", ".join(f"{number} {name}" for name, number in names.most_common()) or "none"


def _agent_lines(agent: Document) -> Iterator[str]:
    kinds = Counter(command["category"] for command in agent["commands"])
    yield f"Commands: {_counts(kinds)}"
    yield (
        "Refetch rate: {refetch_rate:.0%} of {fetches} reads and searches ({repeats} repeated, "
        "{after_compaction} after a compaction); {denied} more denied"
    ).format(**agent)
    if agent["compactions"]:
        undone = counted(agent["regressions"], "finished step")
        yield f"Compactions: {agent['compactions']}, after which {undone} went backwards"
    yield f"Changed: {', '.join(agent['changed']) or 'nothing'}"
    states = Counter(read["state"] for read in agent["reads"])
    yield f"Reads: {_counts(states)}"
    held = (read for read in agent["reads"] if read["state"] != "void")
    yield from ("  {state:8}{path}:{first}-{last}".format(**read) for read in held)
    yield "Coherence debt:" if agent["edits"] else "Coherence debt: no edits"
    for edit in agent["edits"]:
        share = f"{len(edit['debt'])} of {counted(edit['relied_on'], 'fact')}"
        yield f"  call {edit['step']}, {edit['path']}: {share}"
        for debt in edit["debt"]:
            line = f":{debt['line']}" if debt["line"] else ""
            yield f"    {debt['source']:7}{debt['fact']} ({debt['path']}{line})"
        yield from (f"    not checked: {reason}" for reason in edit["unchecked"])
