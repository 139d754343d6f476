"""The pytest fixtures that a file can see."""

from __future__ import annotations

import ast

from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.python.syntax.expressions import decorator_names
from factlint.truth.python.syntax.source import PythonSource, source_at
from factlint.truth.tree import fact, folders_above, join
from factlint.truth.truth import Truth

_PYTEST_FIXTURES = {
    "monkeypatch": "monkeypatch",
    "tmp_path": "tmpdir",
    "caplog": "logging",
    "capsys": "capture",
}


def conftest_paths(path: str) -> list[str]:
    """Where the conftests of a file may be, nearest first."""
    return [join(folder, "conftest.py") for folder in folders_above(path)]


def is_filled_by_pytest(source: PythonSource, parameter: ast.arg) -> bool:
    """A parameter of a test or a fixture, which no mark in the file gives values to."""
    function = source.scope(parameter)
    is_test = getattr(function, "name", "").startswith("test")
    marks = (ast.unparse(call.args[0]) for call in source.calls("parametrize") if call.args)
    is_marked = any(parameter.arg in names for names in marks)
    return (is_test or "fixture" in decorator_names(function)) and not is_marked


@fact
def fixtures_named(truth: Truth, source: PythonSource, name: str) -> list[Definition]:
    """The nearest fixtures of a name: in the file, in a conftest above it, or pytest's own."""
    for path in (source.path, *conftest_paths(source.path)):
        home = source_at(truth, path) if f"def {name}(" in truth.text(path) else None
        nodes = home.binders.get(name, ()) if home else ()
        marked = [n for n in nodes if "fixture" in decorator_names(n)]
        if home and marked:
            return [Definition(home, node) for node in marked]
    own = (
        find_symbols(truth, f"_pytest.{_PYTEST_FIXTURES[name]}.{name}")
        if name in _PYTEST_FIXTURES
        else ()
    )
    return [found for found in own if isinstance(found, Definition) and found.is_function]
