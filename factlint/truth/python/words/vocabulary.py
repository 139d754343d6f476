"""Whether anything at all, in the repository or its environment, could give a name a meaning."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from factlint.errors import Unreadable
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.locations.modules import is_stdlib_stub, module_name, top_module
from factlint.truth.python.locations.roots import is_package
from factlint.truth.python.syntax.source import (
    PythonSource,
    python_source,
    source_at,
    sources_binding,
    sources_mentioning,
)
from factlint.truth.python.words.assembled import is_assembled
from factlint.truth.python.words.installed_words import LIBRARY, STDLIB, installed_words
from factlint.truth.tree import fact, folders_above, is_installed
from factlint.truth.truth import Truth

_FEW_FILES = 50
_PROSE = (".md", ".mdx", ".mdc", ".rst", ".txt", ".adoc")
# A template reads attributes, as Python does, and defines none.
_TEMPLATES = (".html", ".jinja", ".jinja2", ".j2")
_DECLARING = re.compile(
    r"""def \w+\((.*?)\)(?::| ->)|lambda ([^:]*):|\n    (\w+)(?::| = )|["'](\w+)["']""", re.DOTALL
)
# How `__private` is spelled from outside its class.
MANGLED = re.compile(r"_[A-Za-z]\w*?(__\w+)")
BUILTIN_MEMBERS = frozenset(
    name for kind in (str, bytes, list, dict, set, int, float, type, OSError) for name in dir(kind)
)


def is_known_name(truth: Truth, source: PythonSource, name: str) -> bool:
    """Whether the repository defines a member of this name, or anything installed spells it."""
    return is_known_to_sources(truth, source, name) or is_spelled_anywhere(truth, source, name)


def is_known_to_sources(truth: Truth, source: PythonSource, name: str) -> bool:
    """As `is_known_name`, but for compiled code, which is by far the dearest to search.

    The answer does not depend on the order of the search, which goes from cheap to dear.
    """
    if name in BUILTIN_MEMBERS or name.startswith("__") or MANGLED.fullmatch(name):
        return True
    words = installed_words(truth)
    nearby = [STDLIB, *(top for top in imported_packages(source) if top in words.places)]
    return (
        is_in_sources(truth, words.known_spellers(name), name)
        or _defines(source, name)
        or (len(truth.mentioning(name)) <= _FEW_FILES and _is_plainly_defined(truth, name))
        or is_in_sources(truth, [*nearby, *words.at_hand()], name)
        or _is_plainly_defined(truth, name)
        or any(_defines(other, name) for other in sources_binding(truth, name))
        or is_in_sources(truth, words.places, name)
        or is_defined_in_repository(truth, name)
    )


def is_in_sources(truth: Truth, packages: Iterable[str], name: str) -> bool:
    """As `is_spelled_by`, but for compiled code."""
    words = installed_words(truth)
    for package in packages:
        truth.seconds_left()
        if words.in_sources(package, name) and not _is_own_package(truth, package):
            return True
    return False


def is_spelled_anywhere(truth: Truth, source: PythonSource, name: str) -> bool:
    """By any installed package. Those that the file imports are read first."""
    places = installed_words(truth).places
    return is_spelled_by(truth, dict.fromkeys([STDLIB, *imported_packages(source), *places]), name)


def is_installed_package(truth: Truth, top_level: str) -> bool:
    return top_level in installed_words(truth).places and not _is_own_package(truth, top_level)


@fact
def is_parameter_name(truth: Truth, name: str) -> bool:
    """Whether the repository has the name as a parameter, a field or a string."""
    files = (truth.file(p) for p in sorted(truth.mentioning(name)) if p.endswith(PYTHON_SUFFIXES))
    return any(file and name in file.derive(_parameter_words) for file in files)


def is_spelled_by(truth: Truth, packages: Iterable[str], name: str) -> bool:
    """An installed copy of the project itself is out of date, and does not count."""
    words = installed_words(truth)
    for speller in words.spellers([top for top in packages if top in words.places], name):
        truth.seconds_left()
        if speller and not _is_own_package(truth, speller):
            return True
    return False


def package_of(truth: Truth, path: str) -> str:
    """The installed package that holds a file; empty for a file of the repository."""
    if not is_installed(path):
        return ""
    top = module_name(truth, path).partition(".")[0]
    if is_stdlib_stub(path):
        return STDLIB
    return top if top in installed_words(truth).places else LIBRARY


def imported_packages(source: PythonSource) -> list[str]:
    """The top-level names that a file imports."""
    return source.file.derive(_imported_packages)


@fact
def is_defined_in_repository(truth: Truth, name: str) -> bool:
    """As a member of a class or module, or as data from which a member can be made."""
    if _is_plainly_defined(truth, name):
        return True
    code = [path for path in truth.mentioning(name) if path.endswith(PYTHON_SUFFIXES)]
    code.sort(key=lambda path: (len(truth.text(path)), path))
    sources = (source_at(truth, path) for path in code)
    return any(not s or _defines(s, name) for s in sources) or is_assembled(truth, name)


@fact
def _is_plainly_defined(truth: Truth, name: str) -> bool:
    """What can be told without parsing."""
    if truth.defining(name):
        return True
    paths = sorted(truth.mentioning(name))
    if any(_is_data_file(truth, path) for path in paths):
        return True
    texts = (truth.text(path) for path in paths if path.endswith(PYTHON_SUFFIXES))
    return any(f"self.{name} = " in text or f"\n{name} = " in text for text in texts)


@fact
def is_data_name(truth: Truth, name: str) -> bool:
    """Whether the repository has the name in a string, a keyword or a data file."""
    if any(_is_data_file(truth, path) for path in truth.mentioning(name)):
        return True
    in_code = any(_gives_as_data(source, name) for source in sources_mentioning(truth, name))
    return in_code or is_assembled(truth, name)


@fact
def is_declared_name(truth: Truth, name: str) -> bool:
    """Whether the repository binds the name in the body of a class or module, or as a function."""
    return bool(truth.defining(name)) or any(
        isinstance(source.scope(binder), ast.ClassDef | ast.Module)
        for source in sources_binding(truth, name)
        for binder in source.binders.get(name, ())
    )


def _is_data_file(truth: Truth, path: str) -> bool:
    if path.endswith(".txt") and "/templates/" not in path:
        # Inside a package, it is there for the code to read.
        return any(above and is_package(truth, above) for above in folders_above(path))
    return not path.lower().endswith(PYTHON_SUFFIXES + _PROSE + _TEMPLATES)


def _parameter_words(file: File) -> frozenset[str]:
    """Read as text, since a screen need not be exact and most files are never parsed."""
    try:
        return frozenset(re.findall(r"\w+", " ".join(map("".join, _DECLARING.findall(file.text)))))
    except Unreadable:
        return frozenset()


def _defines(source: PythonSource, name: str) -> bool:
    for binder in source.binders.get(name, ()):
        is_variable = isinstance(binder, ast.Name | ast.arg)
        if not is_variable or isinstance(source.scope(binder), ast.ClassDef | ast.Module):
            return True
        if source.calls("locals") or any(name in s.names for s in source.nodes(ast.Global)):
            return True
    if any(isinstance(use.ctx, ast.Store) for use in source.attributes.get(name, ())):
        return True
    return _gives_as_data(source, name)


def _gives_as_data(source: PythonSource, name: str) -> bool:
    givers = source.file.derive(_data_names).get(name, ())
    return any(not _only_labels_a_read(source, giver, name) for giver in givers)


def _data_names(file: File) -> dict[str, list[ast.AST]]:
    source = python_source(file)
    names: dict[str, list[ast.AST]] = {}
    for keyword in source.nodes(ast.keyword):
        names.setdefault(keyword.arg or "", []).append(keyword)
    for text, nodes in source.strings.items():
        for word in (text,) if text.isidentifier() else re.findall(r"\w+", text):
            names.setdefault(word, []).extend(nodes)
    return names


def _only_labels_a_read(source: PythonSource, giver: ast.AST, name: str) -> bool:
    """`size=box.size`, `{"size": box.size}` and `f"size: {box.size}"` give a box no size."""
    parent = source.parents[giver]
    labelled = giver if isinstance(giver, ast.keyword) else parent
    if isinstance(giver, ast.expr) and (value := source.value_under(giver)):
        labelled = value
    elif not isinstance(labelled, ast.keyword | ast.JoinedStr):
        return False
    reads = source.attributes.get(name, ())
    return any(labelled is read or labelled in source.ancestors(read) for read in reads)


@fact
def _is_own_package(truth: Truth, package: str) -> bool:
    module = top_module(truth, package) if package.isidentifier() else None
    return bool(module and module.is_first_party and not module.is_namespace)


def _imported_packages(file: File) -> list[str]:
    source = python_source(file)
    targets = (source.import_target(alias) for alias in source.nodes(ast.alias))
    return [top for top in dict.fromkeys(name.partition(".")[0] for name in targets) if top]
