"""The sessions that a noxfile defines."""

from __future__ import annotations

import ast
import re
import sys

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.syntax.source import PythonSource, argument, last_name, source_at
from factlint.truth.tree import Tree, fact

NOXFILE = "noxfile.py"
_DECORATOR_PACKAGES = ("nox", "nox_poetry", "nox_uv")
_IMPORTS_NOX = re.compile(r"(?m)^\s*(import|from) nox")


def lookup_nox_session(tree: Tree, path: str, name: str) -> Answer[object]:
    """A Python and parameters may follow a session's name: `tests-3.12(django='5.1')`."""
    names = _sessions(tree, path)
    if names is None:
        return UNKNOWN
    if any(re.fullmatch(rf"{re.escape(known)}(\(.*|-(\d|\w*py).*)?", name) for known in names):
        return Present(name)
    return Absent(name, path, (Evidence(path, None, f"does not define {name}"),), names)


@fact
def _sessions(tree: Tree, path: str) -> tuple[str, ...] | None:
    """None if some are made at run time, or by another module."""
    source = source_at(tree, path)
    if source is None or any(_may_register(tree, source, a) for a in source.nodes(ast.alias)):
        return None
    decorators = {mark: f.name for f in source.functions for mark in f.decorator_list}
    for use in source.uses("session"):
        if source.imported_name(use) and (source.call_of(use) or use) not in decorators:
            return None
    names = []
    for mark, function in decorators.items():
        if isinstance(mark, ast.Call) and last_name(mark) != "parametrize":
            is_own = not source.imported_name(mark.func)
            if is_own or any(keyword.arg is None for keyword in mark.keywords):
                return None
        given = argument(mark, None, "name") if isinstance(mark, ast.Call) else None
        names.append(source.string(given) if given else function)
    return None if None in names else tuple(dict.fromkeys(filter(None, names)))


def _may_register(tree: Tree, source: PythonSource, alias: ast.alias) -> bool:
    """Whether importing a name, or using it outside any function, may add sessions."""
    package = source.import_target(alias).partition(".")[0]
    if package in sys.stdlib_module_names or package in _DECORATOR_PACKAGES:
        return False
    uses = source.reads.get((alias.asname or alias.name).partition(".")[0], ())
    if not uses or any(source.scope(use) is source.tree for use in uses):
        return True
    others = (p for p in tree.mentioning("import nox") if p.endswith(".py") and p != source.path)
    return any(_IMPORTS_NOX.search(tree.text(path)) for path in others)
