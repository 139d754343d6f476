"""Tells a session's own edits from the user's, another agent's, and what git brought in."""

from __future__ import annotations

import time
from collections.abc import Collection

from factlint.changes.repository import Repository
from factlint.changes.snapshot import Entry, Snapshot
from factlint.errors import Unreadable
from factlint.session.state import Authors, Session, version_of

# A call that fails or is interrupted may never be heard of again.
_MAX_EDIT_SECONDS = 60
_MAX_COMMAND_SECONDS = 600
_MAX_REMEMBERED_WRITES = 1000
_MAX_REFLOG_ENTRIES = 500
_MAX_MERGES = 2


def charge_from_head(session: Session, paths: Collection[str]) -> None:
    """Take these files' uncommitted changes for the session's own."""
    committed = {path: session.start.listing.entries.get(path) for path in paths}
    session.start = session.start.updated(committed)
    session.baseline = session.baseline.updated(committed)
    session.policy = session.policy.updated(committed)
    session.seen = session.seen.updated(committed)


def adopt(session: Session, tree: Snapshot) -> None:
    """Take all that changed since the last event for someone else's work."""
    foreign = tree.differences(session.seen)
    if foreign:
        standing = [fault.finding for fault in session.faults.values()]
        # An error that left with a checkout or a stash is still the session's if it comes back.
        away = [
            finding
            for finding in session.owed
            if finding not in standing
            and finding.excerpt.encode() not in content(session.baseline, finding.span.path)
        ]
        session.owed = [finding for finding in standing + away if finding.severity == "error"]
        unchecked = {path: session.baseline.entry(path) for path in session.unsettled - foreign}
        session.baseline = tree.updated(unchecked)
        session.policy = session.policy.updated({path: tree.entry(path) for path in foreign})
        session.unsettled |= {finding.span.path for finding in standing + away}
    session.seen = tree
    # Snapshots of one commit are compared at the cost of their changes alone.
    session.start = session.start.rebased(tree.listing)
    session.baseline = session.baseline.rebased(tree.listing)
    session.policy = session.policy.rebased(tree.listing)


def content(snapshot: Snapshot, path: str) -> bytes:
    try:
        return snapshot.read(path)
    except Unreadable:
        return b""


def adopt_what_git_brought(repository: Repository, session: Session, now: Snapshot) -> None:
    """A checkout, pull, merge or rebase brings other people's code. A commit changes nothing."""
    if now is session.seen:
        return
    if merging := [commit for commit in repository.merging() if commit not in session.merged]:
        session.merged = (session.merged + merging)[-_MAX_MERGES:]
        adopt(session, now)
    elif now.listing.commit != session.seen.listing.commit:
        seen = session.seen
        # For each file that the agent may have written, what git had there before it did.
        upstream = {path: now.listing.entries.get(path) for path in now.overlay}
        upstream |= _before_own_commits(repository, seen.listing.commit)
        before = {
            path: seen.entry(path) if entry == seen.listing.entries.get(path) else entry
            for path, entry in upstream.items()
            if now.entry(path) != seen.entry(path)
        }
        adopt(session, now.updated(before))


def _before_own_commits(repository: Repository, since: str | None) -> dict[str, Entry | None]:
    """The earlier version of each file that was committed here after HEAD left a commit."""
    log = repository.git.ask("reflog", f"-{_MAX_REFLOG_ENTRIES}", "--format=%H %gs", "HEAD", "--")
    moves = [line.partition(" ") for line in (log or "").split("\n") if line]
    commits: list[str | None] = [*(commit for commit, _, _ in moves), None]
    earlier: dict[str, Entry | None] = {}
    for index in range(commits.index(since) if since in commits else 0):
        if moves[index][2].startswith(("commit:", "commit (amend)", "commit (initial)")):
            after, before = map(repository.commit, commits[index : index + 2])
            earlier |= {path: before.entry(path) for path in after.differences(before)}
    return earlier


def adopt_other_agents_work(
    authors: Authors, name: str, session: Session, now: Snapshot, named: Collection[str]
) -> None:
    """A write is another session's if that one has owned to it, or is in a call that explains it.

    `named` holds the files of this session's edit; it is empty after a shell call.
    """
    calls = [
        call
        for other, call in authors.calls.items()
        if other != name
        and time.time() - call.began < (_MAX_EDIT_SECONDS if call.paths else _MAX_COMMAND_SECONDS)
    ]

    def is_foreign(path: str) -> bool:
        version, number = authors.written.get(path, ("", 0))
        if number > session.writes_seen and version == version_of(now, path):
            return True
        return any(path in call.paths if call.paths else bool(named) for call in calls)

    changed = now.differences(session.seen)
    foreign = {path for path in changed if path not in named and is_foreign(path)}
    if foreign:
        adopt(session, session.seen.updated({path: now.entry(path) for path in foreign}))
    for path in changed - foreign:
        authors.writes += 1
        authors.written.pop(path, None)
        authors.written[path] = version_of(now, path), authors.writes
    for path in list(authors.written)[:-_MAX_REMEMBERED_WRITES]:
        del authors.written[path]
    session.writes_seen = authors.writes
