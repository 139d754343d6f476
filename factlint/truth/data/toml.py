"""TOML. tomli gives the values and judges the syntax; tree-sitter says where each is written."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import tomli
import tree_sitter
import tree_sitter_toml

from factlint.errors import Unreadable
from factlint.truth.data.node import MAX_DEPTH, TOO_DEEP, Malformed, Node, string_node
from factlint.truth.file import File

_LANGUAGE = tree_sitter.Language(tree_sitter_toml.language())
Path = tuple[str | int, ...]
Range = tuple[int, int]


def read(file: File) -> tuple[Node, ...]:
    try:
        table = tomli.loads(file.text)
        return (_Places(file).node(table, (), 0),)
    except tomli.TOMLDecodeError as error:
        raise Malformed(file, error.pos, "TOML", error.msg) from error
    except RecursionError:
        raise Unreadable(file.path, TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(file.path, "has a number that is too long") from error


class _Places:
    def __init__(self, file: File) -> None:
        self.file = file
        self.keys: dict[Path, Range] = {}
        self.values: dict[Path, Range] = {(): (0, len(file.text))}
        self.lengths: Counter[Path] = Counter()
        # One byte a character, so that the parser's offsets are the text's.
        source = file.text.encode("ascii", "replace")
        for child in _parts(tree_sitter.Parser(_LANGUAGE).parse(source).root_node):
            if child.type in ("table", "table_array_element"):
                self._table(child)
            elif child.type == "pair":
                self._pair(child, ())

    def node(self, value: Any, path: Path, near: int) -> Node:
        if len(path) > MAX_DEPTH:
            raise Unreadable(self.file.path, TOO_DEEP)
        start, end = self.values.get(path) or self._search(value, near)
        if isinstance(value, str):
            return string_node(self.file, start, end, value)
        if isinstance(value, list):
            items = [self.node(item, (*path, index), start) for index, item in enumerate(value)]
            return Node(self.file, "sequence", start, end, items=items)
        if isinstance(value, dict):
            entries = {}
            for name, item in value.items():
                place = self.keys.get((*path, name)) or self._search(name, start)
                key = string_node(self.file, *place, name)
                entries[name] = key, self.node(item, (*path, name), key.end)
            return Node(self.file, "mapping", start, end, entries=entries)
        text = self.file.text[start:end] if end > start else str(value).lower()
        typed = value if isinstance(value, int | float) else text
        return Node(self.file, "scalar", start, end, text, typed)

    def _search(self, value: Any, near: int) -> Range:
        """For what the grammar, which stops at TOML 1.0, could not place."""
        if isinstance(value, str):
            pattern = re.compile(rf"(?<![\w-]){re.escape(value)}(?![\w-])")
            if found := pattern.search(self.file.text, near):
                return found.span()
        return near, near

    def _table(self, table: tree_sitter.Node) -> None:
        header, *pairs = _parts(table)
        path = self._key(header, ())
        if table.type == "table_array_element":
            path = path[:-1] if isinstance(path[-1], int) else path
            self.lengths[path] += 1
            path = (*path, self.lengths[path] - 1)
        self.values[path] = table.byte_range
        for pair in pairs:
            self._pair(pair, path)

    def _pair(self, pair: tree_sitter.Node, path: Path) -> None:
        if pair.type == "pair" and len(parts := _parts(pair)) == 2:
            self._value(parts[1], self._key(parts[0], path))

    def _value(self, value: tree_sitter.Node, path: Path) -> None:
        self.values[path] = value.byte_range
        if value.type == "array":
            for index, item in enumerate(_parts(value)):
                self._value(item, (*path, index))
        elif value.type == "inline_table":
            for pair in _parts(value):
                self._pair(pair, path)

    def _key(self, key: tree_sitter.Node, path: Path) -> Path:
        """The path that a key leads to. An array of tables stands for its latest table."""
        for part in _simple_keys(key):
            name = self.file.text[part.start_byte : part.end_byte]
            if part.type == "quoted_key" and not part.has_error:
                name = tomli.loads(f"key = {name}")["key"] if "\\" in name else name[1:-1]
            path = (*path, name)
            self.keys.setdefault(path, part.byte_range)
            self.values.setdefault(path, part.byte_range)
            if self.lengths[path]:
                path = (*path, self.lengths[path] - 1)
        return path


def _parts(node: tree_sitter.Node) -> list[tree_sitter.Node]:
    return [child for child in node.named_children if child.type not in ("comment", "ERROR")]


def _simple_keys(key: tree_sitter.Node) -> Iterator[tree_sitter.Node]:
    if key.type != "dotted_key":
        return iter([key])
    return itertools.chain.from_iterable(map(_simple_keys, _parts(key)))
