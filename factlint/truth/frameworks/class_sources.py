"""What the source of a class, and the code around it, shows."""

from __future__ import annotations

import re
from collections.abc import Iterable

from factlint.truth.file import File
from factlint.truth.python.resolution.definitions import Definition, classes_in, definitions_among
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.source import sources_at
from factlint.truth.texts import python_mentioning
from factlint.truth.truth import Truth

_PASSED_TO_SETTER = re.compile(r"""(?:setattr|_to_class)\(\s*(\w+),\s*[^\s"']""")
_ADDED_TO = re.compile(r"""\b(\w+)\.add_to_class\(\s*[^\s"']""")
_ADDS_MEMBERS = re.compile(r"setattr\(|_to_class\(|\b(cls|klass|model)\w*\.\w+ = ")


def classes_of(truth: Truth, files: Iterable[File]) -> list[Definition]:
    """Every class of those files that can be parsed."""
    sources = sources_at(truth, dict.fromkeys(file.path for file in files))
    return [cls for source in sources for cls in classes_in(source)]


def class_text(cls: Definition) -> str:
    return cls.source.file.text_of(cls.source.span(cls.node))


def is_extended(truth: Truth, cls: Definition) -> bool:
    """Whether a decorator, or other code, may give a class members with computed names."""
    for decorator in getattr(cls.node, "decorator_list", ()):
        named = callee_of(decorator)
        found = definitions_among(resolve(truth, cls.source, named))
        is_readable = found and all(d.is_function or d.is_class for d in found)
        if not is_readable or any(_ADDS_MEMBERS.search(class_text(d)) for d in found):
            return True
    setters = ("setattr", "add_to_class", "contribute_to_class")
    files = python_mentioning(truth, *(f"{cls.name} {setter}" for setter in setters))
    return any(cls.name in file.derive(_given_computed_members) for file in files)


def _given_computed_members(file: File) -> set[str]:
    by_method = _ADDED_TO.findall(file.text) if ".add_to_class(" in file.text else []
    return {*_PASSED_TO_SETTER.findall(file.text), *by_method}


def snake_case(name: str) -> str:
    """`HTTPLog` is `http_log`, as boto3 and Flask-SQLAlchemy derive names."""
    return re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
