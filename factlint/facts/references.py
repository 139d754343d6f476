"""What a Python file uses from other files, and the versions of the packages that it imports."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from factlint.facts.signatures import symbol_fact, telling
from factlint.model import Fact
from factlint.plugins import fact_source
from factlint.truth.dependencies.versions import version_of
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import providers
from factlint.truth.python.locations.modules import is_stdlib_stub, top_module
from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.resolution.definitions import Definition, Meanings
from factlint.truth.python.resolution.fixtures import fixtures_named
from factlint.truth.python.resolution.symbols import find_symbols, resolve
from factlint.truth.python.syntax.source import PythonSource, python_source
from factlint.truth.python.syntax.statements import imports_in
from factlint.truth.python.values.estimates import estimated_class
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

PYTHON_FILES = ("*.py", "*.pyi")
# A model knows the standard library best, and the project's own code least.
_OWN, _INSTALLED, _STANDARD = 0.2, 0.15, 0.01
_WELL_KNOWN = tuple(f"/{name}.pyi" for name in ("builtins", "typing", "__future__"))


@dataclass
class Reference:
    lines: set[int] = field(default_factory=set)
    # For an installed symbol, the dotted name by which the file imports it.
    public_name: str = ""


@fact_source(files=PYTHON_FILES)
def used_symbols(file: File, truth: Truth) -> Iterator[Fact]:
    for definition, reference in references(truth, python_source(file)).items():
        weight = worth(definition) * math.sqrt(len(reference.lines))
        yield symbol_fact(truth, definition, weight, sorted(reference.lines), reference.public_name)


@fact_source(files=PYTHON_FILES)
def versions(file: File, truth: Truth) -> Iterator[Fact]:
    for statement in imports_in(python_source(file)):
        if statement.top:
            yield from package_versions(truth, statement.top, file.path, (statement.node.lineno,))


def package_versions(
    truth: Truth, top: str, importer: str = "", used_at: tuple[int, ...] = ()
) -> Iterator[Fact]:
    module = top_module(truth, top, importer)
    if module and (module.is_stdlib or module.is_first_party):
        return
    for name in [distribution.name for distribution in providers(truth, top)] or [top]:
        if known := version_of(truth, name, importer):
            source = known.evidence
            yield Fact("version", name, source.note, source.path, source.line, used_at, 1)


def worth(definition: Definition) -> float:
    """The weight of a symbol that is used once."""
    if not is_installed(definition.path):
        return _OWN
    has_signature = definition.is_function or definition.is_class
    return _INSTALLED if has_signature and not is_stdlib_stub(definition.path) else _STANDARD


@fact
def references(truth: Truth, source: PythonSource) -> dict[Definition, Reference]:
    found: dict[Definition, Reference] = {}
    for node, meanings in _resolved(truth, source):
        for definition in telling(meanings):
            if definition.path == source.path or definition.path.endswith(_WELL_KNOWN):
                continue
            reference = found.setdefault(definition, Reference())
            reference.lines.add(source.name_span(node).line)
            if is_installed(definition.path) and not reference.public_name:
                reference.public_name = _public_name(source, node)
            if definition.is_class and source.call_of(node):
                for made in telling(declared_members(truth, definition, "__init__", cheaply=True)):
                    found.setdefault(made, Reference()).lines.add(source.span(node).line)
    return found


def meanings_of(truth: Truth, source: PythonSource, node: ast.AST) -> Meanings:
    """What an import, a name or an attribute stands for, as far as declarations tell."""
    if isinstance(node, ast.alias):
        return find_symbols(truth, source.import_target(node), source.path)
    meanings = resolve(truth, source, node)
    if meanings or not isinstance(node, ast.Attribute):
        return meanings
    owner = estimated_class(truth, source, node.value)
    return declared_members(truth, owner, node.attr, cheaply=True) if owner else ()


def _resolved(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.AST, Meanings]]:
    aliases = [alias for statement in imports_in(source) for alias in statement.names]
    imported = {alias.asname or alias.name for alias in aliases}
    if "*" in source.binders:
        imported |= source.reads.keys() - source.binders.keys()
    names = (read for name in sorted(imported) for read in source.reads.get(name, ()))
    for node in (*aliases, *names, *source.nodes(ast.Attribute)):
        truth.seconds_left()
        yield node, meanings_of(truth, source, node)
    for function in source.functions:
        if not function.name.startswith("test"):
            continue
        for parameter in function.args.args:
            yield parameter, tuple(fixtures_named(truth, source, parameter.arg))


def _public_name(source: PythonSource, node: ast.AST) -> str:
    name = source.import_target(node) if isinstance(node, ast.alias) else source.imported_name(node)
    return name if name and not name.startswith((".", "builtins.")) else ""
