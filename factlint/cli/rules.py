"""`factlint rules list` and `factlint rules test`."""

from __future__ import annotations

import argparse
import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from factlint.changes.change import Change
from factlint.cli import reporting
from factlint.cli.outcome import Exit, emit
from factlint.engine.check import Options, check, start_run
from factlint.engine.examples import run_examples
from factlint.engine.request import Request, requested_options
from factlint.engine.runner import Runner
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.formats.packs import description, listing
from factlint.formats.wording import as_lines, counted, headline
from factlint.model import Report, Unchecked
from factlint.truth.packs.force import standings, team_packs
from factlint.truth.packs.naming import full_name, rules_named
from factlint.truth.packs.reading import built_in_packs, pack_files
from factlint.truth.tree import folder_of
from factlint.truth.truth import Truth

# Each one's summary, and what its PACK arguments mean.
_ACTIONS = {
    "list": ("show which packs and directives are in force, and why", "show every rule of these"),
    "test": ("check packs, and run their bad and good examples", "by default, the repository's"),
}


@dataclass(frozen=True)
class Project:
    workspace: Workspace
    options: Options
    runner: Runner
    truth: Truth
    # Stands for the files of the current folder, whose manifests decide the versions.
    path: str


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, (summary, default) in _ACTIONS.items():
        own = actions.add_parser(name, help=summary, description=summary)
        own.add_argument("packs", nargs="*", metavar="PACK", help=default)
        reporting.add_python_option(own)


def run(arguments: argparse.Namespace) -> int:
    with _current_project(arguments.python) as project:
        return (_list if arguments.action == "list" else _test)(project, arguments.packs)


@contextlib.contextmanager
def _current_project(python: str = "") -> Iterator[Project]:
    request = Request(os.getcwd(), os.environ, paths=(".",), python=python)
    with Workspace(Path(request.cwd)) as workspace:
        options, tree = requested_options(workspace, request), workspace.working_tree()
        runner = start_run(workspace, Change(tree), options)
        path = f"{options.paths[0]}/_".lstrip("/")
        yield Project(workspace, options, runner, runner.truth(tree, path), path)


def pack_selection(typed: str, python: str) -> tuple[str, tuple[Unchecked, ...]]:
    """The rule name that limits a check to a pack, and a note if that pack is off everywhere."""
    with _current_project(python) as project:
        tree = project.truth.snapshot
        named = rules_named([*team_packs(project.truth), *built_in_packs()], typed)
        by_folder = {folder_of(path): path for path in tree.matching(("*.py",))}
        is_on = any(
            standing.in_force and standing.pack.name in {pack.name for pack in named}
            for path in (project.path, *by_folder.values())
            for standing in standings(project.runner.truth(tree, path), path)
        )
    off = Unchecked("", f"{typed} is not in force; `factlint rules list` says why")
    return full_name(typed), () if is_on else (off,)


def explanation(typed: str) -> str:
    """Outside a repository, only the built-in packs are known."""
    packs = list(built_in_packs())
    with contextlib.suppress(UsageError), _current_project() as project:
        packs += team_packs(project.truth)
    return "\n".join(description(*entry) for entry in rules_named(packs, typed).items())


def _list(project: Project, names: Sequence[str]) -> Exit:
    found = standings(project.truth, project.path)
    packs = [standing.pack for standing in found]
    chosen = [pack for name in names for pack in rules_named(packs, name)]
    for standing in found:
        if standing.pack in chosen or not names:
            in_detail = bool(names or standing.pack.path)
            emit(as_lines(listing(standing, in_detail, project.truth.display_path)))
    emit(as_lines(map(headline, _faults(project).findings)))
    return Exit.CLEAN


def _test(project: Project, names: Sequence[str]) -> Exit:
    own = team_packs(project.truth)
    known = [*own, *built_in_packs()]
    chosen = [entry for name in names for entry in rules_named(known, name).items()]
    faults = _faults(project).findings
    emit(as_lines(map(headline, faults)))
    total = failed = 0
    for pack, rules in chosen or [(pack, pack.rules) for pack in own]:
        for example in run_examples(project.runner, project.truth.snapshot, pack):
            total += example.rule in rules
            if example.failure and example.rule in rules:
                failed += 1
                origin = example.rule.origin
                place = f"{origin.path}:{origin.line}: " if origin else ""
                subject = f"{example.kind} example {example.number} of {example.rule.name}"
                emit(as_lines([f"{place}{subject} fails: {example.failure}"]))
        untried = [rule for rule in rules if not rule.bad and rule.subject.kind != "spelling"]
        if untried:
            ids = ", ".join(rule.name.rpartition("/")[2] for rule in untried)
            emit(as_lines([f"not tested: {pack.name} has no bad example of {ids}"]))
    counts = f"{counted(total, 'example')} run, {failed} failed"
    emit(f"{counts}; {counted(len(faults), 'fault')} in the rules themselves\n")
    return Exit.ERRORS if failed or faults else Exit.CLEAN


def _faults(project: Project) -> Report:
    """Mistakes and stale rules in the repository's own packs and directives."""
    truth = project.truth
    paths = {*(file.path for file in pack_files(truth)), *(p.path for p in team_packs(truth))}
    options = replace(project.options, paths=tuple(paths), rules=("invalid-pack", "stale-rule"))
    return check(project.workspace, Change(truth.snapshot), options) if paths else Report()
