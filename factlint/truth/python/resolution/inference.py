"""What the type analyser knows of an expression, as our own symbols."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from pathlib import Path

from factlint.truth.analysers.analyser import Diagnostic, Place, Position, analyser
from factlint.truth.analysers.second_opinion import jedi_definitions
from factlint.truth.file import File
from factlint.truth.python.locations.modules import module_at, module_name
from factlint.truth.python.resolution.definitions import Definition, Symbol, self_class
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.python.syntax.source import PythonSource, python_source, source_at
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

# One entry for each member of a union; None for one that is not known.
Types = tuple[Symbol | None, ...]
_PROBE = ").__class__"
_STUB_HEADER = re.compile(r"( *)(class |def |async def |)(\w+)(?:[(:\[]| =| sys\.)")


def start_screening(files: Sequence[File], truth: Truth) -> None:
    """A validator's `prepare`: lets the analyser work on all the files while they are parsed."""
    analyser(truth).screen(file.path for file in files)


@fact
def diagnostics(truth: Truth, file: File) -> tuple[Diagnostic, ...]:
    """The analyser's suspicions. They are leads, and prove nothing."""
    return tuple(analyser(truth).diagnostics(truth, file))


def types_of(truth: Truth, source: PythonSource, expressions: Sequence[ast.expr]) -> list[Types]:
    """The class of each expression's value, or the class, function or module that it is.

    Ask about all of a file's expressions at once: any but a name or attribute costs a re-check.
    """
    types: dict[ast.expr, Types] = {}
    for expression in expressions:
        if cls := self_class(source, expression):
            types[expression] = (Definition(source, cls),)
    named = [e for e in expressions if isinstance(e, ast.Name | ast.Attribute) and e not in types]
    types.update(zip(named, _ask(truth, "typeDefinition", source, named), strict=True))
    if computed := [expression for expression in expressions if expression not in types]:
        text, positions = _with_probes(source, computed)
        found = analyser(truth).places(truth, "typeDefinition", source.file, positions, text)
        types.update(zip(computed, (_symbols(truth, places) for places in found), strict=True))
    return [types[expression] for expression in expressions]


def not_none(types: Types) -> Types:
    return tuple(kind for kind in types if kind is None or kind.name != "NoneType")


def declared_types(truth: Truth, source: PythonSource, expression: ast.expr) -> Types:
    """As `types_of`, but with a `TypedDict` for itself, although its `__class__` is `dict`."""
    if isinstance(expression, ast.Name | ast.Attribute):
        return types_of(truth, source, [expression])[0]
    span, text = source.span(expression), source.file.text
    start, end = source.file.offsets(span)
    probed = f"{text[:start]}(_probe := {text[start:end]}){text[end:]}"
    position = [(span.line, span.column + 1)]
    found = analyser(truth).places(truth, "typeDefinition", source.file, position, probed)
    return _symbols(truth, found[0])


def definitions_of(
    truth: Truth, source: PythonSource, expressions: Sequence[ast.Name | ast.Attribute]
) -> list[Types]:
    """Where each name or attribute is defined. For `client.get`, that is `Client.get`."""
    return _ask(truth, "definition", source, expressions)


def second_opinion(truth: Truth, source: PythonSource, name: ast.Attribute) -> Types:
    """Where jedi finds an attribute defined; nothing if it does not. Keep it for rare suspects."""
    places = jedi_definitions(truth, source.name_span(name))
    return tuple(_symbol_at(truth, place) if place.path else None for place in places)


def _ask(
    truth: Truth, method: str, source: PythonSource, expressions: Sequence[ast.expr]
) -> list[Types]:
    if not expressions:
        return []
    spans = map(source.name_span, expressions)
    positions = [(span.line, span.column) for span in spans]
    found = analyser(truth).places(truth, method, source.file, positions)
    return [_symbols(truth, places) for places in found]


def _with_probes(source: PythonSource, expressions: list[ast.expr]) -> tuple[str, list[Position]]:
    """The text with each expression as `(...).__class__`, which gives it a name to ask about."""
    file, spans = source.file, [source.span(expression) for expression in expressions]
    starts = [file.offset(span.line, span.column) for span in set(spans)]
    ends = [file.offset(span.end_line, span.end_column) for span in set(spans)]
    text, positions = file.text, []
    for offset, mark in sorted([*((s, "(") for s in starts), *((e, _PROBE) for e in ends)])[::-1]:
        text = f"{text[:offset]}{mark}{text[offset:]}"
    for span in spans:
        line = range(file.offset(span.end_line), file.offset(span.end_line, span.end_column))
        shift = sum(s in line for s in starts) + len(_PROBE) * sum(e in line for e in ends)
        positions.append((span.end_line, span.end_column + shift + len(").")))
    return text, positions


def _symbols(truth: Truth, places: list[Place]) -> Types:
    return tuple(dict.fromkeys(_symbol_at(truth, place) for place in places)) or (None,)


@fact
def _symbol_at(truth: Truth, place: Place) -> Symbol | None:
    if place.stdlib_twin and not truth.file(place.stdlib_twin):
        return None
    if place.stdlib_twin:
        qualname = _qualname_at(place)
        found = find_symbols(truth, f"{module_name(truth, place.stdlib_twin)}.{qualname}", "/")
        return found[0] if found else None
    if (source := source_at(truth, place.path)) is None:
        return None
    if place.is_whole_file:
        return module_at(truth, place.path)
    node = source.file.derive(_definitions_by_line).get(place.line)
    return Definition(source, node) if node else None


def _definitions_by_line(file: File) -> dict[int, ast.AST]:
    source = python_source(file)
    stores = (node for node in source.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store))
    names = (node for node in source.nodes(ast.Name) if isinstance(node.ctx, ast.Store))
    # Later kinds win a shared line.
    nodes = (*stores, *names, *source.functions, *source.nodes(ast.ClassDef))
    return {node.lineno: node for node in nodes}


def _qualname_at(place: Place) -> str:
    """The name that a line of the analyser's own stubs defines, read by indentation alone."""
    if place.is_whole_file:
        return ""
    names: list[str] = []
    depth = 1000
    for line in reversed(Path(place.path).read_text(encoding="utf-8").split("\n")[: place.line]):
        header = _STUB_HEADER.match(line)
        if header and len(header[1]) < depth:
            depth = len(header[1])
            if not names or header[2] == "class ":
                names.append(header[3])
        if not depth:
            break
    return ".".join(reversed(names))
