"""The symbols that a file does not use yet, weighed by how likely an edit is to reach for them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from factlint.facts.references import PYTHON_FILES, references, worth
from factlint.facts.signatures import members, symbol_fact, top_level
from factlint.model import Fact
from factlint.plugins import fact_source
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.locations.modules import Module, is_stdlib_stub
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import ancestry, find_symbols
from factlint.truth.python.syntax.source import PythonSource, python_source, source_at, sources_at
from factlint.truth.python.syntax.statements import imports_in
from factlint.truth.tree import folders_above, is_installed
from factlint.truth.truth import Truth

_MAX_PEERS = 8
# These weights follow how often real commits used each kind: see benchmarks/facts_recall.py.
# Of a symbol that all of a file's peers use.
_USED_BY_PEERS = 0.3
# Of a member that the file spells on a receiver of unknown type, beside one that it surely uses.
_SPELLED = 0.35
# For each doubling of the number of files that spell a symbol, up to a few.
_POPULAR, _MANY_FILES = 0.004, 8
# Of the members of a class that the file does not name, beside those of one that it does.
_UNNAMED_CLASS = 0.3
_PRIVATE = 0.3


@fact_source(files=PYTHON_FILES)
def likely_symbols(file: File, truth: Truth) -> Iterator[Fact]:
    source = python_source(file)
    used = references(truth, source)
    for weigh in (_beside_used, _used_by_peers):
        for definition, weight in weigh(truth, source):
            truth.seconds_left()
            if definition.path != file.path and definition not in used:
                yield symbol_fact(truth, definition, weight)


@fact_source(files=PYTHON_FILES)
def offered_symbols(file: File, truth: Truth) -> Iterator[Fact]:
    """What a file defines, for the sake of the others that are edited along with it."""
    for definition in top_level(python_source(file)):
        truth.seconds_left()
        yield symbol_fact(truth, definition, _popularity(truth, definition))


def _beside_used(truth: Truth, source: PythonSource) -> Iterator[tuple[Definition, float]]:
    """The rest of the modules and classes that the file uses."""
    used = references(truth, source)
    named = (ancestry(truth, definition).classes for definition in used if definition.is_class)
    classes = dict.fromkeys((cls for lineage in named for cls in lineage), 1.0)
    for module in _modules_used(truth, source):
        for definition in top_level(module):
            yield definition, _popularity(truth, definition)
            if definition.is_class:
                classes.setdefault(definition, _UNNAMED_CLASS)
    for cls, share in classes.items():
        if is_stdlib_stub(cls.path):
            continue
        for member in members(cls):
            if spellings := len(source.attributes.get(member.name, ())):
                yield member, share * worth(member) * _SPELLED * math.sqrt(spellings)
            elif not is_installed(cls.path):
                yield member, share * _popularity(truth, member)


def _modules_used(truth: Truth, source: PythonSource) -> Iterator[PythonSource]:
    paths = [definition.path for definition in references(truth, source)]
    for statement in imports_in(source):
        for dotted in (statement.module, *map(source.import_target, statement.names)):
            found = find_symbols(truth, dotted, source.path)
            paths += (symbol.location for symbol in found if isinstance(symbol, Module))
    own = (path for path in dict.fromkeys(paths) if not is_installed(path))
    return sources_at(truth, (path for path in own if path.endswith(PYTHON_SUFFIXES)))


def _popularity(truth: Truth, definition: Definition) -> float:
    """A member's name may be any word, so it counts only in files that also spell its class."""
    spelling = truth.mentioning(definition.qualname)
    others = sum(path.endswith(".py") and path != definition.path for path in spelling)
    weight = _POPULAR * math.log2(1.5 + min(others, _MANY_FILES))
    return weight * _PRIVATE if definition.name.startswith("_") else weight


def _used_by_peers(truth: Truth, source: PythonSource) -> Iterator[tuple[Definition, float]]:
    peers = _peers(truth, source)
    shares: defaultdict[Definition, float] = defaultdict(float)
    for path, likeness in peers.items():
        peer = source_at(truth, path)
        if not peer:
            continue
        for definition in references(truth, peer):
            if not is_installed(definition.path):
                shares[definition] += likeness / sum(peers.values())
    yield from ((definition, _USED_BY_PEERS * share**2) for definition, share in shares.items())


def _peers(truth: Truth, source: PythonSource) -> dict[str, float]:
    """The files most like this one: they spell the same rare symbols, or stand in its place."""
    likeness: defaultdict[str, float] = defaultdict(float)
    own = [d for d in references(truth, source) if not is_installed(d.path)]
    for name in sorted({definition.name for definition in own}):
        spelling = truth.mentioning(name)
        for path in spelling:
            likeness[path] += 1 / math.sqrt(len(spelling))
    homes = (folder for folder in folders_above(source.path) if truth.children(folder))
    home = next(homes, "")
    for path in truth.paths("*.py"):
        folder, _, name = path.rpartition("/")
        likeness[path] += 0.5 * (folder == home) + 0.5 * (name == source.file.name)
    definers = {source.path, *(definition.path for definition in own)}
    others = [p for p in truth.paths("*.py") if likeness[p] and p not in definers and truth.text(p)]
    best = sorted(others, key=lambda path: -likeness[path])[:_MAX_PEERS]
    return {path: likeness[path] for path in best}
