"""Which installed packages spell a word."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from factlint.truth.python.locations.roots import installed_roots, stdlib_stubs
from factlint.truth.python.words.word_stock import StockFile, WordStock
from factlint.truth.truth import Truth

# The standard library counts as two packages: its stubs, and the source with its private names.
STDLIB, LIBRARY = "(stubs)", "(library)"
# Listing the words of sources costs about 35 searches, and of compiled code 150. A check that asks
# many times will most likely go on asking.
_SOURCE_SEARCHES, _COMPILED_SEARCHES = 12, 150
_SOURCES = (".py", ".pyi")
# Compiled modules keep their members' names as plain strings.
_SPELLING = (*_SOURCES, ".pyx", ".pxd", ".pxi", ".so", ".pyd")
_MAX_FILE_BYTES = 32 * 1024 * 1024
_SKIPPED_FOLDERS = {"__pycache__", "tests", "locale", "static", "node_modules", "site-packages"}
_SKIPPED_IN_STDLIB = {"test", "idlelib", "lib2to3", "pydoc_data", "encodings", "lib-dynload"}
_INSTALLERS = {"pip", "pkg_resources"}


class _Stocks(NamedTuple):
    sources: WordStock
    compiled: WordStock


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
        self._opened: dict[str, _Stocks] = {}
        self._spellers: dict[str, list[str]] = {}

    def spells(self, package: str, word: str) -> bool:
        return any(self.spellers([package], word))

    def spellers(self, packages: Sequence[str], word: str) -> Iterator[str]:
        """For each stock that is searched, the package if it spells the word, or else "".

        Sources come first: compiled code is larger, and seldom has a word of its own.
        """
        needle = word.encode()
        for part in range(len(_Stocks._fields)):
            for package in packages:
                yield package if self._stocks(package)[part].spells(needle) else ""

    def at_hand(self) -> list[str]:
        """The packages whose sources cost no reading."""
        return [name for name, stocks in self._opened.items() if stocks.sources.is_at_hand]

    def in_sources(self, package: str, word: str) -> bool:
        if found := self._stocks(package).sources.spells(word.encode()):
            self._spellers[word] = [package]
        return found

    def known_spellers(self, word: str) -> list[str]:
        """A package in whose sources the word was found before, if there is one."""
        return self._spellers.get(word, [])

    def sources(self, package: str) -> Iterator[tuple[str, bytes]]:
        """The path and content of the package's Python files."""
        return self._stocks(package).sources.contents()

    def sources_holding(self, package: str, word: str) -> Iterator[tuple[str, bytes]]:
        needle, sources = (
            word.encode(),
            self.sources(package) if self.in_sources(package, word) else (),
        )
        return ((path, data) for path, data in sources if needle in data)

    def load(self, package: str) -> None:
        for stock in self._stocks(package):
            stock.listed()

    def _stocks(self, package: str) -> _Stocks:
        if package not in self._opened:
            skipped = _SKIPPED_FOLDERS | (_SKIPPED_IN_STDLIB if package == LIBRARY else set())
            files = list(_walk(self.places.get(package, ()), skipped))
            self._opened[package] = _Stocks(
                WordStock(
                    [file for file in files if file.path.endswith(_SOURCES)], _SOURCE_SEARCHES
                ),
                WordStock(
                    [file for file in files if not file.path.endswith(_SOURCES)], _COMPILED_SEARCHES
                ),
            )
        return self._opened[package]


def installed_words(truth: Truth) -> InstalledWords:
    return truth.resources.get(InstalledWords, lambda: InstalledWords(truth))


def _walk(places: Iterable[str], skipped: set[str]) -> Iterator[StockFile]:
    for place in places:
        paths = [place] if place.endswith(_SPELLING) else []
        for folder, folders, names in os.walk(place):
            folders[:] = sorted(name for name in folders if name not in skipped and "." not in name)
            paths += [f"{folder}/{name}" for name in sorted(names) if name.endswith(_SPELLING)]
        for path in paths:
            with contextlib.suppress(OSError):
                if (status := os.stat(path)).st_size <= _MAX_FILE_BYTES:
                    yield StockFile(path.replace(os.sep, "/"), status.st_size, status.st_mtime_ns)
