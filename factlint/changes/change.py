"""A change as a before and an after, for each of the ways to ask for one."""

from __future__ import annotations

from dataclasses import dataclass

from factlint.changes.git import Git
from factlint.changes.repository import Repository
from factlint.changes.snapshot import Snapshot
from factlint.errors import UsageError
from factlint.model import Finding


@dataclass(frozen=True)
class Change:
    after: Snapshot
    # A fault is new if none of these had it. A merge has several; `--all` has none.
    parents: tuple[Snapshot, ...] = ()
    # Look only at what was edited since this snapshot, and at `revisit`.
    since: Snapshot | None = None
    revisit: frozenset[str] = frozenset()
    # Where the settings and the team's rules come from, if not from `after`.
    policy: Snapshot | None = None
    # Faults that a parent has, and that the change answers for all the same.
    owed: tuple[Finding, ...] = ()
    # The claims of faults that were found before `since`, and that may still stand.
    standing: frozenset[str] = frozenset()
    # Files in which those claims are all that needs another look.
    faulty: frozenset[str] = frozenset()


def against_head(repository: Repository, after: Snapshot) -> Change:
    return Change(after, (repository.head(), *map(repository.commit, repository.merging())))


def against_range(repository: Repository, start: str, end: str) -> Change:
    """What one commit adds to another, whatever is checked out."""
    tip = repository.git.commit(end)
    if not tip:
        raise UsageError(f"{end} is not a commit in this repository")
    return against_base(repository, repository.commit(tip), start, tip)


def against_base(repository: Repository, after: Snapshot, base: str, tip: str = "HEAD") -> Change:
    """The change since the tip left the base."""
    git = repository.git
    base_commit = git.commit(base)
    others = repository.merging() if tip == "HEAD" else []
    fork = base_commit and git.ask("merge-base", base_commit, tip, *others)
    if fork:
        _require_content(git, fork, tip)
        return Change(after, (repository.commit(fork),))
    problem = f"{base} and {tip} share no commit" if base_commit else f"{base} is not a commit"
    if git.ask("rev-parse", "--is-shallow-repository") == "true":
        raise UsageError(
            f"{problem} in this shallow clone. Fetch the history with "
            "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
            "or set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
        )
    raise UsageError(f"{problem} in this repository. Check the name, or fetch it")


def _require_content(git: Git, base: str, tip: str) -> None:
    """A partial clone fetches on demand, which factlint may not. Old faults would look new."""
    comparison = ("diff", "--shortstat", "--no-textconv", base, tip)
    if any(git.common_dir.glob("objects/pack/*.promisor")) and git.ask(*comparison) is None:
        raise UsageError(
            f"this partial clone lacks the base's files. Fetch them: `git {' '.join(comparison)}`"
        )
