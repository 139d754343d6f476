"""What is remembered of each agent's context. The store saves every field of these classes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from factlint.changes.snapshot import Snapshot

Category = Literal["inspect", "search", "test", "modify", "other"]
# `edited`: the agent changed the file itself. `stale`: anything else did. `void`: compacted away.
ReadState = Literal["current", "edited", "stale", "void"]


@dataclass
class Read:
    """Lines of one version of a file, which were seen to reach the agent."""

    step: int
    path: str
    first: int
    last: int
    is_whole: bool
    # It follows the agent's own edits.
    version: str
    state: ReadState = "current"
    # The first step at which it was stale or void.
    lapsed: int | None = None


@dataclass
class Ran:
    """A command, or a call of a tool that reads or searches."""

    step: int
    category: Category
    # Normalised, shortened, and with secrets masked.
    text: str
    # Digests of the whole normalised command and of its output.
    key: str
    output: str


@dataclass
class Edit:
    """The two snapshots hold only the files that one call changed."""

    step: int
    before: Snapshot
    after: Snapshot


@dataclass
class PlanStep:
    # The host's name for it, where a plan is updated a step at a time.
    key: str
    text: str
    status: str


@dataclass
class Tally:
    fetches: int = 0
    # Fetches of what the agent still held, and of what it held until a compaction.
    repeats: int = 0
    after_compaction: int = 0
    denied: int = 0
    compactions: int = 0
    regressions: int = 0


@dataclass
class Ledger:
    """One agent's or subagent's. A step is a finished tool call."""

    # The tree as of this agent's last event.
    seen: Snapshot | None = None
    step: int = 0
    # The last step up to which the tree may have changed, and the last before a compaction.
    changed_at: int = 0
    compacted_at: int = 0
    # A call has been announced and has not ended; and the paths that it may write, or `*`.
    in_call: bool = False
    writing: set[str] = field(default_factory=set)
    reads: list[Read] = field(default_factory=list)
    commands: list[Ran] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)
    # Files whose reads went stale, of which the agent has not been told.
    untold: set[str] = field(default_factory=set)
    # For each denied command, the step of the result that it was pointed to.
    denied: dict[str, int] = field(default_factory=dict)
    prompts: list[str] = field(default_factory=list)
    plan: list[PlanStep] = field(default_factory=list)
    # The steps that were finished when the context was compacted.
    finished: list[str] = field(default_factory=list)
    is_briefed: bool = False
    # The files whose facts the agent has been given.
    supplied: set[str] = field(default_factory=set)
    owes_anchors: bool = False
    tally: Tally = field(default_factory=Tally)


@dataclass
class WorkingSet:
    session: str = ""
    host: str = ""
    # The folder that the agent started in, relative to the root.
    folder: str = ""
    # By subagent; the main agent's name is empty.
    ledgers: dict[str, Ledger] = field(default_factory=dict)
    # How much of each of the host's transcripts has been searched for a compaction.
    searched: dict[str, int] = field(default_factory=dict)
