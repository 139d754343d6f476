"""An immutable view of a repository's files: a commit, plus what differs from it.

Snapshots of one commit share its listing, so making and comparing them costs in proportion to
what differs and not to the size of the repository.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from factlint.changes.git import Git
from factlint.changes.patterns import matcher
from factlint.errors import Unreadable

MAX_FILE_BYTES = 8 * 1024 * 1024
TOO_LARGE = f"is larger than the limit of {MAX_FILE_BYTES // 1024 // 1024} MB"

Kind = Literal["file", "link", "submodule"]
_KINDS: dict[str, Kind] = {"120000": "link", "160000": "submodule"}
_NO_NAMES: frozenset[str] = frozenset()


@dataclass(slots=True, unsafe_hash=True)
class Entry:
    """One version of a file: its git object id, or `~` and a stamp if it was not read."""

    kind: Kind
    version: str
    # The content, where git does not have it.
    data: bytes | None = field(default=None, compare=False, repr=False)

    @classmethod
    def stored(cls, mode: str, object_id: str) -> Entry:
        return cls(_KINDS.get(mode, "file"), object_id)


def blob_id(data: bytes, hash_name: str) -> str:
    return hashlib.new(hash_name, b"blob %d\0" % len(data) + data).hexdigest()


def index_folders(paths: Iterable[str]) -> dict[str, set[str]]:
    """The names in each folder. The root is the empty string."""
    folders: dict[str, set[str]] = {}
    for path in paths:
        while path:
            path, _, name = path.rpartition("/")
            if path in folders:
                folders[path].add(name)
                break
            folders[path] = {name}
    return folders


class Listing:
    """The files of one commit, or of none."""

    def __init__(self, git: Git, commit: str | None) -> None:
        self.git = git
        self.commit = commit
        self.entries: dict[str, Entry] = {}
        self._matches: dict[tuple[str, ...], tuple[str, ...]] = {}
        for record in git.records("ls-tree", "-r", commit) if commit else ():
            header, _, path = record.partition("\t")
            mode, _, object_id = header.split()
            self.entries[path] = Entry.stored(mode, object_id)

    @cached_property
    def folders(self) -> dict[str, frozenset[str]]:
        return {folder: frozenset(names) for folder, names in index_folders(self.entries).items()}

    @cached_property
    def detours(self) -> frozenset[str]:
        return _detours(self.entries)

    def matching(self, patterns: tuple[str, ...]) -> tuple[str, ...]:
        if patterns not in self._matches:
            self._matches[patterns] = tuple(sorted(filter(matcher(patterns), self.entries)))
        return self._matches[patterns]


class Snapshot:
    def __init__(self, listing: Listing, overlay: Mapping[str, Entry | None] | None = None) -> None:
        """In the overlay, None marks a deleted file."""
        self.listing = listing
        self.overlay = {
            path: entry
            for path, entry in (overlay or {}).items()
            if entry != listing.entries.get(path)
        }
        self._children: dict[str, frozenset[str]] = {}
        self._matches: dict[tuple[str, ...], tuple[str, ...]] = {}

    @cached_property
    def identity(self) -> tuple[str | None, frozenset[tuple[str, Entry | None]]]:
        """Equal for snapshots that hold the same changes to the same commit."""
        return self.listing.commit, frozenset(self.overlay.items())

    def updated(self, entries: Mapping[str, Entry | None]) -> Snapshot:
        if all(self.entry(path) == entry for path, entry in entries.items()):
            return self
        return Snapshot(self.listing, {**self.overlay, **entries})

    def rebased(self, listing: Listing) -> Snapshot:
        """The same files, as changes to another commit."""
        if listing.commit == self.listing.commit:
            return self
        paths = self.differences(Snapshot(listing))
        return Snapshot(listing, {path: self.entry(path) for path in paths})

    def entry(self, path: str) -> Entry | None:
        return self.overlay[path] if path in self.overlay else self.listing.entries.get(path)

    def paths(self) -> Iterator[str]:
        yield from (path for path in self.listing.entries if path not in self.overlay)
        yield from (path for path, entry in self.overlay.items() if entry)

    def differences(self, other: Snapshot) -> set[str]:
        """The paths that were added, changed or deleted between the two."""
        if other is self:
            return set()
        paths = self.overlay.keys() | other.overlay.keys()
        if self.listing.commit != other.listing.commit:
            paths |= self.listing.entries.keys() | other.listing.entries.keys()
        return {path for path in paths if self.entry(path) != other.entry(path)}

    def children(self, folder: str) -> frozenset[str]:
        """The names in a folder. As in git, a folder with no files does not exist."""
        names = self.listing.folders.get(folder, _NO_NAMES)
        added, deleted = self._reshaped_folders
        if folder not in added and folder not in deleted:
            return names
        if folder not in self._children:
            paths = {
                name: f"{folder}/{name}" if folder else name for name in deleted.get(folder, ())
            }
            gone = {n for n, path in paths.items() if not (self.entry(path) or self.children(path))}
            self._children[folder] = names.union(added.get(folder, ())) - gone
        return self._children[folder]

    @cached_property
    def detours(self) -> frozenset[str]:
        """The paths of the links and submodules."""
        return self.listing.detours.difference(self.overlay) | _detours(self.overlay)

    def matching(self, patterns: tuple[str, ...]) -> tuple[str, ...]:
        if patterns not in self._matches:
            paths = self.listing.matching(patterns)
            reshaped = set(filter(matcher(patterns), self._added + self._deleted))
            self._matches[patterns] = tuple(sorted(reshaped ^ set(paths))) if reshaped else paths
        return self._matches[patterns]

    def read(self, path: str) -> bytes:
        """A file's content, or a link's target."""
        entry, git = self.entry(path), self.listing.git
        if entry is None or entry.kind == "submodule":
            raise Unreadable(path, "is not a file")
        data = entry.data
        if data is None and entry.kind == "file":
            data = _read_disk(f"{git.root}/{path}")
            if data is not None and len(data) > MAX_FILE_BYTES:
                raise Unreadable(path, TOO_LARGE)
        # The disk is quicker than git, but holds this version only if the hash says so.
        unverified = entry.data is None and not entry.version.startswith("~")
        if unverified and (data is None or blob_id(data, git.hash_name) != entry.version):
            data = git.blob(entry.version)
        if data is None:
            raise Unreadable(path, "cannot be read")
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable(path, TOO_LARGE)
        return data

    @cached_property
    def _added(self) -> list[str]:
        return [path for path in self.overlay if path not in self.listing.entries]

    @cached_property
    def _deleted(self) -> list[str]:
        return [path for path, entry in self.overlay.items() if entry is None]

    @cached_property
    def _reshaped_folders(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        return index_folders(self._added), index_folders(self._deleted)


def _detours(entries: Mapping[str, Entry | None]) -> frozenset[str]:
    return frozenset(path for path, entry in entries.items() if entry and entry.kind != "file")


def _read_disk(path: str) -> bytes | None:
    """At most one byte past the limit. It never follows a link or waits on a pipe."""
    flags = os.O_RDONLY
    for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"):
        flags |= getattr(os, name, 0)
    with contextlib.suppress(OSError):
        handle = os.open(path, flags)
        try:
            return os.read(handle, min(os.fstat(handle).st_size, MAX_FILE_BYTES + 1))
        finally:
            os.close(handle)
    return None
