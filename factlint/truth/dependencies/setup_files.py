"""Dependencies in setup.cfg, and in setup.py read as text."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from factlint.truth.data.documents import document
from factlint.truth.dependencies.model import (
    Dependency,
    Manifest,
    Role,
    Stated,
    listed,
    logical_lines,
    parse_requirement,
    stated,
)
from factlint.truth.dependencies.requirements import tox_dependencies
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import normalise
from factlint.truth.python.syntax.expressions import pairs_of
from factlint.truth.python.syntax.source import PythonSource, python_source

_ROLES: dict[str, Role] = {
    "install_requires": "runtime",
    "tests_require": "development",
    "setup_requires": "build",
}
_MAX_NODES = 5000


def read_setup_cfg(file: File) -> Manifest:
    root = document(file)
    lists = [(root.strings("options", key), role, "") for key, role in _ROLES.items()]
    lists += [([node], "extra", key.text) for key, node in root.pairs("options.extras_require")]
    texts = (node.text for nodes, _, _ in lists for node in nodes)
    included = (text.removeprefix("file:") for text in texts if text.startswith("file:"))
    dependencies = [dependency for entry in lists for dependency in listed(*entry)]
    return Manifest(
        file.path,
        normalise(root.text_at("metadata", "name")),
        (*dependencies, *tox_dependencies(root)),
        declares_runtime=root.get("options", "install_requires") is not None,
        includes=tuple(name.strip() for names in included for name in names.split(",")),
        requires_python=next(iter(stated(root.strings("options", "python_requires"))), None),
        classifiers=stated(root.strings("metadata", "classifiers")),
    )


def read_setup_py(file: File) -> Manifest:
    source = python_source(file)
    lists = [
        (value, role, "") for key, role in _ROLES.items() for value in setup_values(source, key)
    ]
    for extras in map(source.value, setup_values(source, "extras_require")):
        if isinstance(extras, ast.Dict):
            lists += [(value, "extra", source.string(key) or "") for key, value in pairs_of(extras)]
        else:
            lists.append((extras, "extra", ""))
    dependencies: list[Dependency] = []
    # A list that is held in a variable can be added to in more ways than are followed here.
    is_partial = any(
        not isinstance(value, ast.List | ast.Tuple | ast.Dict)
        for key in ("install_requires", "extras_require")
        for value in setup_values(source, key)
    )
    for value, role, group in lists:
        for entry in lines_in(source, value):
            is_partial |= entry is None
            if entry:
                dependencies += parse_requirement(entry.text, entry.span, role, group)
    calls = source.calls("setup")
    is_partial |= any(keyword.arg is None for call in calls for keyword in call.keywords)
    given = (k.value for call in calls for k in call.keywords if k.arg == "name")
    return Manifest(
        file.path,
        normalise(source.string(next(given, None)) or ""),
        tuple(dict.fromkeys(dependencies)),
        declares_runtime=bool(setup_values(source, "install_requires")),
        is_partial=is_partial,
        requires_python=next(iter(_stated(source, "python_requires")), None),
        classifiers=_stated(source, "classifiers"),
    )


def setup_values(source: PythonSource, key: str) -> list[ast.expr]:
    """What a setup.py gives for an argument: as a keyword, or in a dictionary of arguments."""
    values = [keyword.value for keyword in source.nodes(ast.keyword) if keyword.arg == key]
    for literal in source.strings.get(key, ()):
        parent = source.parents[literal]
        if value := source.value_under(literal):
            values.append(value)
        elif isinstance(parent, ast.Subscript) and (assigned := source.assigned(parent)):
            values.append(assigned)
    return values


def _stated(source: PythonSource, key: str) -> tuple[Stated, ...]:
    values = setup_values(source, key)
    return tuple(entry for value in values for entry in lines_in(source, value) if entry)


def lines_in(source: PythonSource, value: ast.expr) -> Iterator[Stated | None]:
    """The lines of the strings in a list; None for each part that is computed."""
    pending = [value]
    for node in pending:
        match source.value(node):
            case ast.Constant(str(text)) as literal:
                start = source.span(literal)
                for line, _, _ in logical_lines(text):
                    yield Stated(line, source.file.find(line, start.line, start.column))
            case _ if len(pending) > _MAX_NODES:
                yield None
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                pending += items
            case ast.BinOp(left, ast.Add(), right) | ast.IfExp(_, left, right):
                pending += [left, right]
            case ast.Starred(inner):
                pending.append(inner)
            case _:
                yield None
