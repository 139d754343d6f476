"""Asks every source for the facts of some files, and ranks what they say."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from factlint.changes.change import Change
from factlint.changes.snapshot import Snapshot
from factlint.engine.check import NO_ENVIRONMENT, Options, start_run
from factlint.engine.workspace import Workspace
from factlint.facts.dependents import dependents
from factlint.facts.django import django_settings
from factlint.facts.guidance import check_instructions, instructions, migrations, with_staleness
from factlint.facts.likely import likely_symbols, offered_symbols
from factlint.facts.names import about_name
from factlint.facts.references import used_symbols, versions
from factlint.model import Fact, Unchecked
from factlint.plugins import FactSource, load_plugins
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import describe_origin, distribution_in
from factlint.truth.secrets import is_secret, masked
from factlint.truth.tree import is_installed

_MAX_TEXT = 1500
# What a fact's source and markup add to its size.
_OVERHEAD = 20
# Files that are edited together use each other's symbols this much more often than others'.
_EDITED_TOGETHER = 3


@dataclass(frozen=True)
class Sheet:
    """Facts, the most useful first."""

    subjects: tuple[str, ...]
    facts: tuple[Fact, ...]
    unchecked: tuple[Unchecked, ...] = ()
    # Tracebacks of the sources that failed. They are under `unchecked` too.
    failures: tuple[str, ...] = ()


class Gatherer:
    """One request for facts. Past `options.deadline` it keeps what it has, and says so."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, options: Options) -> None:
        self.runner = start_run(workspace, Change(snapshot), options)
        self.tree = workspace.tree(snapshot)
        self._workspace = workspace
        self._snapshot = snapshot
        self._options = options
        self.runner.note_broken(load_plugins())

    def relied_on(self, path: str, lines: Collection[int] | None = None) -> list[Fact]:
        """The facts from the repository's other files on which a file, or some lines, rest."""
        facts = _merged(fact for source in _direct_sources() for fact in self._ask(source, path))
        used = (f for f in facts if f.used_at and f.path != path and self._snapshot.entry(f.path))
        return [fact for fact in used if lines is None or any(n in lines for n in fact.used_at)]

    def sheet(self, paths: Sequence[str], names: Sequence[str] = ()) -> Sheet:
        """All that an edit to these files, or with these names, depends on. A path may be new."""
        facts = [fact for name in names for fact in self._about(name)]
        likely = (likely_symbols, offered_symbols) if len(paths) > 1 else (likely_symbols,)
        # The dearest come last, so that a deadline costs the least.
        for source in (*_direct_sources(), migrations, instructions, *likely, dependents):
            facts += (fact for path in paths for fact in self._ask(source, path))
        facts = _merged(facts)
        quoted = dict.fromkeys(fact.path for fact in facts if fact.kind == "instruction")
        report = check_instructions(self._workspace, self._snapshot, quoted, self._options)
        facts = sorted(with_staleness(facts, report), key=lambda fact: _rank(fact, paths))
        unchecked = [*self.runner.unchecked, *(u for u in report.unchecked if u.path in quoted)]
        python = [*(path for path in paths if path.endswith(".py")), *("" for _ in names)]
        if not all(self.runner.truth(self._snapshot, path).environment for path in python):
            unchecked.append(Unchecked("", NO_ENVIRONMENT))
        failures = (*self.runner.failures, *report.failures)
        return Sheet((*paths, *names), tuple(facts), tuple(unchecked), failures)

    def completed(self, fact: Fact, user: str = "") -> Fact:
        """Add the source's identity, and mask what a plugin may have let through."""
        truth = self.runner.truth(self._snapshot, user)
        if not is_installed(fact.path):
            entry = self._snapshot.entry(fact.path)
            version = entry.version if entry else ""
        elif distribution := distribution_in(fact.path):
            version = f"{distribution.name} {distribution.version}"
        else:
            version = describe_origin(truth, fact.path)
        text = masked(fact.text[: _MAX_TEXT * 2], fact.path if is_secret("", fact.path) else "")
        text = text if len(text) <= _MAX_TEXT else f"{text[:_MAX_TEXT]}..."
        path = truth.display_path(fact.path) if is_installed(fact.path) else fact.path
        return replace(fact, text=text, path=path, version=version)

    def _about(self, name: str) -> list[Fact]:
        source = FactSource("names", ("*",), (), lambda _, truth: about_name(truth, name))
        return self._ask(source, name)

    def _ask(self, source: FactSource, path: str) -> list[Fact]:
        facts = []
        with self.runner.guard(source, path):
            truth = self.runner.truth(self._snapshot, path)
            truth.seconds_left()
            file = truth.file(path) or File(path, bytes)
            is_asked = source.reads(path) and source.applies_to(file)
            for result in source.supply(file, truth) if is_asked else ():
                if isinstance(result, Fact):
                    facts.append(self.completed(result, path))
                else:
                    self.runner.unchecked[result] = None
        return facts


def _direct_sources() -> tuple[FactSource, ...]:
    return (versions, used_symbols, django_settings, *load_plugins().fact_sources)


def _merged(facts: Iterable[Fact]) -> list[Fact]:
    """Each fact once. Each further reason to expect a need for a symbol adds to its weight."""
    merged: dict[tuple[object, ...], Fact] = {}
    for fact in facts:
        # A symbol is the same under whichever package's name it is imported.
        is_symbol = fact.kind == "symbol"
        key = fact.kind, fact.path, fact.line, fact.name.split(".")[-1] if is_symbol else fact.name
        if known := merged.get(key):
            used_at = tuple(sorted({*known.used_at, *fact.used_at}))
            weight = known.weight + fact.weight if is_symbol else max(known.weight, fact.weight)
            fact = replace(known, used_at=used_at, weight=weight)
        merged[key] = fact
    return list(merged.values())


def _rank(fact: Fact, edited: Collection[str]) -> tuple[float, str, int]:
    """A long fact takes the room of several short ones, but also says more."""
    is_near = fact.kind == "symbol" and fact.path in edited
    weight = fact.weight * _EDITED_TOGETHER if is_near else fact.weight
    return -weight / math.sqrt(len(fact.text) + _OVERHEAD), fact.path, fact.line or 0
