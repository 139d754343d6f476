"""Every function of one name, anywhere: what a method of an unknown receiver may be."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.truth.python.syntax.expressions import decorator_names
from factlint.truth.python.syntax.source import Function, sources_binding
from factlint.truth.python.words.installed_words import LIBRARY, installed_words
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_NESTED = re.compile(rb"\[[^\[\]]*\]|\([^()]*\)|#.*")
_PARAMETER = re.compile(rb"(?:^|,)\s*(\w+)")
_PLAIN_DECORATORS = {"staticmethod", "classmethod", "abstractmethod", "override", "overload"}


@dataclass(frozen=True)
class Parameters:
    # Those that can be given by keyword, in order, less `self` or `cls`.
    names: tuple[str, ...]
    # It has `**kwargs`, or is something whose parameters cannot be read.
    takes_any: bool
    # How many of the names can be given by position.
    positional: int = 0

    @classmethod
    def of(cls, function: ast.AST) -> Parameters:
        if not isinstance(function, Function):
            return cls((), True)
        given = function.args
        names = (parameter.arg for parameter in (*given.args, *given.kwonlyargs))
        is_wrapped = bool(set(decorator_names(function)) - _PLAIN_DECORATORS)
        positional = _without_self(parameter.arg for parameter in given.args)
        return cls(_without_self(names), is_wrapped or given.kwarg is not None, len(positional))


@fact
def namesakes(truth: Truth, method: str) -> tuple[Parameters, ...]:
    return (*_in_repository(truth, method), *_installed(truth, method))


def _in_repository(truth: Truth, method: str) -> Iterator[Parameters]:
    for source in sources_binding(truth, method):
        stores = [
            use for use in source.attributes.get(method, ()) if isinstance(use.ctx, ast.Store)
        ]
        for node in (*stores, *source.binders.get(method, ())):
            is_member = node in stores or isinstance(source.scope(node), ast.ClassDef | ast.Module)
            if is_member and not isinstance(node, ast.alias):
                yield Parameters.of(node)


@fact
def _installed(truth: Truth, method: str) -> tuple[Parameters, ...]:
    """Headers are read as text, since there can be hundreds."""
    words, name = installed_words(truth), re.escape(method.encode())
    # A class, or an alias in a class body, shows no parameters here.
    shapes = rb"def %s\((.*?)\)(?::| ->)|class %s\b|\n    %s = \w+\n"
    header = re.compile(shapes % (name, name, name), re.DOTALL)
    found = []
    for package in [package for package in words.places if package != LIBRARY]:
        truth.seconds_left()
        for _, data in words.sources_holding(package, method):
            for match in header.finditer(data):
                flat = _NESTED.sub(b"", _NESTED.sub(b"", match[1] or b"**"))
                positional = len(_names_in(flat.partition(b"*")[0]))
                found.append(Parameters(_names_in(flat), b"**" in flat, positional))
    return tuple(dict.fromkeys(found))


def _names_in(header: bytes) -> tuple[str, ...]:
    return _without_self(parameter.decode() for parameter in _PARAMETER.findall(header))


def _without_self(names: Iterator[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in ("self", "cls"))
