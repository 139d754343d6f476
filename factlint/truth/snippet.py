"""Text that was cut from a file, and that still knows where each part of it stood."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from factlint.model import Span
from factlint.truth.file import File
from factlint.truth.tree import is_installed, join

# Stands for text that is known only at run time, such as a variable's value.
HOLE = "\ue000"
# Stands for the absolute path of the repository, wherever it is checked out.
ROOT = "/\ue001"
_NOT_LITERAL = re.compile(
    rf"[{HOLE}*?\[\]{{}}<>$%\\…\n]|^[~-]|\.\.\.|:(/|$)|(^|/)path/to(/|$)", re.IGNORECASE
)


@dataclass(frozen=True)
class Snippet:
    text: str
    # The span between two offsets into `text`.
    locate: Callable[[int, int], Span]

    @classmethod
    def of(cls, file: File, start: int = 0, end: int | None = None) -> Snippet:
        return cls(file.text, file.span).cut(start, end)

    @classmethod
    def joined(cls, parts: Sequence[Snippet], separator: str = "\n") -> Snippet:
        """A span that starts in one part ends with that part."""
        starts = [0, *itertools.accumulate(len(part.text) + len(separator) for part in parts)]

        def locate(start: int, end: int) -> Span:
            index = min(bisect.bisect_right(starts, start), len(parts)) - 1
            part, offset = parts[index], starts[index]
            return part.locate(start - offset, min(end - offset, len(part.text)))

        return cls(separator.join(part.text for part in parts), locate)

    @property
    def span(self) -> Span:
        return self.locate(0, len(self.text))

    @property
    def is_literal(self) -> bool:
        """False for a glob, a placeholder, a URL and whatever has a hole."""
        return bool(self.text) and not _NOT_LITERAL.search(self.text)

    def cut(self, start: int, end: int | None = None) -> Snippet:
        return Snippet(self.text[start:end], lambda a, b: self.locate(start + a, start + b))

    def meaning(self, value: str) -> Snippet:
        """The value that this text evaluates to, in this text's place."""
        found = self.text.find(value)
        if found < 0 or not value:
            return Snippet(value, lambda a, b: self.span)
        return self.cut(found, found + len(value))

    def find_all(self, pattern: str = r"\S+") -> list[Snippet]:
        """Each match or, if the pattern has groups, the last group of each match."""
        matches = re.finditer(pattern, self.text)
        return [self.cut(*match.span(match.lastindex or 0)) for match in matches]

    def partition(self, separator: str) -> tuple[Snippet, Snippet]:
        """What stands before the separator, and what stands after it."""
        head = self.text.partition(separator)[0]
        return self.cut(0, len(head)), self.cut(min(len(head) + len(separator), len(self.text)))

    def sub(self, pattern: str, replace: str | Callable[[re.Match[str]], str]) -> Snippet:
        """Like `re.sub`. A replacement is located where the text that it replaced stood."""
        pieces: list[str] = []
        # Each replacement's start and end: in the new text, then in this one.
        edits = [(0, 0, 0, 0)]
        for match in re.finditer(pattern, self.text):
            _, new_end, _, old_end = edits[-1]
            value = replace if isinstance(replace, str) else replace(match)
            pieces += [self.text[old_end : match.start()], value]
            start = new_end + match.start() - old_end
            edits.append((start, start + len(value), *match.span()))

        def source(offset: int) -> tuple[int, int]:
            index = bisect.bisect_right(edits, max(offset, 0), key=lambda edit: edit[0]) - 1
            _, new_end, old_start, old_end = edits[index]
            moved = old_end + offset - new_end
            return (old_start, old_end) if 0 <= offset < new_end else (moved, moved + 1)

        text = "".join(pieces) + self.text[edits[-1][3] :]
        return Snippet(text, lambda a, b: self.locate(source(a)[0], source(max(a, b - 1))[1]))


def resolve_path(folder: str, path: str) -> str | None:
    """The repository path that is meant, or None if it lies outside or has a hole."""
    if path.startswith(ROOT):
        folder, path = "", path.removeprefix(ROOT).lstrip("/")
    if HOLE in path or ROOT in path or is_installed(path) or path.startswith("~"):
        return None
    resolved = join(folder, path)
    return None if resolved.partition("/")[0] == ".." else resolved
