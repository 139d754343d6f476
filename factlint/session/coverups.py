"""Errors that went away because they were hidden, and values that were made up to end one.

One test serves for all: undo the suspect edit in a copy of the tree, and see whether an error
that was raised earlier comes back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from factlint.changes.snapshot import Entry, Snapshot
from factlint.engine.check import Options, check
from factlint.engine.suppressions import Suppression, suppressions
from factlint.engine.workspace import Workspace
from factlint.errors import Unreadable
from factlint.model import Finding, Report
from factlint.session.disguises import Disguise, disguises, is_data, names_file
from factlint.session.state import Session, topic
from factlint.truth.file import File
from factlint.truth.words import words_of

_SUPPRESSED = "a suppression added in this session"


def silenced(
    workspace: Workspace, session: Session, now: Snapshot, report: Report
) -> Iterator[Finding]:
    """The errors under a suppression comment that the agent wrote."""
    known = {
        topic(f.finding) for f in session.faults.values() if f.finding.covered_by == _SUPPRESSED
    }
    for finding in (entry.finding for entry in report.suppressed):
        path = finding.span.path
        present = _comments(workspace.tree(now).file(path))
        earlier = _comments(workspace.tree(session.baseline).file(path))
        added = Counter((c.rules, c.reason) for c in present)
        added.subtract((c.rules, c.reason) for c in earlier)
        is_own = all(added[c.rules, c.reason] > 0 for c in present if c.covers(finding))
        if finding.severity == "error" and (is_own or topic(finding) in known):
            yield _marked(finding, _SUPPRESSED)


def covered_up(
    workspace: Workspace,
    session: Session,
    now: Snapshot,
    standing: list[Finding],
    settled: Collection[str],
    options: Options,
) -> tuple[list[Finding], set[str]]:
    """The errors in the settled files that a disguise hides, and the files that time cut off."""
    topics = set(map(topic, standing))
    tree, before = workspace.tree(now), workspace.tree(session.policy)
    undone: dict[str, Entry | None] = {}
    suspects: dict[str, Disguise] = {}
    gone = [f for key, f in session.raised.items() if key not in topics and f.span.path in settled]
    if not gone:
        return [], set()
    for disguise in disguises(gone, before, tree):
        suspects[topic(disguise.hides)] = disguise
        text = disguise.text_without
        undone[disguise.path] = (
            None if text is None else workspace.repository.holding(text.encode())
        )
    if not suspects:
        return [], set()
    report = _recheck(
        workspace, session, now, undone, {d.hides for d in suspects.values()}, options
    )
    hidden = [
        _marked(finding, suspects[topic(finding)].description)
        for finding in report.errors
        if topic(finding) in suspects
    ]
    return hidden, set(report.unfinished)


def unsourced(
    workspace: Workspace, session: Session, now: Snapshot, options: Options
) -> list[tuple[Finding, str]]:
    """The errors that ended when the agent wrote the missing data, each with the file it wrote."""
    standing = {topic(fault.finding) for fault in session.faults.values()}
    edited = now.differences(session.policy)
    moved = {session.policy.entry(path) for path in edited}
    written = [p for p in sorted(edited) if is_data(p) and now.entry(p) not in {None, *moved}]
    suspects = {
        key: (finding, path)
        for key, finding in session.raised.items()
        for path in written
        if key not in standing and _supplies(workspace, session, now, path, finding)
    }
    if not suspects:
        return []
    undone = {path: session.policy.entry(path) for _, path in suspects.values()}
    report = _recheck(workspace, session, now, undone, {f for f, _ in suspects.values()}, options)
    back = {topic(finding): finding for finding in report.errors}
    return [(back[key], path) for key, (_, path) in suspects.items() if key in back]


def _supplies(
    workspace: Workspace, session: Session, now: Snapshot, path: str, finding: Finding
) -> bool:
    if path == finding.span.path or "depend" in finding.rule:
        return False
    if not session.policy.entry(path):
        return names_file(finding, path)
    is_evidence = any(evidence.path == path for evidence in finding.evidence)
    spelled = (
        path in workspace.tree(now).mentioning(word.decode()) for word in words_of(finding.claim)
    )
    return is_evidence and any(spelled)


def _recheck(
    workspace: Workspace,
    session: Session,
    now: Snapshot,
    undone: Mapping[str, Entry | None],
    errors: set[Finding],
    options: Options,
) -> Report:
    variant = now.updated(undone)
    paths = {finding.span.path for finding in errors}
    return check(workspace, session.change(workspace.repository, variant, variant, paths), options)


def _marked(finding: Finding, cover: str) -> Finding:
    message = f"{finding.message}; {cover} does not clear this"
    return replace(finding, message=message, covered_by=cover)


def _comments(file: File | None) -> list[Suppression]:
    try:
        return file.derive(suppressions) if file else []
    except Unreadable:
        return []
