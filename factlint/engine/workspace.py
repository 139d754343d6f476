"""One working tree and all that is kept warm for it, for one command or a service's life."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType

from factlint.changes.change import Change
from factlint.changes.repository import Repository
from factlint.changes.snapshot import Snapshot
from factlint.errors import Unreadable, UsageError
from factlint.model import Report
from factlint.settings import OWN_FILE, SHARED_FILE, Settings, parse_settings
from factlint.storage import stamp
from factlint.truth.environment import Environment
from factlint.truth.tree import Cache, Tree, fact
from factlint.truth.truth import Resources, Run, Truth
from factlint.truth.words import WordIndex

# In characters of parsed text. Syntax trees and their facts take about 70 bytes for each.
_MAX_INSTALLED_WEIGHT = 2_300_000
_GROWTH_BETWEEN_SWEEPS = 600_000


@dataclass
class _Warm:
    """What is known of one environment, for as long as its packages stay the same."""

    stamp: object
    cache: Cache = field(default_factory=Cache)
    resources: Resources = field(default_factory=Resources)
    # The weight of the installed files after its first check.
    needed: int = 0


class Workspace:
    def __init__(self, folder: Path, is_one_off: bool = False) -> None:
        """A one-off may fork, since no later check will miss what the copy learns."""
        self.is_one_off = is_one_off
        self.repository = Repository(folder)
        self.root = self.repository.root
        self.words = WordIndex()
        self._warm: dict[Environment | None, _Warm] = {}
        self._cache = Cache()

    def __enter__(self) -> Workspace:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self.forget_environments()
        self.repository.git.close()

    @contextmanager
    def as_copy(self) -> Iterator[None]:
        """In a forked copy, which must leave the original's helper processes alone."""
        for warm in self._warm.values():
            warm.resources.are_borrowed = True
        with self.repository.git.apart():
            yield

    def working_tree(self) -> Snapshot:
        return self.repository.working_tree()

    def recent_tree(self, edited: Collection[str] = ()) -> Snapshot:
        """The working tree after a tool call. A resident workspace has it without asking git."""
        return self.working_tree()

    def expect_edit(self, path: str) -> None:
        """A hint, which a resident workspace acts on while it is idle."""

    def report_foreseen(self, change: Change, environ: Mapping[str, str]) -> Report | None:
        """The report on a change, if a resident workspace has made it ahead of the question."""
        return None

    def has_same_packages(self) -> bool:
        return all(_package_stamp(each) == warm.stamp for each, warm in self._warm.items())

    def tree(self, snapshot: Snapshot) -> Tree:
        """The files alone, with no environment."""
        return Tree(self.repository, snapshot, self._cache, self.words)

    def settings(self, snapshot: Snapshot) -> Settings:
        return _settings(self.tree(snapshot))

    def truth(self, snapshot: Snapshot, environment: Environment | None, run: Run) -> Truth:
        installed = _package_stamp(environment)
        if environment in self._warm and self._warm[environment].stamp != installed:
            self._warm.pop(environment).resources.close()
        warm = self._warm.setdefault(environment, _Warm(installed))
        return Truth(
            self.repository, snapshot, warm.cache, self.words, environment, warm.resources, run
        )

    def forget_environments(self) -> None:
        while self._warm:
            self._warm.popitem()[1].resources.close()

    def trim(self) -> bool:
        """Bound the memory that a long life takes. Call it between checks.

        Returns whether a whole cache was dropped, which leaves garbage to collect.
        """
        dropped = False
        for warm in self._warm.values():
            weight = warm.cache.installed_weight
            # What it takes to answer at all is kept, or every edit would start from nothing.
            warm.needed = warm.needed or min(weight, _MAX_INSTALLED_WEIGHT)
            if weight > max(_MAX_INSTALLED_WEIGHT, warm.needed * 1.5):
                warm.cache, warm.needed, dropped = Cache(), 0, True
            warm.resources.trim()
        for cache in (self._cache, *(warm.cache for warm in self._warm.values())):
            if cache.growth > _GROWTH_BETWEEN_SWEEPS:
                cache.sweep()
        return dropped


@fact
def _settings(tree: Tree) -> Settings:
    for name in (OWN_FILE, SHARED_FILE):
        if file := tree.file(name):
            try:
                return parse_settings(name, file.text)
            except Unreadable as error:
                if name == OWN_FILE:
                    raise UsageError(str(error)) from error
    return Settings()


def _package_stamp(environment: Environment | None) -> object:
    """Every install, upgrade and removal adds or removes a name in site-packages."""
    folders = environment.site_packages if environment else ()
    return stamp(folders)
