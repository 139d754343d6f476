"""One version of one file, and whatever has been derived from its content."""

from __future__ import annotations

import bisect
import importlib.util
import itertools
import weakref
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from factlint.errors import Unreadable
from factlint.model import Span

T = TypeVar("T")
PYTHON_SUFFIXES = (".py", ".pyi")


def decode(path: str, data: bytes) -> str:
    """A file's text, with no byte order mark and with `\\n` line ends."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unreadable(path, "is UTF-16; save it as UTF-8")
    if b"\0" in data[:8000]:
        raise Unreadable(path, "is binary")
    try:
        if path.endswith(PYTHON_SUFFIXES):
            return importlib.util.decode_source(data)
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except (UnicodeError, SyntaxError, LookupError) as error:
        raise Unreadable(path, f"is not valid UTF-8 or in a declared encoding: {error}") from error


class File:
    """`path` is relative to the repository's root, or absolute for an installed file."""

    def __init__(self, path: str, read: Callable[[], bytes], other: File | None = None) -> None:
        """`other` is another version of the file, from whose results a reader may borrow."""
        self.path = path
        self._other = other and weakref.ref(other)
        self.folder, _, self.name = path.rpartition("/")
        self._read = read
        self._derived: dict[Callable[[File], Any], Any] = {}
        self._held: dict[str, bool] = {}

    def __repr__(self) -> str:
        return f"File({self.path!r})"

    @cached_property
    def text(self) -> str:
        """Raises `Unreadable`, which the engine lists under `unchecked`."""
        return decode(self.path, self._read())

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def holds(self, text: str) -> bool:
        """`text in self.text`. What another version lacked is looked for only in the new lines."""
        if text not in self._held:
            other = self._other and self._other()
            was_absent = other and other._held.get(text) is False and "\n" not in text
            self._held[text] = text in (self._new_lines if was_absent else self.text)
        return self._held[text]

    @cached_property
    def _new_lines(self) -> str:
        other = self._other and self._other()
        return "\n".join(set(self.lines).difference(other.lines)) if other else self.text

    def derive(self, reader: Callable[[File], T]) -> T:
        """`reader(self)`, computed once per version. The reader must use nothing but this file."""
        if reader not in self._derived:
            try:
                self._derived[reader] = reader(self)
            except Unreadable as error:
                self._derived[reader] = error
        derived = self._derived[reader]
        if isinstance(derived, Unreadable):
            raise derived.with_traceback(None)
        return cast(T, derived)

    def derived_from_other(self, reader: Callable[[File], T]) -> T | None:
        """What the reader gave for another version, if that is at hand."""
        other = self._other and self._other()
        derived = other._derived.get(reader) if other else None
        return None if isinstance(derived, Unreadable) else cast("T | None", derived)

    def forget(self) -> None:
        """What was derived points back here, and would otherwise wait for the garbage collector."""
        self._derived.clear()

    @property
    def weight(self) -> int:
        """How much text has been read and parsed, as a measure of the memory that it takes."""
        is_parsed = any(not isinstance(value, set | frozenset) for value in self._derived.values())
        return len(self.__dict__.get("text", "")) // (1 if is_parsed else 50)

    def span(self, start: int, end: int) -> Span:
        """The span between two offsets into `text`."""
        return Span(self.path, *self.position(start), *self.position(end))

    def find(self, text: str, line: int, column: int = 1) -> Span:
        """The span of the text's next occurrence from a position, or else of the line's rest."""
        start = self.offset(line, column)
        found = self.text.find(text, start) if text else -1
        if found < 0:
            return Span(self.path, line, column, line, max(column, len(self.lines[line - 1])) + 1)
        return self.span(found, found + len(text))

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect.bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int = 1) -> int:
        return self._line_starts[line - 1] + column - 1

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def text_of(self, span: Span) -> str:
        start, end = self.offsets(span)
        return self.text[start:end]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.lines[:-1])]
