"""What happened in a set of folders, from inotify."""

from __future__ import annotations

import os
import sys
from typing import Any, Literal, NamedTuple

# `file written` is the end of a write, after which the file is whole.
Kind = Literal["file", "file written", "folder made", "folder deleted", "folder moved", "lost"]
_FLOOD = 50


class Event(NamedTuple):
    kind: Kind
    # The label that the folder was watched under.
    folder: str
    name: str

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}".lstrip("/")


class FolderEvents:
    """Stops `working` where the system has no inotify, or has run out of watches."""

    def __init__(self) -> None:
        self._labels: dict[int, str] = {}
        self._inotify: Any = None
        self._unread: list[Event] = []
        # Of all that have been read or peeked at.
        self.count = 0
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            self._flags = flags
            self._mask = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE
            self._mask |= flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR
            try:
                self._inotify = INotify()
            except OSError:
                return

    @property
    def working(self) -> bool:
        return self._inotify is not None

    @property
    def descriptor(self) -> int | None:
        """Readable once something has happened. None after a flood, until that has been read."""
        return self._inotify.fileno() if self._inotify and len(self._unread) < _FLOOD else None

    def watch(self, folder: str, label: str) -> list[os.DirEntry[str]]:
        """Start watching a folder. Returns what it holds; anything later is an event."""
        try:
            if self._inotify:
                self._labels[self._inotify.add_watch(folder, self._mask)] = label
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        except OSError:
            self.close()
        try:
            return list(os.scandir(folder))
        except OSError:
            return []

    def read(self) -> list[Event]:
        """The events since the last call. It does not wait."""
        events, self._unread = self.peek(), []
        return events

    def peek(self) -> list[Event]:
        """What `read` will give."""
        if not self._inotify:
            return [Event("lost", "", "")]
        flags = self._flags
        for watch, mask, _, name in self._inotify.read(timeout=0):
            label = self._labels.get(watch)
            self.count += 1
            if mask & (flags.Q_OVERFLOW | flags.UNMOUNT):
                self._unread.append(Event("lost", "", ""))
            elif mask & flags.IGNORED:
                self._labels.pop(watch, None)
            elif label is not None and name:
                self._unread.append(Event(self._kind(mask), label, name))
        return self._unread

    def reset(self) -> None:
        """Forget every folder, and what has happened so far."""
        self.read()
        self._labels.clear()

    def close(self) -> None:
        if self._inotify:
            self._inotify.close()
            self._inotify = None

    def _kind(self, mask: int) -> Kind:
        flags = self._flags
        if not mask & flags.ISDIR:
            return "file written" if mask & (flags.CLOSE_WRITE | flags.MOVED_TO) else "file"
        if mask & flags.MOVED_FROM:
            return "folder moved"
        return "folder deleted" if mask & flags.DELETE else "folder made"
