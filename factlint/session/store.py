"""Keeps the sessions of one working tree in the user's cache, so that they outlive a process."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from factlint.changes.repository import Repository
from factlint.changes.snapshot import Entry, Snapshot
from factlint.errors import ToolFailure
from factlint.privacy import is_private, made_private
from factlint.session.state import Authors, Session
from factlint.storage import cache_folder, stamp, write_whole

T = TypeVar("T")

# Raise it when a saved field changes its meaning. A new field with a default needs no new version.
_FORMAT = "v1"
_KEPT_SECONDS = 14 * 24 * 3600
_MAX_IN_MEMORY = 16
_TURN_SECONDS = 20
_RECORD = "state.json"


@dataclass
class _Held:
    value: Any
    # What the file held, and its stamp, when it was last read or written.
    text: str = ""
    stamp: object = None


class Store:
    """Changes to what it hands out are saved by `commit`."""

    def __init__(self, repository: Repository, is_reader: bool = False) -> None:
        """A reader also finds the records in a cache that it cannot write, as in a sandbox."""
        self._repository = repository
        self._home = _home(is_reader)
        self.folder = self._home / _digest(str(repository.root))
        self._held: dict[str, _Held] = {}
        self._lent: set[str] = set()

    def session(self, name: str) -> Session | None:
        """None if there is no record that can be read."""
        return self._load(_digest(name), Session)

    def sessions(self) -> Iterator[Session]:
        """The latest first."""
        records = sorted(self.folder.glob(f"*/{_RECORD}"), key=os.path.getmtime, reverse=True)
        keys = (record.parent.name for record in records if record.parent.name != "authors")
        return filter(None, (self._load(key, Session) for key in keys))

    @property
    def latest(self) -> Session | None:
        """The session that was last handed out, to be read only."""
        values = (held.value for held in reversed(self._held.values()))
        return next((value for value in values if isinstance(value, Session)), None)

    def was_damaged(self, name: str) -> bool:
        return (self.folder / _digest(name)).exists()

    def add(self, name: str, session: Session) -> Session:
        return self._hold(_digest(name), session)

    def authors(self) -> Authors:
        return self._load("authors", Authors) or self._hold("authors", Authors())

    def commit(self, must_save: bool = False) -> None:
        """Where the disk refuses, the state lasts as long as this process."""
        self.checkpoint(must_save)
        self._lent.clear()
        for key in list(self._held)[:-_MAX_IN_MEMORY]:
            del self._held[key]

    def checkpoint(self, must_save: bool = False) -> None:
        """Save the changes so far, which a rollback then keeps."""
        for key in self._lent:
            try:
                self._save(self.folder / key, self._held[key])
            except OSError:
                if must_save:
                    raise

    def rollback(self) -> None:
        """Return to what was saved, as after an answer that nobody received."""
        while self._lent:
            del self._held[self._lent.pop()]

    def prune(self) -> None:
        """Delete the records, of any working tree and format, that have long been out of use."""
        for record in self._home.parent.glob("*/*/*/"):
            with contextlib.suppress(OSError):
                if record.is_dir() and time.time() - record.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(record)
                    record.parent.rmdir()

    def _hold(self, key: str, value: T) -> T:
        self._held[key] = _Held(value, stamp=stamp([f"{self.folder}/{key}/{_RECORD}"]))
        self._lent.add(key)
        return value

    def _load(self, key: str, shape: type[T]) -> T | None:
        """A hook that worked in process may have saved a newer record than the one in memory."""
        path = f"{self.folder}/{key}/{_RECORD}"
        held, current = self._held.pop(key, None), stamp([path])
        if held is None or held.stamp != current:
            try:
                text = Path(path).read_text(encoding="ascii")
                value = msgspec.convert(
                    json.loads(text), shape, dec_hook=lambda _, saved: self._snapshot(key, *saved)
                )
                held = _Held(value, text, current)
            except (OSError, ValueError, TypeError, ToolFailure, msgspec.ValidationError):
                if held is None:
                    return None
                held.text = ""
        self._held[key] = held
        self._lent.add(key)
        return cast(T, held.value)

    def _snapshot(self, key: str, commit: str | None, overlay: dict[str, Any]) -> Snapshot:
        def entry(kind: Any, version: str, has_copy: bool) -> Entry:
            copy = (self.folder / key / version).read_bytes() if has_copy else None
            return Entry(kind, version, copy)

        entries = {path: entry(*saved) if saved else None for path, saved in overlay.items()}
        return Snapshot(self._repository.commit(commit).listing, entries)

    def _save(self, folder: Path, held: _Held) -> None:
        """Beside the record goes a copy of each uncommitted file that its snapshots hold."""
        copies: dict[str, bytes] = {}

        def plain(snapshot: Snapshot) -> object:
            entries = snapshot.overlay
            copies.update((e.version, e.data) for e in entries.values() if e and e.data is not None)
            return snapshot.listing.commit, {
                path: entry and (entry.kind, entry.version, entry.data is not None)
                for path, entry in entries.items()
            }

        text = json.dumps(msgspec.to_builtins(held.value, enc_hook=plain))
        if text == held.text:
            return
        if not made_private(str(self._home.parent)):
            raise PermissionError(self._home.parent)
        folder.mkdir(parents=True, exist_ok=True)
        present = set(os.listdir(folder))
        for version in copies.keys() - present if held.text else copies:
            write_whole(folder / version, copies[version])
        write_whole(folder / _RECORD, text.encode())
        held.text, held.stamp = text, stamp([str(folder / _RECORD)])
        for name in present - copies.keys() - {_RECORD}:
            (folder / name).unlink(missing_ok=True)

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """Take turns with the other hooks that work in process; if one is stuck, go on without."""
        from filelock import FileLock

        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                stack.enter_context(FileLock(f"{self.folder}.lock", timeout=_TURN_SECONDS))
            yield


def _home(is_reader: bool) -> Path:
    """The cache or, where that cannot be written, a private folder among the temporary files."""
    cached = cache_folder("sessions")
    if made_private(str(cached)) or (is_reader and is_private(str(cached))):
        return cached / _FORMAT
    spare = Path(tempfile.gettempdir(), f"factlint-sessions-{_digest(str(cached))}")
    return (spare if made_private(str(spare)) else cached) / _FORMAT


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:24]
