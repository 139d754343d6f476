"""YAML, built from libyaml's events so that depth and aliases can be bounded as they come."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from factlint.errors import Unreadable
from factlint.truth.data.node import ESCAPED, MAX_DEPTH, TOO_DEEP, Malformed, Node
from factlint.truth.file import File

MAX_ALIASED_VALUES = 500_000
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge)")
_SPELLINGS = {'"': ESCAPED, "'": re.compile(r"(?P<shown>''|\S)")}
_PROPERTIES = r"(?:[&!]\S*\s+)*"
_OPENING = re.compile(rf"""{_PROPERTIES}(?:["']|[|>].*)?""")
# YAML 1.2's core schema, in which `on` and `no` are strings.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}|0o[0-7]+|0x[0-9a-fA-F]{1,100}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")


def read(file: File) -> tuple[Node, ...]:
    try:
        return tuple(_Composer(file).documents())
    except yaml.MarkedYAMLError as error:
        problem = " ".join(filter(None, (error.problem, error.context)))
        if "nesting depth" in problem:
            raise Unreadable(file.path, TOO_DEEP) from error
        offset = error.problem_mark.index if error.problem_mark else 0
        raise Malformed(file, offset, "YAML", problem) from error
    except yaml.reader.ReaderError as error:
        offset = max(file.text.find(chr(max(error.character, 0))), 0)
        raise Malformed(file, offset, "YAML", error.reason) from error


class _Composer:
    def __init__(self, file: File) -> None:
        self.file = file
        self.events: Iterator[Any] = yaml.parse(file.text, _LOADER)
        # Each anchor's node, size and height; None until the node is complete.
        self.anchors: dict[str, tuple[Node, int, int] | None] = {}
        self.count = self.aliased = self.deepest = 0

    def documents(self) -> Iterator[Node]:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self.compose(next(self.events), 0)

    def compose(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        count, deepest, self.deepest = self.count, self.deepest, 0
        self.add(1, depth)
        if event.anchor:
            self.anchors[event.anchor] = None
        is_scalar = isinstance(event, yaml.ScalarEvent)
        node = self.scalar(event) if is_scalar else self.collection(event, depth)
        if event.tag and not _STANDARD_TAG.fullmatch(event.tag):
            node.tag = event.tag
        if event.anchor:
            self.anchors[event.anchor] = node, self.count - count, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return node

    def add(self, count: int, depth: int) -> None:
        self.count += count
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise Unreadable(self.file.path, TOO_DEEP)

    def alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self.anchors:
            # The name is left out, since it may be a password that starts with a star.
            problem = "no anchor of this name comes before this alias"
            raise Malformed(self.file, event.start_mark.index, "YAML", problem)
        if not (anchored := self.anchors[event.anchor]):
            raise Unreadable(self.file.path, f"has an anchor &{event.anchor} that holds itself")
        node, size, height = anchored
        self.add(size, depth + height)
        self.aliased += size
        if self.aliased > MAX_ALIASED_VALUES:
            cause = f"has aliases that expand to more than {MAX_ALIASED_VALUES:,} values"
            raise Unreadable(self.file.path, cause)
        return node

    def scalar(self, event: Any) -> Node:
        start, end, text = event.start_mark.index, event.end_mark.index, event.value
        is_string = event.style or (event.tag and event.tag.endswith(":str"))
        node = Node(self.file, "scalar", start, end, text, text if is_string else _typed(text))
        if event.style or event.tag or event.anchor:
            opening = _OPENING.match(self.file.text, start, end)
            node.opening = len(opening[0]) if opening else 0
            node.spelling = _SPELLINGS.get(event.style, node.spelling)
        return node

    def collection(self, opening: Any, depth: int) -> Node:
        children = []
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            children.append(self.compose(event, depth + 1))
        start, end = opening.start_mark.index, event.end_mark.index
        if isinstance(opening, yaml.SequenceStartEvent):
            return Node(self.file, "sequence", start, end, items=children)
        node = Node(self.file, "mapping", start, end)
        for key, value in zip(children[::2], children[1::2], strict=True):
            if key.text == "<<" and not key.opening:
                for merged in value.items or [value]:
                    node.entries = merged.entries | node.entries
                    node.tag = node.tag or merged.tag
            else:
                name = key.text if key.kind == "scalar" else self.file.text[key.start : key.end]
                node.entries[name] = key, value
        return node


def _typed(text: str) -> str | int | float | bool | None:
    if len(text) < 6 and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text, 0 if text.startswith(("0o", "0x")) else 10)
    return float(text) if _FLOAT.fullmatch(text) else text
