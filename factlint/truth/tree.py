"""The files that a validator sees, wherever they come from: the disk, the index or a commit."""

from __future__ import annotations

import functools
import os
import posixpath
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Literal, TypeVar, cast
from weakref import WeakValueDictionary

from factlint.changes.repository import Repository
from factlint.changes.snapshot import MAX_FILE_BYTES, TOO_LARGE, Entry, Snapshot
from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.memo import Answers, Memo
from factlint.truth.words import BASE, DEFINED, IMPORTED, WordIndex

F = TypeVar("F", bound=Callable[..., Any])
# `opaque` is a place that cannot be seen into: a submodule, or a link that leads outside.
Kind = Literal["file", "folder", "opaque"]
_MAX_LINKS = 20


def observed(ask: F) -> F:
    """Marks a question that is asked afresh in each check, and that remembered facts depend on.

    Its first parameter is the tree; the others are hashable and passed by position.
    """

    @functools.wraps(ask)
    def read(tree: Tree, *arguments: Hashable) -> Any:
        return tree.cache.memo.read(tree, (ask, arguments))

    return cast(F, read)


def fact(compute: F) -> F:
    """Remembers a function of the tree until something that it read changes.

    Its first parameter is the tree; the others are hashable and passed by position. Callers
    share the result, so they must not change it, and it cannot be a generator.
    """

    @functools.wraps(compute)
    def recall(tree: Tree, *arguments: Hashable) -> Any:
        return tree.cache.memo.recall(tree, (compute, arguments))

    return cast(F, observed(recall))


class Cache:
    """What outlasts one run. The workspace sweeps it, and replaces it when packages change."""

    def __init__(self) -> None:
        self.memo = Memo()
        self.installed_files: dict[str, File] = {}
        self.installed_folders: dict[str, frozenset[str]] = {}
        # The repository's files that were asked for since the last sweep, and before it.
        self._recent: dict[tuple[str, Entry], File] = {}
        self._earlier: dict[tuple[str, Entry], File] = {}
        self._latest: WeakValueDictionary[str, File] = WeakValueDictionary()
        self._weight_when_swept = 0

    def own_file(self, path: str, entry: Entry, read: Callable[[], bytes]) -> File:
        key = path, entry
        if key not in self._recent:
            is_known = key in self._earlier
            self._recent[key] = (
                self._earlier.pop(key) if is_known else File(path, read, self._latest.get(path))
            )
            self._latest[path] = self._recent[key]
        return self._recent[key]

    @property
    def installed_weight(self) -> int:
        return sum(file.weight for file in self.installed_files.values())

    @property
    def growth(self) -> int:
        """The weight that the repository's files have gained since the last sweep."""
        return self._own_weight() - self._weight_when_swept

    def _own_weight(self) -> int:
        return sum(file.weight for file in (*self._recent.values(), *self._earlier.values()))

    def sweep(self) -> None:
        """Drop the repository's files, and the facts, that went unused since the last sweep.

        Installed files stay, since facts hold their nodes without depending on them.
        """
        for file in self._earlier.values():
            file.forget()
        self._earlier, self._recent = self._recent, {}
        self._weight_when_swept = self._own_weight()
        self.memo.sweep()


def is_installed(path: str) -> bool:
    """Paths in the repository are relative; all others are absolute."""
    return path.startswith("/") or path[1:3] == ":/"


def join(folder: str, *parts: str) -> str:
    """A normalised path. The repository's root is the empty string."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if path == "." else path


def folder_of(path: str) -> str:
    """Like `posixpath.dirname`, and several times as fast."""
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def relative_to(folder: str, path: str) -> str:
    """A repository path as it is spelled from a folder."""
    return posixpath.relpath(f"/{path}", f"/{folder}")


def folders_above(path: str) -> list[str]:
    """The folders that hold a repository path, nearest first, ending with the root."""
    folders = []
    while path:
        path = path.rpartition("/")[0]
        folders.append(path)
    return folders


class Tree:
    def __init__(
        self, repository: Repository, snapshot: Snapshot, cache: Cache, words: WordIndex
    ) -> None:
        self.repository = repository
        self.root = repository.root
        self.snapshot = snapshot
        self.cache = cache
        self.answers: Answers = {}
        self._words = words

    # What is installed cannot change while the cache lasts, so no fact has to depend on it.
    def file(self, path: str) -> File | None:
        """The file at a path in the repository or, given an absolute path, an installed one."""
        if not is_installed(path):
            return self._own_file(path)
        folder, _, name = path.rpartition("/")
        if name not in self.children(folder):
            return None
        if path not in (files := self.cache.installed_files):
            files[path] = File(path, functools.partial(_read_installed, path))
        return files[path]

    def kind(self, path: str) -> Kind | None:
        if not is_installed(path):
            return self._own_kind(path)
        folder, _, name = path.rpartition("/")
        is_listed = name in self.children(folder)
        if not is_listed and self.children(folder):
            return None
        return "folder" if self.children(path) else "file" if is_listed else None

    def children(self, folder: str) -> frozenset[str]:
        """The names in a folder; none if it is not one."""
        if not is_installed(folder):
            return self._own_children(folder)
        if folder not in self.cache.installed_folders:
            self.cache.installed_folders[folder] = _list_installed(folder)
        return self.cache.installed_folders[folder]

    @observed
    def real_path(self, path: str) -> str | None:
        """A repository path with its links resolved, or None if it leads out of sight."""
        return self._follow_links(path)

    @observed
    def paths(self, *patterns: str) -> tuple[str, ...]:
        """The sorted paths that match: by name or, for a pattern with a slash, by their end."""
        return self.snapshot.matching(patterns)

    def files(self, *patterns: str) -> list[File]:
        return [file for path in self.paths(*patterns) if (file := self.file(path))]

    @observed
    def mentioning(self, text: str) -> frozenset[str]:
        """The paths of the repository's files that spell every word of the text."""
        return self._words.mentioning(self.snapshot, text)

    @observed
    def defining(self, name: str) -> frozenset[str]:
        """The paths of the Python files whose text defines a function or class of this name."""
        return self._words.marked(self.snapshot, DEFINED, name)

    @observed
    def deriving(self, name: str) -> frozenset[str]:
        """The paths of the Python files whose text names a base class, or an alias, so."""
        return self._words.marked(self.snapshot, BASE, name)

    @observed
    def importing(self, name: str) -> frozenset[str]:
        """The paths of the Python files whose text has the name first after `import` or `from`."""
        return self._words.marked(self.snapshot, IMPORTED, name)

    def text(self, path: str) -> str:
        """A file's text; empty if it is missing or cannot be read."""
        try:
            return file.text if (file := self.file(path)) else ""
        except Unreadable:
            return ""

    def texts_mentioning(self, text: str) -> list[tuple[str, str]]:
        """The path and text of each file that `mentioning` finds, in path order."""
        return [(path, self.text(path)) for path in sorted(self.mentioning(text))]

    @observed
    def words_near(self, word: str) -> list[str]:
        """The repository's words that are spelled most like this one, for suggestions."""
        return self._words.near(self.snapshot, word)

    @observed
    def _own_file(self, path: str) -> File | None:
        target = self._follow_links(path)
        entry = self.snapshot.entry(target) if target else None
        if not target or entry is None or entry.kind != "file":
            return None
        return self.cache.own_file(path, entry, functools.partial(self.snapshot.read, target))

    @observed
    def _own_kind(self, path: str) -> Kind | None:
        target = self._follow_links(path)
        if target is None:
            return "opaque"
        if self.snapshot.entry(target):
            return "file"
        return "folder" if not target or self.snapshot.children(target) else None

    @observed
    def _own_children(self, folder: str) -> frozenset[str]:
        target = self._follow_links(folder)
        return frozenset() if target is None else self.snapshot.children(target)

    def _follow_links(self, path: str, hops: int = 0) -> str | None:
        """The path with its links resolved, or None if it leads out of sight."""
        if hops > _MAX_LINKS or path == ".." or path.startswith(("../", "/")):
            return None
        detours, part = self.snapshot.detours, path
        while detours and part:
            if part in detours and (entry := self.snapshot.entry(part)):
                if entry.kind == "submodule":
                    return None
                target = os.fsdecode(self.snapshot.read(part))
                rest = path[len(part) + 1 :]
                return self._follow_links(join(posixpath.dirname(part), target, rest), hops + 1)
            part = part.rpartition("/")[0]
        return path


def _list_installed(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return frozenset()


def _read_installed(path: str) -> bytes:
    try:
        if os.stat(path).st_size > MAX_FILE_BYTES:
            raise Unreadable(path, TOO_LARGE)
        return Path(path).read_bytes()
    except OSError as error:
        raise Unreadable(path, f"cannot be read: {error.strerror}") from error
