"""What puts more folders on the import path: code, the project's tooling, and running a script.

These readers search the whole repository, so ask them only about an import that seems false.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from factlint.truth.paths import is_ignored
from factlint.truth.python.locations.modules import top_module
from factlint.truth.python.locations.purpose import is_application, purpose_of
from factlint.truth.python.locations.roots import project_roots, remapped
from factlint.truth.python.paths.values import path_values
from factlint.truth.python.syntax.source import Function, PythonSource, last_name, source_at
from factlint.truth.python.syntax.statements import imports_in
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, folder_of, folders_above, join, name_of, observed
from factlint.truth.truth import Truth

_EDITS_PATH = re.compile(
    r"sys\.path\b(?!_)|from sys import .*\bpath\b|addsitedir|syspath_prepend|meta_path"
)
_PATH_SETTINGS = (
    "PYTHONPATH",
    "pythonpath",
    "python_paths",
    "prepend_sys_path",
    "extraPaths",
    "mypy_path",
    "root_patterns",
    "extra-paths",
    "source-roots",
    "app-dir",
)
_RUNS_AS_SCRIPT = re.compile(r"""__name__\s*==\s*["']__main__""")


@dataclass(frozen=True)
class _PathEdit:
    # The repository's folders that it adds. None if it may add any, in the repository or not.
    folders: tuple[str, ...] | None
    # It is in a function that may be called long after the file is imported.
    is_deferred: bool


def extra_roots(truth: Truth, top: str, importer: str) -> tuple[str, ...]:
    """The folders, beyond the usual ones, from which the importer may get a top-level module."""
    holders = _holders(truth, top)
    reachable = [folder for folder in holders if _is_on_path(truth, folder, importer)]
    return (*reachable, *_inherited_roots(truth))


def path_is_open(truth: Truth, importer: str, is_deferred: bool) -> bool:
    """Whether code that runs before an import adds a place that cannot be seen into."""
    return any(
        edit.folders is None and (is_deferred or not edit.is_deferred)
        for path in _runs_before(truth, importer)
        for edit in _path_edits(truth, path)
    )


def is_registered(truth: Truth, dotted: str) -> bool:
    """Whether the repository puts a module of this name into `sys.modules`, as tests do."""
    spelled = re.compile(rf"""["']{re.escape(dotted)}["']""")
    files = python_mentioning(truth, f"{dotted} modules")
    return any("sys.modules" in file.text and spelled.search(file.text) for file in files)


@fact
def _holders(truth: Truth, top: str) -> tuple[str, ...]:
    """The repository's folders that hold a module or a package of this name."""
    paths = truth.paths(f"{top}.py", f"{top}.pyi", f"{top}.pyx", f"{top}/*.py")
    split = (path.split("/") for path in paths)
    places = (
        "/".join(parts[:index])
        for parts in split
        for index, part in enumerate(parts)
        if part.partition(".")[0] == top
    )
    return tuple(dict.fromkeys(places))


def _is_on_path(truth: Truth, folder: str, importer: str) -> bool:
    if folder in project_roots(truth) or _is_named_by_tooling(truth, folder):
        return True
    # A sample project is run from its own folder.
    if folder in folders_above(importer) and (
        purpose_of(truth, importer) == "example" or _holds_a_script(truth, folder)
    ):
        return True
    in_tests = purpose_of(truth, importer) == "test"
    if in_tests and _is_a_pytest_root(truth, folder):
        return True
    above = folders_above(importer)
    for path in _path_editors(truth):
        # A program that starts above the importer may add any folder before it is imported.
        is_above = folder_of(path) in above
        for edit in _path_edits(truth, path):
            is_open = edit.folders is None and is_above and not edit.is_deferred
            if is_open or folder in (edit.folders or ()):
                return True
    return False


def _is_a_pytest_root(truth: Truth, folder: str) -> bool:
    """pytest adds the folder of each conftest.py that is outside a package, for all tests."""
    names = truth.children(folder)
    return "conftest.py" in names and "__init__.py" not in names


@fact
def _holds_a_script(truth: Truth, folder: str) -> bool:
    """Whether a file here is run by its path and imports a neighbour by its bare name."""
    names = {name.removesuffix(".py") for name in truth.children(folder)}
    package = name_of(folder)
    for name in sorted(truth.children(folder)):
        text = truth.text(join(folder, name)) if name.endswith(".py") else ""
        is_script = (
            bool(text.startswith("#!") or _RUNS_AS_SCRIPT.search(text)) and name != "__main__.py"
        )
        if (is_script or is_application(name)) and (source := source_at(truth, join(folder, name))):
            tops = {statement.top for statement in imports_in(source)}
            bare = {top for top in tops & names if not top_module(truth, top, source.path)}
            if bare and "" not in tops and (is_script or package not in tops):
                return True
    return False


def _is_named_by_tooling(truth: Truth, folder: str) -> bool:
    """Containers and CI spell the repository's root in their own ways, so the last name must do."""
    name = name_of(folder)
    return any(
        name in words or (folder == home and words & {".", "PWD", "pwd", "CURDIR"})
        for home, words in _path_settings(truth)
    )


@fact
def _path_settings(truth: Truth) -> tuple[tuple[str, frozenset[str]], ...]:
    """For each setting of the import path, in any kind of file: its folder, and its words."""
    found = []
    for setting in _PATH_SETTINGS:
        value = re.compile(rf"{setting}\b([^\[\n]*\[[^\]]*|.*(?:\n\s*(?:- |value:).*)*)")
        for path, text in truth.texts_mentioning(setting):
            words = re.findall(r"[\w.-]+", " ".join(value.findall(text)))
            found.append((folder_of(path), frozenset(words)))
    return tuple(found)


@observed
def _inherited_roots(truth: Truth) -> tuple[str, ...]:
    entries = truth.run.environ.get("PYTHONPATH", "").split(os.pathsep)
    return tuple(remapped(truth, str(Path(truth.root, entry))) for entry in entries if entry)


@fact
def _path_editors(truth: Truth) -> tuple[str, ...]:
    files = python_mentioning(truth, "sys path", "addsitedir", "syspath_prepend")
    return tuple(file.path for file in files if _EDITS_PATH.search(file.text))


def _runs_before(truth: Truth, importer: str) -> Iterator[str]:
    yield importer
    for folder in folders_above(importer):
        yield join(folder, "__init__.py")
        if purpose_of(truth, importer) == "test":
            yield join(folder, "conftest.py")
    # A neighbour that is imported only for its effect, such as `import _bootstrap`.
    source = source_at(truth, importer) if importer.endswith(".py") else None
    if not source:
        return
    for statement in imports_in(source):
        if not statement.names and statement.module not in source.reads:
            module = top_module(truth, statement.top, importer)
            yield from module.files if module and module.is_first_party else ()


@fact
def _path_edits(truth: Truth, path: str) -> tuple[_PathEdit, ...]:
    source = source_at(truth, path) if _EDITS_PATH.search(truth.text(path)) else None
    if source is None:
        return ()
    return tuple(
        _PathEdit(_folders(truth, source, added), _is_deferred(source, added))
        for added in _additions(source)
    )


def _additions(source: PythonSource) -> Iterator[ast.expr]:
    """The expressions that a file adds to the path, and the importers that it installs."""
    yield from (c.args[0] for c in source.calls("addsitedir", "syspath_prepend") if c.args)
    for use in source.uses("path", "meta_path"):
        if source.imported_name(use) not in ("sys.path", "sys.meta_path"):
            continue
        parent = source.parents[use]
        target = parent if isinstance(parent, ast.Subscript) else use
        statement = source.parents[target]
        if last_name(parent) in ("insert", "append", "extend") and (call := source.call_of(parent)):
            yield from (item for given in call.args[-1:] for item in _items(source, given))
        elif isinstance(statement, ast.Assign | ast.AugAssign) and statement.value is not target:
            yield from _items(source, statement.value)


def _items(source: PythonSource, value: ast.expr) -> Iterator[ast.expr]:
    match source.value(value):
        case ast.List(items) | ast.Tuple(items):
            yield from (item for inner in items for item in _items(source, inner))
        case ast.BinOp(left, ast.Add(), right) if ast.List in (type(left), type(right)):
            yield from (*_items(source, left), *_items(source, right))
        case ast.Starred(inner) | ast.Subscript(inner, ast.Slice()):
            yield from _items(source, inner)
        case other if source.imported_name(other) != "sys.path":
            yield value


def _folders(truth: Truth, source: PythonSource, added: ast.expr) -> tuple[str, ...] | None:
    if source.string(added) == "":
        return ()
    values = path_values(truth, source, added)
    folders = [folder for value in values for folder in value.candidates]
    seen = tuple(folder for folder in folders if truth.kind(folder) == "folder")
    is_hidden = any(truth.kind(f) in ("opaque", "file") or is_ignored(truth, f) for f in folders)
    return None if not folders or (is_hidden and not seen) else seen


def _is_deferred(source: PythonSource, node: ast.AST) -> bool:
    function = source.scope(node)
    if not isinstance(function, Function) or function.name.startswith("pytest_"):
        return False
    return not any(source.scope(call) is source.tree for call in source.calls(function.name))
