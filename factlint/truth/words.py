"""The reverse index: which files spell a word.

A claim has to spell the fact that it relies on, in any kind of file, so this one index finds
both the definitions of a name and the claims on it.
"""

from __future__ import annotations

import contextlib
import itertools
import re
import string
from collections import defaultdict

from factlint.changes.snapshot import Listing, Snapshot
from factlint.errors import Unreadable

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_SEPARATE = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
# Words in these roles are indexed a second time, behind a mark that no word holds.
DEFINED, BASE, IMPORTED = b"def ", b"base ", b"import "
_FUNCTION = re.compile(rb"def +([\w\x80-\xff]+)")
_CLASS = re.compile(rb"class +([\w\x80-\xff]+)(?:[\[(]([^:]*))?")
_ALIASED = re.compile(rb" (?:([A-Z_]\w*) as |= ([A-Z]\w*)\r?\n)")
_IMPORTS = re.compile(rb"import (\w+)"), re.compile(rb"from (\w+)[\w.]* import ")
_MAX_NEAR = 60
_MAX_INDEXED_BYTES = 2 * 1024 * 1024
# These hold neither claims nor definitions, and can outweigh the source.
_UNINDEXED = (".po", ".mo", ".svg", ".png", ".jpg", ".gif", ".map", ".min.js", ".css", ".lock")


def split_words(data: bytes) -> list[bytes]:
    return data.removeprefix(b"\xef\xbb\xbf").translate(_SEPARATE).split()


def words_in(data: bytes) -> set[bytes]:
    return set(split_words(data))


def has_word(data: bytes, word: bytes) -> bool:
    """Whether `words_in` would give the word. Far quicker, for a few words."""
    start = data.find(word)
    while start >= 0:
        edges = data[max(start - 1, 0) : start] + data[start + len(word) : start + len(word) + 1]
        if not edges.translate(_SEPARATE).strip():
            return True
        start = data.find(word, start + 1)
    return False


def word_start(text: str) -> str:
    """A pattern for the text at the start of a word. `re` finds it far sooner than with `\\b`."""
    return rf"{re.escape(text)}(?<!\w{re.escape(text)})"


def words_of(text: str) -> set[bytes]:
    return words_in(text.encode(errors="replace"))


class WordIndex:
    """Follows whichever snapshot it is asked about, at the cost of their difference."""

    def __init__(self) -> None:
        self._snapshot: Snapshot | None = None
        # The words of the file that was taken in last, since it is the likeliest to change next.
        self._last: tuple[str, set[bytes]] = "", set()
        self._paths: defaultdict[bytes, list[str]] = defaultdict(list)

    def mentioning(self, snapshot: Snapshot, text: str) -> frozenset[str]:
        """The files that spell every word of the text."""
        self.follow(snapshot)
        postings = sorted((self._paths.get(word, []) for word in words_of(text)), key=len)
        return frozenset(postings[0]).intersection(*postings[1:]) if postings else frozenset()

    def marked(self, snapshot: Snapshot, mark: bytes, word: str) -> frozenset[str]:
        self.follow(snapshot)
        return frozenset(self._paths.get(mark + word.encode(errors="replace"), ()))

    def near(self, snapshot: Snapshot, word: str) -> list[str]:
        """The words of the tree that are spelled most like this one."""
        from rapidfuzz import fuzz, process

        self.follow(snapshot)
        close = process.extract(
            word.encode(), self._paths.keys(), scorer=fuzz.ratio, limit=None, score_cutoff=55
        )
        best = sorted((-score, found) for found, score, _ in close if b" " not in found)[:_MAX_NEAR]
        return [found.decode(errors="replace") for _, found in best]

    def advance(self, snapshot: Snapshot, files: int) -> bool:
        """Take in at most this many more files. Returns whether the index has caught up."""
        held = self._snapshot or Snapshot(Listing(snapshot.listing.git, None))
        waiting = snapshot.differences(held)
        step = {path: snapshot.entry(path) for path in itertools.islice(waiting, files)}
        self.follow(held.updated(step) if len(waiting) > files else snapshot)
        return len(waiting) <= files

    def follow(self, snapshot: Snapshot) -> None:
        old, self._snapshot = self._snapshot, snapshot
        if old is snapshot:
            return
        for path in snapshot.differences(old) if old else snapshot.paths():
            then = self._last[1] if self._last[0] == path else _words(old, path) if old else set()
            now = _words(snapshot, path)
            self._last = path, now
            for word in then - now:
                with contextlib.suppress(ValueError):
                    self._paths[word].remove(path)
                if not self._paths[word]:
                    del self._paths[word]
            for word in now - then if then else now:
                self._paths[word].append(path)


def _words(snapshot: Snapshot, path: str) -> set[bytes]:
    if path.endswith(_UNINDEXED):
        return set()
    try:
        data = snapshot.read(path)
    except Unreadable:
        return set()
    if len(data) > _MAX_INDEXED_BYTES or b"\0" in data[:8000]:
        return set()
    words = words_in(data)
    if path.endswith(".py"):
        classes = _CLASS.findall(data)
        bases = [*(written for _, written in classes), *map(b"".join, _ALIASED.findall(data))]
        words.update(DEFINED + name for name in (*_FUNCTION.findall(data), *dict(classes)))
        words.update(BASE + name for name in words_in(b" ".join(bases)))
        words.update(IMPORTED + name for found in _IMPORTS for name in found.findall(data))
    return words
