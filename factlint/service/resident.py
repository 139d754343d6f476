"""A workspace that lives long, and so must notice every change to files and packages."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from factlint.changes.change import Change
from factlint.changes.events import FolderEvents
from factlint.changes.snapshot import Snapshot
from factlint.changes.watcher import Watcher
from factlint.engine.workspace import Workspace
from factlint.model import Report
from factlint.storage import stamp
from factlint.truth.environment import Environment
from factlint.truth.python.locations.roots import installed_roots
from factlint.truth.truth import Run, Truth

_MAX_LIKELY_EDITS = 8
_PACKAGE_FOLDERS = ("-stubs", ".dist-info", ".egg-info")


class Foreseen(NamedTuple):
    """A report that was made before anyone asked for it, and what it holds for."""

    report: Report
    change: Change
    environ: Mapping[str, str]
    event_count: int
    # On the `time.monotonic` clock.
    good_until: float


class ResidentWorkspace(Workspace):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.watcher = Watcher(self.repository)
        self._packages = _Packages()
        self.foreseen: Foreseen | None = None
        self.likely_edits: deque[str] = deque(maxlen=_MAX_LIKELY_EDITS)

    def close(self) -> None:
        super().close()
        self.watcher.close()

    def working_tree(self) -> Snapshot:
        self._notice_packages(thorough=True)
        return self.watcher.rescan()

    def recent_tree(self, edited: Collection[str] = ()) -> Snapshot:
        self._notice_packages(thorough=False)
        return self.watcher.current(edited)

    def report_foreseen(self, change: Change, environ: Mapping[str, str]) -> Report | None:
        ahead, self.foreseen = self.foreseen, None
        if not ahead or time.monotonic() > ahead.good_until or not self.has_same_packages():
            return None
        then = ahead.change, ahead.environ, ahead.event_count
        return ahead.report if then == (change, environ, self.watcher.event_count) else None

    def expect_edit(self, path: str) -> None:
        if path.endswith(".py") and path not in self.likely_edits:
            self.likely_edits.append(path)

    def truth(self, snapshot: Snapshot, environment: Environment | None, run: Run) -> Truth:
        truth = super().truth(snapshot, environment, run)
        if environment:
            for root in installed_roots(truth):
                self._packages.watch(root)
        return truth

    def _notice_packages(self, thorough: bool) -> None:
        if self._packages.changed(thorough):
            self.foreseen = None
            self.forget_environments()


class _Packages:
    """Notices a package that is edited in place, which leaves site-packages itself as it was."""

    def __init__(self) -> None:
        self._events = FolderEvents()
        # Where there are no events, each root has a stamp of all its files.
        self._roots: dict[str, object] = {}

    def watch(self, root: str) -> None:
        if root not in self._roots:
            self._roots[root] = None
            files = list(self._files(root))
            if not self._events.working:
                self._roots[root] = stamp(files)

    def changed(self, thorough: bool) -> bool:
        """Comparing stamps is too slow for every edit, so it waits for a thorough look."""
        if self._events.working:
            changed = any(event.name != "__pycache__" for event in self._events.read())
        else:
            roots = self._roots.items() if thorough else ()
            changed = any(stamp(list(self._files(root))) != then for root, then in roots)
        if changed:
            self._events.reset()
            self._roots.clear()
        return changed

    def _files(self, folder: str) -> Iterator[str]:
        for entry in self._events.watch(folder, folder):
            if not entry.is_dir():
                yield entry.path
            # Only a root's own entries may be links, so that no loop is followed.
            elif _is_importable(entry.name) and (folder in self._roots or not entry.is_symlink()):
                yield from self._files(entry.path)


def _is_importable(folder: str) -> bool:
    return folder != "__pycache__" and (folder.isidentifier() or folder.endswith(_PACKAGE_FOLDERS))
