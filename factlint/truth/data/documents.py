"""Chooses a data file's reader, and loads that reader's library only when it is needed."""

from __future__ import annotations

import functools
import importlib
import posixpath
from collections.abc import Callable
from typing import Literal, cast

from factlint.errors import Unreadable
from factlint.truth.data.node import Node
from factlint.truth.file import File
from factlint.truth.tree import Tree

Format = Literal["yaml", "toml", "json", "ini"]
_FORMATS: dict[str, Format] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".toml": "toml",
    ".json": "json",
    ".jsonc": "json",
    ".ini": "ini",
    ".cfg": "ini",
}
DATA_FILES = tuple(f"*{suffix}" for suffix in _FORMATS)


def format_of(path: str) -> Format | None:
    return _FORMATS.get(posixpath.splitext(path)[1].lower())


def documents(file: File, format: Format | None = None) -> tuple[Node, ...]:
    """Raises `Unreadable`, or its subclass `Malformed`. The format defaults to the suffix's."""
    format = format or format_of(file.path)
    if format is None:
        raise Unreadable(file.path, "is not named as a YAML, TOML, JSON or INI file")
    return file.derive(_reader(format))


def document(file: File, format: Format | None = None) -> Node:
    """The first document. An empty file gives an empty mapping."""
    return next(iter(documents(file, format)), None) or Node(file, "mapping", 0, 0)


def document_at(tree: Tree, path: str, format: Format | None = None) -> Node | None:
    """None if the file is missing or cannot be read."""
    file = tree.file(path)
    try:
        return document(file, format) if file else None
    except Unreadable:
        return None


@functools.cache
def _reader(format: Format) -> Callable[[File], tuple[Node, ...]]:
    module = importlib.import_module(f"{__package__}.{format}")
    return cast(Callable[[File], tuple[Node, ...]], module.read)
