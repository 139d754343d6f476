"""The names of a project's extras and dependency groups, empty ones too."""

from __future__ import annotations

import ast
import posixpath
from typing import Literal

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.data.documents import document_at
from factlint.truth.data.node import Node
from factlint.truth.dependencies.setup_files import setup_values
from factlint.truth.paths import nearest_file
from factlint.truth.python.locations.distributions import normalise
from factlint.truth.python.locations.roots import PROJECT_FILES
from factlint.truth.python.syntax.source import PythonSource, source_at
from factlint.truth.tree import Tree, join

Kind = Literal["extra", "dependency group"]
_EXTRA_TABLES = (
    "project.optional-dependencies",
    "tool.poetry.extras",
    "tool.flit.metadata.requires-extra",
)
_GROUP_TABLES = ("dependency-groups", "tool.poetry.group", "tool.pdm.dev-dependencies")
_OLD_DEV_GROUPS = ("tool.uv.dev-dependencies", "tool.poetry.dev-dependencies")


def find_project(tree: Tree, folder: str) -> str | None:
    path = nearest_file(tree, folder, "pyproject.toml")
    return None if path is None else posixpath.dirname(path)


def lookup_declared(tree: Tree, project: str, kind: Kind, name: str) -> Answer[object] | None:
    """None if there is no project in the folder."""
    paths = [path for file in PROJECT_FILES if tree.file(path := join(project, file))]
    if not paths:
        return None
    root = document_at(tree, join(project, "pyproject.toml"))
    extras, groups = _extras(tree, project, root), _groups(root) if root else []
    names, others = (extras, groups) if kind == "extra" else (groups, extras or [])
    if names is None or (root is None and paths[0].endswith(".toml")):
        return UNKNOWN
    if normalise(name) in map(normalise, names):
        return Present(name)
    note = f"declares the {kind}s {', '.join(names)}" if names else f"declares no {kind}s"
    if normalise(name) in map(normalise, others):
        note += f"; {name} is {'a dependency group' if kind == 'extra' else 'an extra'}"
    return Absent(name, paths[0], (Evidence(paths[0], None, note),), tuple(names))


def _keys(root: Node, tables: tuple[str, ...]) -> list[str]:
    return [key.text for table in tables for key, _ in root.pairs(*table.split("."))]


def _groups(root: Node) -> list[str]:
    has_old = any(root.get(*table.split(".")) for table in _OLD_DEV_GROUPS)
    return _keys(root, _GROUP_TABLES) + ["dev"] * has_old


def _extras(tree: Tree, project: str, root: Node | None) -> list[str] | None:
    """None if they are computed."""
    names = _keys(root, _EXTRA_TABLES) if root else []
    dynamic = [node.text for node in root.strings("project", "dynamic")] if root else []
    if root and root.get("project") and "optional-dependencies" not in dynamic:
        return names
    if root and (listed := _keys(root, ("tool.setuptools.dynamic.optional-dependencies",))):
        return listed
    if settings := document_at(tree, join(project, "setup.cfg")):
        sections = ("options.extras_require", "extras")
        names += [key.text for section in sections for key, _ in settings.pairs(section)]
    if not tree.file(path := join(project, "setup.py")):
        return None if dynamic else names
    source = source_at(tree, path)
    given = _extras_in_setup_py(source) if source else None
    return None if given is None else names + given


def _extras_in_setup_py(source: PythonSource) -> list[str] | None:
    calls = source.calls("setup")
    if not calls or any(keyword.arg is None for call in calls for keyword in call.keywords):
        return None
    names = []
    for table in setup_values(source, "extras_require"):
        keys = [source.string(key) for key in table.keys] if isinstance(table, ast.Dict) else [None]
        if None in keys:
            return None
        names += [key.partition(":")[0] for key in keys if key]
    return names
