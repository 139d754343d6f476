"""The classes of a file, and the text of a class."""

from __future__ import annotations

import ast

from factlint.truth.python.definitions import Definition
from factlint.truth.python.source import PythonSource


def classes_in(source: PythonSource | None) -> list[Definition]:
    return [Definition(source, node) for node in source.nodes(ast.ClassDef)] if source else []


def class_text(cls: Definition) -> str:
    return cls.source.file.text_of(cls.source.span(cls.node))
