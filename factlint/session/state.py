"""What is remembered of a session. The store saves every field of these classes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from factlint.changes.change import Change
from factlint.changes.repository import Repository
from factlint.changes.snapshot import Snapshot
from factlint.model import Finding
from factlint.session.ledger import WorkingSet


@dataclass
class Fault:
    """A finding that the session introduced and that still stands."""

    finding: Finding
    # The agent or subagent that answers for it.
    agent: str
    # The version of its file in which it first appeared.
    version: str
    # It is ordinary work in progress, which blocks only at a stop.
    can_wait: bool
    # A script can swallow a block, so an error that was told in one is told again as context.
    told: Literal["no", "in a block", "yes"] = "no"


@dataclass
class Session:
    # The working tree when the session began.
    start: Snapshot
    # The tree after the last change that was not this session's.
    baseline: Snapshot
    # The tree without the session's own edits. Settings and rules are read from it.
    policy: Snapshot
    # The tree as of the last event.
    seen: Snapshot
    # The session was first seen in mid-turn, so its start is a guess.
    joined_late: bool = False
    # The count of all sessions' writes to this working tree, as of `seen`.
    writes_seen: int = 0
    # The commits that were merged in. Their faults are other people's.
    merged: list[str] = field(default_factory=list)
    # The session's errors that a later baseline has taken in.
    owed: list[Finding] = field(default_factory=list)
    faults: dict[str, Fault] = field(default_factory=dict)
    # Every error that was raised, by `topic`, whether or not it still stands.
    raised: dict[str, Finding] = field(default_factory=dict)
    refusals: dict[str, int] = field(default_factory=dict)
    # The topics that the agent gave up on, each with its BLOCKED line.
    abstentions: dict[str, str] = field(default_factory=dict)
    # Files to look at again: the deadline cut them off, or someone else's change reached them.
    unsettled: set[str] = field(default_factory=set)
    # What is said only once.
    said: set[str] = field(default_factory=set)
    # Other working trees that the session has edited.
    elsewhere: list[str] = field(default_factory=list)
    working_set: WorkingSet = field(default_factory=WorkingSet)

    def change(
        self, repository: Repository, after: Snapshot, since: Snapshot, revisit: set[str]
    ) -> Change:
        """The session's change, as far as it shows in what was edited since a snapshot."""
        earlier = {tree.identity: tree for tree in (self.baseline, self.start)}
        merged = map(repository.commit, self.merged)
        parents = (*earlier.values(), *merged)
        standing = frozenset(fault.finding.claim for fault in self.faults.values())
        owed = tuple(self.owed)
        return Change(after, parents, since, frozenset(revisit), self.policy, owed, standing)


@dataclass
class Call:
    """A tool call that has begun and not ended."""

    began: float
    # Empty for a shell call, which may write anything.
    paths: list[str]


@dataclass
class Authors:
    """Who wrote what in a working tree that several sessions share."""

    writes: int = 0
    # For each path, the last version that a session took for its own, and that write's number.
    written: dict[str, tuple[str, int]] = field(default_factory=dict)
    calls: dict[str, Call] = field(default_factory=dict)


def topic(finding: Finding) -> str:
    """What a finding is about, wherever in its file it stands."""
    return "\0".join((finding.span.path, finding.rule, finding.claim))


def version_of(snapshot: Snapshot, path: str) -> str:
    entry = snapshot.entry(path)
    return entry.version if entry else ""
