"""Keeps the working tree's snapshot current from file events, without scanning it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator

from factlint.changes.events import FolderEvents
from factlint.changes.repository import NEVER_SOURCE, Repository
from factlint.changes.snapshot import Snapshot
from factlint.errors import ToolFailure
from factlint.storage import stamp

# These make a folder another repository or an environment, which a snapshot does not enter.
_BOUNDARIES = {".git", "pyvenv.cfg", "conda-meta"}


class _Doubt(Exception):
    """The events do not settle what the tree holds."""


class Watcher:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._events = FolderEvents()
        self._snapshot: Snapshot | None = None
        self._git_files: list[str] = []
        self._git_stamp: object = None
        self._closed_off: set[str] = set()

    def close(self) -> None:
        self._events.close()

    @property
    def working(self) -> bool:
        return self._events.working

    def current(self, edited: Iterable[str] = ()) -> Snapshot:
        """The kernel queues an event before the write returns, so none can be on its way.

        `edited` is read in any case, since a write to a network share raises no event.
        """
        if self._snapshot and self._events.working and self._git_stamp == stamp(self._git_files):
            with contextlib.suppress(_Doubt, OSError, ToolFailure):
                paths = self._changed_paths(self._snapshot, edited)
                self._snapshot = self._snapshot.updated(self._repository.on_disk(paths))
                return self._snapshot
        return self.rescan()

    @property
    def descriptor(self) -> int | None:
        return self._events.descriptor

    @property
    def event_count(self) -> int:
        return self._events.count

    def after_writes(self) -> Snapshot | None:
        """The tree with the files that have just been written, if any differs.

        It is a guess at what `current` will give, which still reads every event.
        """
        known, last = self._snapshot, {event.path: event for event in self._events.peek()}
        if not known or self.descriptor is None:
            return None
        with contextlib.suppress(_Doubt, OSError, ToolFailure):
            written = [
                path
                for path, event in last.items()
                if event.kind == "file written" and event.folder not in self._closed_off
                if known.entry(path) or (path.endswith(".py") and self._is_new(path, known))
            ]
            self._snapshot = known.updated(self._repository.on_disk(written))
        return None if self._snapshot is known else self._snapshot

    def rescan(self) -> Snapshot:
        """Ask git. Watching starts first, so that a write during the scan is not lost."""
        previous, self._snapshot = self._snapshot, None
        self._git_files = self._repository.state_files()
        self._git_stamp = stamp(self._git_files)
        snapshot = previous or self._repository.commit(None)
        while True:
            skipped = self._watch_all(snapshot)
            snapshot = self._repository.working_tree()
            if not any(map(snapshot.children, skipped)):
                break
        # An equal snapshot would have every remembered fact confirmed again.
        self._snapshot = (
            previous if previous and previous.identity == snapshot.identity else snapshot
        )
        return self._snapshot

    def _watch_all(self, known: Snapshot) -> set[str]:
        self._events.reset()
        self._closed_off = set()
        self._repository.git.forget_ignores()
        try:
            list(self._watch("", known))
        except _Doubt:
            return set()
        except (OSError, ToolFailure):
            # Some folders are not watched, so the next look has to ask git too.
            self._git_stamp = None
        return self._closed_off

    def _watch(self, folder: str, known: Snapshot) -> Iterator[str]:
        """Watch a folder and those below it. Yields the files that they hold."""
        holds_files = not folder or known.children(folder)
        if not self.working:
            raise _Doubt
        if not holds_files and self._is_left_out(folder):
            self._closed_off.add(folder)
            return
        entries = self._events.watch(f"{self._repository.root}/{folder}", folder)
        if not holds_files and any(entry.name in _BOUNDARIES for entry in entries):
            self._closed_off.add(folder)
            yield f"{folder}/.git"
            return
        for entry in entries:
            path = f"{folder}/{entry.name}".lstrip("/")
            if not entry.is_dir(follow_symlinks=False):
                yield path
            elif entry.name != ".git":
                yield from self._watch(path, known)

    def _changed_paths(self, known: Snapshot, edited: Iterable[str]) -> list[str]:
        touched = set(filter(known.entry, edited))
        for event in self._events.read():
            path = event.path
            if event.kind == "lost" or event.name in _BOUNDARIES:
                raise _Doubt
            if event.folder in self._closed_off:
                continue
            if event.kind in ("file", "file written"):
                touched.add(path)
            elif event.kind == "folder moved" or known.entry(path):
                raise _Doubt
            elif event.kind == "folder made":
                self._closed_off.discard(path)
                touched.update(self._watch(path, known))
        if any(path.rpartition("/")[2] in (".gitignore", *_BOUNDARIES) for path in touched):
            raise _Doubt
        return [path for path in touched if known.entry(path) or self._is_new(path, known)]

    def _is_new(self, path: str, known: Snapshot) -> bool:
        if not os.path.lexists(f"{self._repository.root}/{path}"):
            return False
        left_out = self._repository.git.ignores(path) or _is_never_source(path)
        if left_out and path in known.listing.entries:
            raise _Doubt
        return not left_out

    def _is_left_out(self, folder: str) -> bool:
        return _is_never_source(f"{folder}/") or self._repository.git.ignores(folder)


def _is_never_source(path: str) -> bool:
    return any(f"/{folder}" in f"/{path}" for folder in NEVER_SOURCE)
