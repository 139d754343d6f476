"""The words that each installed package spells, read as they are needed and cached on disk."""

from __future__ import annotations

import array
import bisect
import contextlib
import hashlib
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from factlint.storage import cache_folder, write_whole
from factlint.truth.python.roots import installed_roots, stdlib_stubs
from factlint.truth.truth import Truth
from factlint.truth.words import has_word, words_in

# The standard library counts as two packages: its stubs, and the source with its private names.
STDLIB, LIBRARY = "(stubs)", "(library)"
# Searching a package for a word costs about this fraction of listing all its words.
_SEARCHES_BEFORE_LISTING = 10
_SOURCES = (".py", ".pyi")
# Compiled modules keep their members' names as plain strings.
_SPELLING = (*_SOURCES, ".pyx", ".pxd", ".pxi", ".so", ".pyd")
_MAX_FILE_BYTES = 32 * 1024 * 1024
_SKIPPED_FOLDERS = {"__pycache__", "tests", "locale", "static", "node_modules", "site-packages"}
_SKIPPED_IN_STDLIB = {"test", "idlelib", "lib2to3", "pydoc_data", "encodings", "lib-dynload"}
_INSTALLERS = {"pip", "pkg_resources"}


class _PackageFile(NamedTuple):
    path: str
    size: int
    modified: int


class InstalledWords:
    """One environment's packages, by top-level name."""

    def __init__(self, truth: Truth) -> None:
        library = truth.environment and truth.environment.stdlib
        self.places = {STDLIB: [stdlib_stubs()]}
        for root in installed_roots(truth):
            for entry in sorted(truth.children(root)):
                name, dot, _ = entry.partition(".")
                name = name.removesuffix("-stubs")
                is_module = entry.endswith(_SPELLING) or not dot
                if is_module and name.isidentifier() and name not in _SKIPPED_FOLDERS | _INSTALLERS:
                    self.places.setdefault(name, []).append(f"{root}/{entry}")
        self.places[LIBRARY] = [library] if library else []
        self._searches: Counter[str] = Counter()
        self._texts: dict[str, list[bytes]] = {}
        self._files: dict[str, list[_PackageFile]] = {}
        self._hashes: dict[str, array.array[int]] = {}
        self._spellers: dict[str, str] = {}

    def spells(self, package: str, word: str) -> bool:
        """A collision of hashes can only make a word seem known, which accuses nobody."""
        if package not in self._hashes and not self._searches[package]:
            self._recall(package)
        self._searches[package] += 1
        if package in self._hashes or self._searches[package] > _SEARCHES_BEFORE_LISTING:
            found = _holds(self.load(package), zlib.crc32(word.encode()))
        else:
            found = any(has_word(data, word.encode()) for data in self._contents(package))
        if found:
            self._spellers.setdefault(word, package)
        return found

    def known_speller(self, word: str) -> str | None:
        """A package that spells the word, among those that have been read so far."""
        if word not in self._spellers:
            wanted = zlib.crc32(word.encode())
            found = next((p for p, hashes in self._hashes.items() if _holds(hashes, wanted)), None)
            if found is None:
                return None
            self._spellers[word] = found
        return self._spellers[word]

    def sources(self, package: str) -> Iterator[tuple[str, bytes]]:
        """The path and content of the package's Python files."""
        pairs = zip(self._listing(package), self._contents(package), strict=True)
        return ((file.path, data) for file, data in pairs if file.path.endswith(_SOURCES))

    def sources_holding(self, package: str, word: str) -> Iterator[tuple[str, bytes]]:
        needle, sources = word.encode(), self.sources(package) if self.spells(package, word) else ()
        return ((path, data) for path, data in sources if needle in data)

    def load(self, package: str) -> array.array[int]:
        if package not in self._hashes and not self._recall(package):
            words: set[bytes] = set()
            for data in self._contents(package):
                words |= words_in(data)
            hashes = self._hashes[package] = array.array("I", sorted(map(zlib.crc32, words)))
            with contextlib.suppress(OSError):
                write_whole(self._cache_file(package), _checksum(hashes.tobytes()) + hashes)
        self._texts.pop(package, None)
        return self._hashes[package]

    def _recall(self, package: str) -> bool:
        data = _read(str(self._cache_file(package)))
        if is_whole := bool(data) and data[:4] == _checksum(data[4:]):
            self._hashes[package] = array.array("I", data[4:])
        return is_whole

    def _cache_file(self, package: str) -> Path:
        listing = repr(self._listing(package)).encode(errors="replace")
        return cache_folder("words", hashlib.sha256(listing).hexdigest())

    def _contents(self, package: str) -> Iterable[bytes]:
        """They are kept only while a small package is still being searched."""
        files = self._listing(package)
        contents = (_read(file.path) for file in files)
        if package in self._hashes or sum(file.size for file in files) > _MAX_FILE_BYTES:
            return contents
        return self._texts.get(package) or self._texts.setdefault(package, list(contents))

    def _listing(self, package: str) -> list[_PackageFile]:
        if package not in self._files:
            skipped = _SKIPPED_FOLDERS | (_SKIPPED_IN_STDLIB if package == LIBRARY else set())
            self._files[package] = list(_walk(self.places.get(package, ()), skipped))
        return self._files[package]


def installed_words(truth: Truth) -> InstalledWords:
    return truth.resources.get(InstalledWords, lambda: InstalledWords(truth))


def _walk(places: Iterable[str], skipped: set[str]) -> Iterator[_PackageFile]:
    for place in places:
        paths = [place] if place.endswith(_SPELLING) else []
        for folder, folders, names in os.walk(place):
            folders[:] = sorted(name for name in folders if name not in skipped and "." not in name)
            paths += [f"{folder}/{name}" for name in sorted(names) if name.endswith(_SPELLING)]
        for path in paths:
            with contextlib.suppress(OSError):
                if (status := os.stat(path)).st_size <= _MAX_FILE_BYTES:
                    yield _PackageFile(
                        path.replace(os.sep, "/"), status.st_size, status.st_mtime_ns
                    )


def _holds(hashes: array.array[int], wanted: int) -> bool:
    index = bisect.bisect_left(hashes, wanted)
    return index < len(hashes) and hashes[index] == wanted


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.readall()
    except OSError:
        return b""
