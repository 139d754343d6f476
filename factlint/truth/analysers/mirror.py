"""A private copy of a tree's Python files, for an analyser to read.

The analyser then sees exactly the tree in question, be it the disk, the index or a base, and
none of the project's own analyser settings or suppression comments.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Literal

from factlint.changes.snapshot import Entry, Snapshot
from factlint.errors import Unreadable
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.syntax.source import MAX_SOURCE_CHARACTERS, InvalidSyntax, python_source

Event = Literal["created", "changed", "deleted"]
Version = tuple[str, Entry | None]
# Each is replaced by text of the same length, so that no position moves.
_IGNORING = re.compile(r"(#\s*(?:ty|type|pyright)):")
_NO_CHECKS = re.compile(r"@(?:\w+\.)?no_type_check\b")
# What a file that cannot be read stands for: a module that has every name.
_ANYTHING = "def __getattr__(name): ...\n"
_LONGEST_TRUSTED = 2000


def unblinded(text: str) -> str:
    text = _NO_CHECKS.sub(lambda match: "@(lambda f: f)".ljust(len(match[0])), text)
    return _IGNORING.sub(r"\1;", text)


class Mirror:
    def __init__(self, folder: Path, is_wary: bool, withheld: Container[Version]) -> None:
        """An expression that is too deep for Python's parser overflows ty's stack, and is left out.

        A wary copy looks for one in every file that has room for it, and not only on long lines.
        The withheld files are left out too.
        """
        self.folder = folder
        self._is_wary = is_wary
        self._withheld = withheld
        self._snapshot: Snapshot | None = None
        folder.mkdir()

    def follow(self, snapshot: Snapshot) -> Iterator[tuple[str, Event]]:
        """Bring the copy in step, at the cost of the difference."""
        old, self._snapshot = self._snapshot, snapshot
        if old is snapshot:
            return
        paths = snapshot.differences(old) if old else snapshot.paths()
        wanted = [path for path in paths if path.endswith(PYTHON_SUFFIXES) and _is_text(path)]
        # Deletions come first, since a folder may give way to a file of the same name.
        for path in sorted(wanted, key=lambda path: snapshot.entry(path) is not None):
            entry = snapshot.entry(path)
            if entry is None:
                yield self._remove(path), "deleted"
            else:
                # ty takes a folder that it once found missing for missing until it hears of it.
                yield from ((folder, "created") for folder in self._make_folders(path))
                is_shown = entry.kind == "file" and not self.withholds(path)
                self._write(path, self._shown(snapshot, path) if is_shown else _ANYTHING)
                yield path, "changed" if old and old.entry(path) else "created"

    def version(self, path: str) -> Version:
        return path, self._snapshot.entry(path) if self._snapshot else None

    def withholds(self, path: str) -> bool:
        return self.version(path) in self._withheld

    def text(self, path: str) -> str:
        if not _is_text(path):
            raise Unreadable(path, "has a name that is not UTF-8")
        with open(f"{self.folder}/{path}", "rb", buffering=0) as stream:
            return stream.readall().decode()

    def _shown(self, snapshot: Snapshot, path: str) -> str:
        try:
            file = File(path, lambda: snapshot.read(path))
            stretches = [file.text] if self._is_wary else file.lines
            if max(map(len, stretches)) > _LONGEST_TRUSTED:
                with contextlib.suppress(InvalidSyntax):
                    python_source(file)
        except Unreadable:
            return _ANYTHING
        return unblinded(file.text) if len(file.text) <= MAX_SOURCE_CHARACTERS else _ANYTHING

    def _make_folders(self, path: str) -> list[str]:
        """Make the folders that hold a path. Returns those that are new, outermost first."""
        folder = path.rpartition("/")[0]
        if os.path.isdir(f"{self.folder}/{folder}"):
            return []
        made = self._make_folders(folder)
        os.mkdir(f"{self.folder}/{folder}")
        return [*made, folder]

    def _write(self, path: str, text: str) -> None:
        # Some file systems flush to the disk a file that is emptied and written again.
        with contextlib.suppress(FileNotFoundError):
            os.unlink(f"{self.folder}/{path}")
        with open(f"{self.folder}/{path}", "wb") as stream:
            stream.write(text.encode(errors="replace"))

    def _remove(self, path: str) -> str:
        """Also removes the folders that this empties, which would pass for packages."""
        (self.folder / path).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            while parent := path.rpartition("/")[0]:
                (self.folder / parent).rmdir()
                path = parent
        return path


def _is_text(path: str) -> bool:
    """The protocol has no way to name a file whose name is other bytes."""
    return path.isascii() or not re.search("[\ud800-\udfff]", path)
