"""What the service does between requests, so that no hook has to wait for it."""

from __future__ import annotations

import contextlib
import gc
import importlib.resources
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from factlint.changes.change import Change
from factlint.engine.check import Options, check, start_run
from factlint.engine.workspace import Workspace
from factlint.plugins import load_plugins
from factlint.session.store import Store
from factlint.storage import prune_scratch_folders, stamp
from factlint.truth.python.words.installed_words import installed_words
from factlint.truth.tree import join

_FILES_PER_STEP = 300
# In a large repository it takes several turns, each of which keeps what the last one read.
_REHEARSAL_SECONDS, _MAX_REHEARSALS = 1.0, 20
_PREPARATION_SECONDS = 0.5
_REQUESTS_PER_COLLECTION = 8
_LULL_SECONDS = 3.0
_GROWTH_IN_A_LULL = 1.1
_GROWTH_WHEN_BUSY = 1.5
# About 200 MB.
_BLOCKS_LEFT_ALONE = 2_500_000
_OWN_PACKAGES = ("factlint", "factlint.validators")
# A few false claims lead through most of the code and stubs that a real edit will need.
_REHEARSAL = b"""import logging, os, pathlib, re
import no_such_module

os.no_such_name(open("no/such/file").no_such_name, pathlib.Path().no_such_name)
print("".no_such_name, [].no_such_name, {}.no_such_name, re.compile("").no_such_name)
print(logging.getLogger().no_such_name, no_such_keyword=os.environ.no_such_name)

def rehearse(value):
    return value.no_such_name_set
"""


def warm_up(workspace: Workspace, store: Store, environ: Mapping[str, str]) -> Iterator[None]:
    """Small steps, with requests answered in between. What fails here is reported by a check."""
    with contextlib.suppress(Exception):
        load_plugins()
        yield
        while not workspace.words.advance(workspace.recent_tree(), _FILES_PER_STEP):
            yield
        now = workspace.recent_tree()
        if sources := now.matching(("*.py",)):
            folder = sources[len(sources) // 2].rpartition("/")[0]
            yield from _warm_python(workspace, join(folder, "factlint_rehearsal.py"), environ)
        store.prune()
        prune_scratch_folders()


def _warm_python(workspace: Workspace, path: str, environ: Mapping[str, str]) -> Iterator[None]:
    """Check a file that exists only in a snapshot, then read each installed package's words."""
    for _ in range(_MAX_REHEARSALS):
        now = workspace.recent_tree()
        trial = Change(now.updated({path: workspace.repository.holding(_REHEARSAL)}), (now,))
        options = Options(environ=environ, deadline=time.monotonic() + _REHEARSAL_SECONDS)
        is_cut_off = check(workspace, trial, options).unfinished
        yield
        if not is_cut_off:
            break
    runner = start_run(workspace, Change(workspace.recent_tree()), options)
    words = installed_words(runner.truth(now, path))
    for package in words.places:
        words.load(package)
        yield


def prepare_edit(workspace: Workspace, path: str, environ: Mapping[str, str]) -> None:
    """Check a file that an agent has read, so that what it relies on is at hand for an edit."""
    options = Options((path,), environ=environ, deadline=time.monotonic() + _PREPARATION_SECONDS)
    with contextlib.suppress(Exception):
        now = workspace.recent_tree()
        check(workspace, Change(now, since=now, revisit=frozenset([path])), options)


class Memory:
    """Trims the caches and collects garbage. A full collection is slow, so it waits for a lull."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._requests = 0
        self._blocks = sys.getallocatedblocks()

    def after_request(self) -> None:
        self._requests += 1
        if self._requests >= _REQUESTS_PER_COLLECTION:
            self.while_idle(0)

    def while_idle(self, seconds: float) -> None:
        dropped = False
        if self._requests:
            self._requests = 0
            dropped = self._workspace.trim()
            gc.collect(1)
        when_busy = max(self._blocks * _GROWTH_WHEN_BUSY, _BLOCKS_LEFT_ALONE)
        limit = self._blocks * _GROWTH_IN_A_LULL if seconds > _LULL_SECONDS else when_busy
        if dropped or sys.getallocatedblocks() > limit:
            gc.collect()
            self._blocks = sys.getallocatedblocks()


class Build:
    """Notices that the running service's own code is out of date."""

    def __init__(self) -> None:
        # An installer adds and removes names in these folders, whatever the package.
        self._folders = [*filter(os.path.isdir, sys.path), sys.executable]
        packages = (Path(str(importlib.resources.files(name))) for name in _OWN_PACKAGES)
        self._files = list({str(path) for folder in packages for path in folder.rglob("*.py")})
        self._stamps = stamp(self._folders), stamp(self._files)

    def was_reinstalled(self) -> bool:
        """Also if its temporary folder has gone, as when that was an agent's own."""
        return stamp(self._folders) != self._stamps[0] or not os.path.isdir(tempfile.gettempdir())

    def was_edited(self) -> bool:
        """As in an editable install. This is too slow to ask at each request."""
        return stamp(self._files) != self._stamps[1]
