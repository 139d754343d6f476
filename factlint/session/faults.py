"""Checks a session's change, and keeps its list of standing faults true."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from factlint.changes.change import Change
from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace
from factlint.model import Finding, Report
from factlint.session.coverups import covered_up, silenced
from factlint.session.state import Fault, Session, topic, version_of
from factlint.truth.file import PYTHON_SUFFIXES
from factlint.truth.roles import is_test
from factlint.truth.tree import name_of

# A refactor can strand many files. An edit looks again at the latest few, and a stop at all.
_MAX_REVISITED = 4


def review(
    workspace: Workspace,
    session: Session,
    now: Snapshot,
    agent: str,
    options: Options,
    whole: bool = False,
) -> Report:
    """Check what changed since the last event or, if `whole`, since the baseline."""
    change = unseen_change(workspace, session, now, whole)
    report = workspace.report_foreseen(change, options.environ) or check(workspace, change, options)
    changed = now.differences(change.since or now)
    settled = {*report.checked, *change.revisit, *change.faulty, *changed} - {*report.unfinished}
    findings = [*report.findings, *silenced(workspace, session, now, report)]
    hidden, unfinished = covered_up(workspace, session, now, findings, settled, options)
    _record(session, [*findings, *hidden], settled - unfinished, now, agent)
    session.unsettled = {*report.unfinished, *unfinished}
    session.seen = now
    return report


def unseen_change(
    workspace: Workspace, session: Session, now: Snapshot, whole: bool = False
) -> Change:
    """What `review` checks."""
    since = session.baseline if whole else session.seen
    faulty = _worth_revisiting(session, whole)
    revisit = session.unsettled | faulty if whole else session.unsettled
    change = session.change(workspace.repository, now, since, revisit)
    return replace(change, faulty=frozenset(faulty))


def _worth_revisiting(session: Session, whole: bool) -> set[str]:
    faults = session.faults.values()
    paths = list(dict.fromkeys(fault.finding.span.path for fault in faults))
    if whole:
        return {*paths, *(f.span.path for f in (*session.owed, *session.raised.values()))}
    return {*paths[-_MAX_REVISITED:], *(f.finding.span.path for f in faults if f.told != "yes")}


def _record(
    session: Session, findings: list[Finding], settled: set[str], now: Snapshot, agent: str
) -> None:
    current = dict(_keyed(findings))
    for key, fault in list(session.faults.items()):
        if key not in current and fault.finding.span.path in settled:
            del session.faults[key]
    for key, finding in current.items():
        if key in session.faults:
            session.faults[key].finding = finding
        else:
            can_wait = finding.stranded or _awaits_code(finding, now)
            version = version_of(now, finding.span.path)
            session.faults[key] = Fault(finding, agent, version, can_wait)
        if finding.severity == "error":
            session.raised.setdefault(topic(finding), finding)


def _keyed(findings: list[Finding]) -> Iterator[tuple[str, Finding]]:
    """A fault stays the same while its line only moves."""
    seen: Counter[str] = Counter()
    for finding in findings:
        key = "\0".join((topic(finding), "".join(finding.excerpt.split()), finding.covered_by))
        seen[key] += 1
        yield f"{key}\0{seen[key]}", finding


def _awaits_code(finding: Finding, now: Snapshot) -> bool:
    """Whether it is a test's claim on the project's own code, which may be written next."""
    path, sources = finding.span.path, {evidence.path for evidence in finding.evidence}
    if not is_test(path) or finding.covered_by or not sources or path in sources:
        return False
    code = {source for source in sources if source.endswith(PYTHON_SUFFIXES)}
    if finding.rule == "unknown-module" and not code:
        # A top-level name could as well be an invented package, unless the test is named for it.
        named_for_it = finding.claim.partition(".")[0] in name_of(path)
        return named_for_it or all(map(now.children, sources))
    if finding.rule == "unknown-attribute" and not code:
        # The receiver is not known: most often it comes from a fixture.
        return True
    return code == sources and all(map(now.entry, code))
