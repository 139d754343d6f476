"""What the source of a class, and the code around it, shows."""

from __future__ import annotations

import ast
import re

from factlint.truth.frameworks.texts import python_mentioning
from factlint.truth.python.definitions import Definition
from factlint.truth.python.expressions import callee_of
from factlint.truth.python.source import PythonSource
from factlint.truth.python.symbols import resolve
from factlint.truth.truth import Truth

_ADDS_MEMBERS = re.compile(r"setattr\(|_to_class\(|\b(cls|klass|model)\w*\.\w+ = ")


def classes_in(source: PythonSource | None) -> list[Definition]:
    return [Definition(source, node) for node in source.nodes(ast.ClassDef)] if source else []


def class_text(cls: Definition) -> str:
    return cls.source.file.text_of(cls.source.span(cls.node))


def is_extended(truth: Truth, cls: Definition) -> bool:
    """Whether a decorator, or other code, may give a class members with computed names."""
    for decorator in getattr(cls.node, "decorator_list", ()):
        named = callee_of(decorator)
        found = [d for d in resolve(truth, cls.source, named) if isinstance(d, Definition)]
        is_readable = found and all(d.is_function or d.is_class for d in found)
        if not is_readable or any(_ADDS_MEMBERS.search(class_text(d)) for d in found):
            return True
    name = cls.name
    computed = re.compile(
        rf"""(setattr\(\s*{name},|\b{name}\.add_to_class\(|_to_class\(\s*{name},)\s*[^\s"']"""
    )
    setters = ("setattr", "add_to_class", "contribute_to_class")
    files = python_mentioning(truth, *(f"{name} {setter}" for setter in setters))
    return any(computed.search(file.text) for file in files)
