"""Ground truth: a tree, with the environment that it runs in and the run's settings."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from factlint.changes.repository import Repository
from factlint.changes.snapshot import Snapshot
from factlint.errors import OutOfReach, OutOfTime
from factlint.model import EnvironmentUsed
from factlint.settings import Settings
from factlint.truth.environment import Environment
from factlint.truth.file import File
from factlint.truth.tree import Cache, Tree, observed
from factlint.truth.words import WordIndex

T = TypeVar("T")


@dataclass
class Resources:
    """Long-lived helpers of one environment, such as a language server, made on first use."""

    _made: dict[Hashable, Any] = field(default_factory=dict)
    # In a forked copy, whatever has to be closed is a process that belongs to the original.
    are_borrowed: bool = False

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        if self.are_borrowed and hasattr(self._made[key], "close"):
            raise OutOfReach
        return cast(T, self._made[key])

    def trim(self) -> None:
        for resource in self._made.values():
            if hasattr(resource, "trim"):
                resource.trim()

    def close(self) -> None:
        while self._made:
            _, resource = self._made.popitem()
            if hasattr(resource, "close"):
                resource.close()


@dataclass(frozen=True)
class Focus:
    """What tells the parts of an edited file that matter from the rest."""

    before: File
    # Both in lower case: what the change withdrew anywhere, and the claims of faults that stand.
    withdrawn: frozenset[str]
    standing: frozenset[str]


@dataclass(frozen=True)
class Run:
    """What is the same for every tree of one check."""

    settings: Settings
    policy: Snapshot
    environ: Mapping[str, str]
    online: bool = False
    # On the `time.monotonic` clock.
    deadline: float | None = None
    # The trees that the change started from.
    parents: tuple[Snapshot, ...] = ()
    # By the edited tree and a file's path. The engine fills it in once it has selected the files.
    focus: dict[tuple[Snapshot, str], Focus] = field(default_factory=dict)


class Truth(Tree):
    def __init__(
        self,
        repository: Repository,
        snapshot: Snapshot,
        cache: Cache,
        words: WordIndex,
        environment: Environment | None,
        resources: Resources,
        run: Run,
    ) -> None:
        super().__init__(repository, snapshot, cache, words)
        self.environment = environment
        self.resources = resources
        self.run = run
        self._policy: Truth | None = self if snapshot is run.policy else None

    @property
    @observed
    def settings(self) -> Settings:
        return self.run.settings

    @property
    @observed
    def online(self) -> bool:
        """Whether the user allowed the network."""
        return self.run.online

    @observed
    def from_policy(self, ask: Callable[..., T], *arguments: Hashable) -> T:
        """Ask a fact of the tree that the settings came from.

        Both sides of a change are judged by the same rules, so rules are read this way.
        """
        if self._policy is None:
            self._policy = self.of(self.run.policy)
        return ask(self._policy, *arguments)

    def of(self, snapshot: Snapshot) -> Truth:
        """Another tree, in the same environment and run."""
        return Truth(
            self.repository,
            snapshot,
            self.cache,
            self._words,
            self.environment,
            self.resources,
            self.run,
        )

    @observed
    def existed_before(self, path: str) -> bool:
        """Whether a file or folder was there before the change. With `--all`, none was."""
        return any(parent.entry(path) or parent.children(path) for parent in self.run.parents)

    @observed
    def focus(self, path: str) -> Focus | None:
        """None where the whole file has to be looked at."""
        return self.run.focus.get((self.snapshot, path))

    @observed
    def whole(self) -> Hashable:
        """Makes a fact depend on every file: for answers that come from an outside analyser."""
        return self.snapshot.identity

    def seconds_left(self) -> float | None:
        """None if there is no deadline. Raises `OutOfTime` once it has passed."""
        if self.run.deadline is None:
            return None
        left = self.run.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left

    def environment_used(self) -> EnvironmentUsed | None:
        if not (found := self.environment):
            return None
        python = "{}.{}".format(*found.version)
        return EnvironmentUsed(self.display_path(found.prefix), python, found.found_by)

    def display_path(self, path: str) -> str:
        """An installed file's path, relative to the repository if it is reached from there."""
        shown = Path(path)
        if self.environment:
            real = Path(self.environment.prefix).resolve()
            if shown.is_relative_to(real):
                shown = self.environment.prefix / shown.relative_to(real)
        if shown.is_relative_to(self.root):
            shown = shown.relative_to(self.root)
        return shown.as_posix()
