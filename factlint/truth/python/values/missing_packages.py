"""Signs that a value comes from a package that is not installed, and so cannot be read."""

from __future__ import annotations

import ast
import re

from factlint.nearest import name_parts
from factlint.truth.python.locations.modules import Module, top_module
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.locations.roots import is_package
from factlint.truth.python.resolution.definitions import Definition, Symbol
from factlint.truth.python.resolution.fixtures import is_filled_by_pytest
from factlint.truth.python.resolution.symbols import ancestry, find_symbols
from factlint.truth.python.syntax.source import PythonSource, last_name, sources_mentioning
from factlint.truth.python.words.installed_words import LIBRARY, installed_words
from factlint.truth.python.words.vocabulary import imported_packages, is_installed_package
from factlint.truth.tree import fact, folder_of, is_installed, join
from factlint.truth.truth import Truth

_MAX_INTEGRATION_FILES = 12
_TOP_LEVEL_IMPORT = re.compile(r"(?m)^(?:from|import) (\w+)[\w.]*(?: import |$| as )")


def is_from_a_missing_package(truth: Truth, symbol: Symbol) -> bool:
    """An import that leads nowhere, or a parameter that such a package fills."""
    if isinstance(symbol, Module):
        return symbol.opaque and not symbol.files
    if isinstance(symbol.node, ast.arg):
        return is_called_by_a_missing_base(truth, symbol) or _is_a_missing_fixture(truth, symbol)
    return isinstance(symbol.node, ast.alias) and not is_installed(symbol.path)


def is_called_by_a_missing_base(truth: Truth, parameter: Definition) -> bool:
    """The base's package calls a subclass's methods, with objects of its own."""
    source = parameter.source
    cls = source.enclosing(parameter.node, ast.ClassDef)
    unread = ancestry(truth, Definition(source, cls)).unread if cls else ()
    return any(
        name and not top_module(truth, name.partition(".")[0], source.path) for name in unread
    )


@fact
def is_used_beside_a_missing_package(truth: Truth, name: str) -> bool:
    """A value of such a package can travel anywhere, but is used near its import too."""
    users = [source for source in sources_mentioning(truth, name) if name in source.attributes]
    return any(_imports_a_missing_package(truth, source) for source in users) or any(
        _integrates_a_missing_package(truth, source.file.folder) for source in users
    )


def is_named_for_a_missing_package(truth: Truth, source: PythonSource, use: ast.AST) -> bool:
    """`MongoTarget` is handed pymongo's objects, whichever file it is that imports pymongo."""
    cls = source.enclosing(use, ast.ClassDef)
    titles = [source.file.name.removesuffix(".py")]
    titles += [cls.name, *map(last_name, cls.bases)] if cls else []
    words = {part for title in titles for part in name_parts(title) if len(part) > 3}
    return any(_is_imported_in_vain(truth, p) for word in words for p in (word, f"py{word}"))


@fact
def _is_imported_in_vain(truth: Truth, package: str) -> bool:
    if top_module(truth, package):
        return False
    statement = re.compile(rf"(?m)^[ \t]*(?:import {package}\b|from {package}(?:\.\S+)? import )")
    return any(
        statement.search(truth.text(path))
        and purpose_of(truth, path) not in ("example", "data")
        and not top_module(truth, package, path)
        for path in sorted(truth.importing(package))
    )


def _is_a_missing_fixture(truth: Truth, parameter: Definition) -> bool:
    """A parameter that only a pytest plugin which is not installed can supply."""
    source, name = parameter.source, parameter.name
    assert isinstance(parameter.node, ast.arg)
    if name in ("self", "request") or not is_filled_by_pytest(source, parameter.node):
        return False
    # A fixture that asks for its own name extends a plugin's.
    is_extending = getattr(source.scope(parameter.node), "name", "") == name
    own = [path for path in truth.defining(name) if "fixture" in truth.text(path)]
    return (
        len(own) <= is_extending
        and name not in source.strings
        and not _is_plugin_fixture(truth, name)
    )


@fact
def _is_plugin_fixture(truth: Truth, name: str) -> bool:
    """Whether an installed file that has fixtures defines the name. It is read as text."""
    words = installed_words(truth)
    packages = sorted(words.places.keys() - {LIBRARY})
    holding = (found for package in packages for found in words.sources_holding(package, name))
    return any(b"fixture" in data and f"def {name}(".encode() in data for _, data in holding)


@fact
def _integrates_a_missing_package(truth: Truth, folder: str) -> bool:
    """A small subpackage that needs the package outright, whose modules pass its values around."""
    paths = [join(folder, name) for name in sorted(truth.children(folder)) if name.endswith(".py")]
    is_subpackage = "/" in folder and is_package(truth, folder_of(folder))
    if not is_subpackage or len(paths) > _MAX_INTEGRATION_FILES:
        return False
    needed = ((path, top) for path in paths for top in _TOP_LEVEL_IMPORT.findall(truth.text(path)))
    return any(not top_module(truth, top, path) for path, top in needed)


def _imports_a_missing_package(truth: Truth, source: PythonSource) -> bool:
    """Directly, or through a module of the repository that gathers optional imports."""
    if any(not top_module(truth, package, source.path) for package in imported_packages(source)):
        return True
    targets = map(source.import_target, source.nodes(ast.alias))
    return any(
        isinstance(found, Definition)
        and isinstance(found.node, ast.alias)
        and not is_installed(found.path)
        and (package := found.source.import_target(found.node).partition(".")[0])
        and not top_module(truth, package, found.path)
        for target in targets
        if not is_installed_package(truth, target.partition(".")[0])
        for found in find_symbols(truth, target, source.path)
    )
