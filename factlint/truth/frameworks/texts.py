"""Searches of source text, for questions that are not worth a parse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.tree import Tree


def readable(tree: Tree, paths: Iterable[str]) -> Iterator[File]:
    for path in paths:
        try:
            if (file := tree.file(path)) and file.text:
                yield file
        except Unreadable:
            continue


def python_mentioning(tree: Tree, *texts: str) -> Iterator[File]:
    """The repository's Python files that spell all the words of any of these texts."""
    paths = {path for text in texts for path in tree.mentioning(text) if path.endswith(".py")}
    return readable(tree, sorted(paths))
