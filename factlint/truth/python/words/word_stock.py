"""The words that a set of installed files spells, read as they are needed and cached on disk."""

from __future__ import annotations

import array
import bisect
import contextlib
import hashlib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from factlint.storage import cache_folder, write_whole
from factlint.truth.words import has_word, split_words

_MAX_KEPT_BYTES = 128 * 1024 * 1024


class StockFile(NamedTuple):
    path: str
    size: int
    modified: int


class WordStock:
    """Each word is searched for, until `searches` have read it all. Then all words are listed."""

    def __init__(self, files: list[StockFile], searches: int) -> None:
        self._files = files
        self._size = sum(file.size for file in files)
        self._hashes = self._recalled() if files else array.array("I")
        self._found: dict[bytes, bool] = {}
        self._bytes_to_search = self._size * searches
        self._kept: dict[str, bytes] = {}

    def spells(self, word: bytes) -> bool:
        """A collision of hashes can only make a word seem known, which accuses nobody."""
        if self._hashes is None and self._bytes_to_search > 0:
            if word not in self._found:
                self._found[word] = self._search(word)
            return self._found[word]
        hashes, wanted = self.listed(), zlib.crc32(word)
        index = bisect.bisect_left(hashes, wanted)
        return index < len(hashes) and hashes[index] == wanted

    @property
    def is_at_hand(self) -> bool:
        """Whether a question would read nothing from the disk."""
        return self._hashes is not None or len(self._kept) == len(self._files)

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Each file's path and content. They are kept while a small stock is being searched."""
        for path, _, _ in self._files:
            data = self._kept[path] if path in self._kept else _read(path)
            if self._hashes is None and self._size <= _MAX_KEPT_BYTES:
                self._kept[path] = data
            yield path, data

    def listed(self) -> array.array[int]:
        if self._hashes is None:
            words: set[bytes] = set()
            for _, data in self.contents():
                words.update(split_words(data))
            self._hashes = array.array("I", sorted(map(zlib.crc32, words)))
            self._kept, self._found = {}, {}
            with contextlib.suppress(OSError):
                data = self._hashes.tobytes()
                write_whole(self._cache_file(), _checksum(data) + data)
        return self._hashes

    def _search(self, word: bytes) -> bool:
        for _, data in self.contents():
            self._bytes_to_search -= len(data)
            if has_word(data, word):
                return True
        return False

    def _recalled(self) -> array.array[int] | None:
        data = _read(str(self._cache_file()))
        return array.array("I", data[4:]) if data and data[:4] == _checksum(data[4:]) else None

    def _cache_file(self) -> Path:
        listing = repr(self._files).encode(errors="replace")
        return cache_folder("words", hashlib.sha256(listing).hexdigest())


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.readall()
    except OSError:
        return b""
