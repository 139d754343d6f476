"""A value in a data file, with its position."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from factlint.errors import Unreadable
from factlint.model import Span
from factlint.truth.file import File

MAX_DEPTH = 100
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"

# How a string is spelled. Each group `shown` stands for one visible character of its value.
VERBATIM = re.compile(r"(?P<shown>\S)")
ESCAPED = re.compile(
    r"\\[nrtfv\s]|(?P<shown>(?i:\\ud[89ab]\w\w\\u\w{4})|\\x\w\w|\\u\w{4}|\\U\w{8}|\\.|\S)"
)


class Malformed(Unreadable):
    """The file breaks its format's syntax."""

    def __init__(self, file: File, offset: int, language: str, problem: str) -> None:
        offset = min(offset, len(file.text.rstrip()))
        self.span = file.span(offset, min(offset + 1, len(file.text)))
        self.language = language
        self.problem = problem
        where = f"line {self.span.line}, column {self.span.column}"
        super().__init__(file.path, f"is not valid {language}: {problem} ({where})")


@dataclass(eq=False, repr=False)
class Node:
    """Accessors that do not fit a node's kind come back empty, so any shape is safe to walk."""

    file: File
    kind: Literal["mapping", "sequence", "scalar"]
    # Offsets into the file's text.
    start: int
    end: int
    # A scalar's content, whatever its type: `3.10` has the text "3.10" and the value 3.1.
    text: str = ""
    value: str | int | float | bool | None = None
    # A YAML tag such as `!reference`: the value is then whatever the file's reader makes of it.
    tag: str = ""
    # A mapping's key and value nodes, by the key's text. Merge keys are applied.
    entries: dict[str, tuple[Node, Node]] = field(default_factory=dict)
    items: list[Node] = field(default_factory=list)
    # How many characters of quote or header come before a scalar's content.
    opening: int = 0
    spelling: re.Pattern[str] = VERBATIM

    def __repr__(self) -> str:
        return f"Node({self.kind} at {self.file.path}:{self.line})"

    @property
    def span(self) -> Span:
        return self.file.span(self.start, self.end)

    @property
    def line(self) -> int:
        return self.file.position(self.start)[0]

    def get(self, *path: str | int) -> Node | None:
        """The value under these keys and indexes."""
        node = self
        for step in path:
            if isinstance(step, str) and step in node.entries:
                node = node.entries[step][1]
            elif isinstance(step, int) and -len(node.items) <= step < len(node.items):
                node = node.items[step]
            else:
                return None
        return node

    def text_at(self, *path: str | int) -> str:
        """The text of the scalar under these keys, or an empty string."""
        node = self.get(*path)
        return node.text if node and node.value is not None else ""

    def key(self, name: str) -> Node:
        """The node of a key that this mapping has."""
        return self.entries[name][0]

    def pairs(self, *path: str) -> Iterator[tuple[Node, Node]]:
        """The keys and values of the mappings that `select` finds."""
        for node in self.select(*path):
            yield from node.entries.values()

    def children(self) -> list[Node]:
        return self.items or [value for _, value in self.entries.values()]

    def select(self, *path: str) -> list[Node]:
        """All values under these keys. `*` is every value of a mapping or item of a sequence."""
        nodes = [self]
        for step in path:
            if step == "*":
                nodes = [child for node in nodes for child in node.children()]
            else:
                nodes = [node.entries[step][1] for node in nodes if step in node.entries]
        return list(dict.fromkeys(nodes))

    def strings(self, *path: str) -> list[Node]:
        """The untagged scalars that `select` finds, alone or in (nested) sequences."""
        found = []
        for node in self.select(*path):
            if not node.tag:
                found += [node] if node.value is not None else []
                found += [string for item in node.items for string in item.strings()]
        return found

    def walk(self) -> Iterator[tuple[tuple[str | int, ...], Node]]:
        """This node and all below it, each once, with the keys and indexes that lead to it."""
        seen = set()
        pending: list[tuple[tuple[str | int, ...], Node]] = [((), self)]
        while pending:
            path, node = pending.pop()
            if node not in seen:
                seen.add(node)
                yield path, node
                below: list[tuple[str | int, Node]] = [*enumerate(node.items)]
                below += [(name, value) for name, (_, value) in node.entries.items()]
                pending += [((*path, step), child) for step, child in reversed(below)]

    def plain(self) -> Any:
        """The value as dictionaries, lists and scalars."""
        if self.kind == "mapping":
            return {name: value.plain() for name, (_, value) in self.entries.items()}
        return [item.plain() for item in self.items] if self.kind == "sequence" else self.value

    def span_of(self, start: int = 0, end: int | None = None) -> Span:
        """Where `text[start:end]` is written, past any quotes, escapes, indents and folds."""
        end = len(self.text) if end is None else end
        first = len("".join(self.text[:start].split()))
        shown = self._shown[first : first + len("".join(self.text[start:end].split()))]
        return self.file.span(shown[0][0], shown[-1][1]) if shown else self.span

    @cached_property
    def _shown(self) -> list[tuple[int, int]]:
        matches = self.spelling.finditer(self.file.text, self.start + self.opening, self.end)
        return [match.span() for match in matches if match["shown"]]


def string_node(file: File, start: int, end: int, text: str) -> Node:
    """A string of JSON or TOML, in whichever quotes it stands."""
    written = file.text[start:end]
    quote = written[:1] if written[:1] in ("'", '"') else ""
    opening = len(quote) * (3 if written.startswith(quote * 3) else 1)
    spelling = ESCAPED if quote == '"' else VERBATIM
    return Node(file, "scalar", start, end, text, text, opening=opening, spelling=spelling)
