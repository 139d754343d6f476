"""Measures how much of what real commits needed `factlint facts` had given before them.

python benchmarks/facts_recall.py CLONE [-n 50] [--budget 9000] [--python ENVIRONMENT] [--misses]

A commit needs each function, class, constant, method and attribute that its added lines use, that
another first-party file defines, and that existed before it. The type checker's go-to-definition
finds these, which `facts` never asks. Commits that need nothing are passed over.

The baseline spends the same bytes on the first-party files that the touched files import, and
holds a symbol if its definition's first line is among them. Nothing is checked out.
"""

from __future__ import annotations

import argparse
import ast
import difflib
import itertools
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from factlint.changes.change import Change
from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options, start_run
from factlint.engine.workspace import Workspace
from factlint.facts.gather import Gatherer
from factlint.facts.page import fitting
from factlint.facts.request import BUDGET
from factlint.truth.python.locations.modules import Module
from factlint.truth.python.resolution.definitions import Definition, own_members, self_class
from factlint.truth.python.resolution.inference import definitions_of
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.python.syntax.source import source_at
from factlint.truth.python.syntax.statements import imports_in
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

# A symbol's file, and its name in that file.
Symbol = tuple[str, str]
# The lines on which each symbol was defined before the commit.
Needs = dict[Symbol, set[int]]
Places = set[tuple[str, int | None]]


@dataclass(frozen=True)
class Commit:
    title: str
    before: Snapshot
    # The Python files that it edits or adds.
    touched: list[str]
    needs: Needs


def commits(workspace: Workspace, options: Options) -> Iterator[Commit]:
    """Those that need something, newest first. A merge is all that it brought to the main line."""
    repository = workspace.repository
    for record in repository.git.records("log", "--first-parent", "--format=%H%x01%P%x01%h %s"):
        commit, parents, title = record.split("\x01", 2)
        if not parents:
            return
        before, after = repository.commit(parents.split()[0]), repository.commit(commit)
        touched = sorted(
            p for p in after.differences(before) if p.endswith(".py") and after.entry(p)
        )
        runner = start_run(workspace, Change(after), options)
        needs: Needs = {}
        for path in touched:
            needs |= needed(runner.truth(before, path), runner.truth(after, path), path)
        if needs:
            yield Commit(title, before, touched, needs)
        workspace.trim()


def needed(before: Truth, after: Truth, path: str) -> Needs:
    if not (source := source_at(after, path)):
        return {}
    matcher = difflib.SequenceMatcher(None, before.text(path).split("\n"), source.file.lines, False)
    changes = (change for change in matcher.get_opcodes() if change[0] != "equal")
    added = {line + 1 for *_, start, end in changes for line in range(start, end)}
    nodes = (*source.nodes(ast.Name), *source.nodes(ast.Attribute))
    uses = [node for node in nodes if source.name_span(node).line in added]
    needs: Needs = {}
    for found in itertools.chain.from_iterable(definitions_of(after, source, uses)):
        is_foreign = isinstance(found, Definition) and found.path != path
        if is_foreign and not is_installed(found.path) and (lines := defined_at(before, found)):
            needs[found.path, found.qualname] = lines
    return needs


def defined_at(truth: Truth, definition: Definition) -> set[int]:
    """The lines of another version of its file that define a symbol."""
    if not (source := source_at(truth, definition.path)):
        return set()
    node = definition.node
    if isinstance(node, ast.Attribute) and not self_class(definition.source, node.value):
        return set()
    owner = definition.qualname.rpartition(".")[0]
    nodes = [] if owner else list(source.bound_in(source.tree, definition.name))
    for cls in (Definition(source, node) for node in source.nodes(ast.ClassDef)):
        nodes += own_members(cls).get(definition.name, ()) if cls.qualname == owner else ()
    return {node.lineno for node in nodes if not isinstance(node, ast.alias)}


def in_facts(workspace: Workspace, commit: Commit, budget: int, options: Options) -> Places:
    sheet = Gatherer(workspace, commit.before, options).sheet(commit.touched)
    assert not sheet.failures, sheet.failures
    shown = sheet.facts[: max(0, fitting(sheet, budget))]
    return {(fact.path, fact.line) for fact in shown if fact.kind == "symbol"}


def imported_files(truth: Truth, touched: list[str]) -> list[str]:
    """In the order of import. A re-exported name also brings the file that defines it."""
    paths = []
    for source in filter(None, (source_at(truth, path) for path in touched)):
        for statement in imports_in(source):
            for dotted in (*map(source.import_target, statement.names), statement.module):
                found = find_symbols(truth, dotted, source.path)
                paths += (s.location if isinstance(s, Module) else s.path for s in found)
    return [path for path in dict.fromkeys(paths) if not is_installed(path) and truth.file(path)]


def in_files(truth: Truth, paths: list[str], budget: int, evenly: bool) -> Places:
    """Whole files one after another, or the same number of lines from the top of each."""
    numbered = (enumerate(truth.text(path).split("\n"), 1) for path in paths)
    lines = [(path, *line) for path, own in zip(paths, numbered, strict=True) for line in own]
    places: Places = set()
    for path, number, text in sorted(lines, key=lambda line: line[1]) if evenly else lines:
        budget -= len(text.encode()) + 1
        if budget < 0:
            break
        places.add((path, number))
    return places


def held(needs: Needs, places: Places) -> set[Symbol]:
    return {
        symbol for symbol, lines in needs.items() if any((symbol[0], n) in places for n in lines)
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("-n", "--commits", type=int, default=50)
    parser.add_argument("--budget", type=int, default=BUDGET)
    parser.add_argument("--python", type=Path, help="the environment, if it is not found unaided")
    parser.add_argument("--misses", action="store_true", help="list what `facts` lacked")
    given = parser.parse_args()
    options = Options(python=str(given.python.absolute()) if given.python else "")

    tallies: dict[str, list[tuple[int, int]]] = {}
    seconds = []
    with Workspace(given.clone) as workspace:
        for commit in itertools.islice(commits(workspace, options), given.commits):
            truth = start_run(workspace, Change(commit.before), options).truth(commit.before)
            started = time.perf_counter()
            places = {"facts": in_facts(workspace, commit, given.budget, options)}
            seconds.append(time.perf_counter() - started)
            imported = imported_files(truth, commit.touched)
            places["imported files, in order"] = in_files(truth, imported, given.budget, False)
            places["imported files, the top of each"] = in_files(
                truth, imported, given.budget, True
            )
            for method, found in places.items():
                tally = len(held(commit.needs, found)), len(commit.needs)
                tallies.setdefault(method, []).append(tally)
            if given.misses and (
                missed := commit.needs.keys() - held(commit.needs, places["facts"])
            ):
                names = ", ".join(name for _, name in sorted(missed))
                print(f"{commit.title}\n  lacks {len(missed)} of {len(commit.needs)}: {names}")
    if not seconds:
        parser.error("no commit of the clone uses a symbol from another file")

    print(
        f"{len(seconds)} commits, {given.budget} bytes, median {statistics.median(seconds):.2f} s"
    )
    for method, counts in tallies.items():
        got, wanted = map(sum, zip(*counts, strict=True))
        mean = statistics.mean(hits / total for hits, total in counts)
        print(f"{method}: {got} of {wanted} symbols ({got / wanted:.1%}); {mean:.1%} a commit")
    return 0


if __name__ == "__main__":
    sys.exit(main())
