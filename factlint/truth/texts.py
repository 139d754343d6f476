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


def python_paths(tree: Tree, *texts: str) -> list[str]:
    """The repository's Python files that spell all the words of any of these texts, in order."""
    return sorted({p for text in texts for p in tree.mentioning(text) if p.endswith(".py")})


def python_mentioning(tree: Tree, *texts: str) -> Iterator[File]:
    """The files of `python_paths` that can be read."""
    return readable(tree, python_paths(tree, *texts))
