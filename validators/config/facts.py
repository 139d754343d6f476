"""The config keys and environment variables that a Python file relies on."""

from __future__ import annotations

import json
from collections.abc import Iterator

from factlint.api import Fact, File, Truth, fact_source, is_secret
from factlint.api.data import Node

from .keys.reads import config_reads
from .keys.sections import Section
from .variables.classes import all_fields
from .variables.listings import listings
from .variables.reads import MARKERS, variable_reads

_READ, _BESIDE = 0.9, 0.05
_MAX_VALUE = 80


@fact_source(files=["*.py"])
def config_keys(file: File, truth: Truth) -> Iterator[Fact]:
    """The keys that are read, and the others of their sections."""
    sections: dict[tuple[Node, ...], Section] = {}
    for lookup, section in config_reads(truth, file):
        line = lookup.site.source.span(lookup.site.node).line
        for key in lookup.keys:
            sections[section.nodes] = section
            section = section.child(key.text)
            yield from _entries(section, (line,) if lookup.site.source.file is file else (), _READ)
        sections[section.nodes] = section
    for section in sections.values():
        for name in section.names:
            yield from _entries(section.child(name), (), _BESIDE)


@fact_source(files=["*.py"], mentions=MARKERS)
def variables_read(file: File, truth: Truth) -> Iterator[Fact]:
    """The variables that are read, and the others of the dotenv files that list them."""
    lines = {read.name: read.node.lineno for read in variable_reads(file)}
    if "Settings" in file.text:
        for field in all_fields(truth):
            if field.definition.path == file.path:
                lines |= dict.fromkeys(field.variables, field.definition.line)
    if not lines:
        return
    for listing in listings(truth):
        is_used = listing.is_dotenv and not lines.keys().isdisjoint(listing.entries)
        for name, entry in listing.entries.items():
            if name in lines or is_used:
                used_at, weight = ((lines[name],), _READ / 2) if name in lines else ((), _BESIDE)
                yield Fact(
                    "variable", name, name, listing.file.path, entry.span.line, used_at, weight
                )


def _entries(section: Section, used_at: tuple[int, ...], weight: float) -> Iterator[Fact]:
    files, name = {root.file for root in section.roots}, section.label()
    for node in section.nodes:
        if node.file in files:
            is_hidden = any(is_secret(key, node.file.path) for key in section.keys)
            text = f"{name} = {_shown(node, is_hidden)}"
            yield Fact("config-key", name, text, node.file.path, node.line, used_at, weight)


def _shown(node: Node, is_hidden: bool) -> str:
    """A list's items have no names by which to tell a secret, so they are only counted."""
    if node.kind == "mapping":
        return f"{{{', '.join(node.entries)}}}"
    if node.kind == "sequence":
        return f"(a list of {len(node.items)})"
    if is_hidden:
        return "(secret)"
    if len(node.text) > _MAX_VALUE or "\n" in node.text:
        return f"(a text of {len(node.text)} characters)"
    return json.dumps(node.text, ensure_ascii=False) if isinstance(node.value, str) else node.text
