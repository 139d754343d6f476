"""The instruction files and pinned facts to restore, with each stale line marked."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterator, Sequence

from factlint.changes.patterns import matcher
from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.facts.gather import Gatherer
from factlint.facts.guidance import check_instructions
from factlint.facts.page import render
from factlint.model import Report
from factlint.session.state import Session
from factlint.truth.instructions import Instructions, instruction_files
from factlint.truth.packs.model import is_dotted_name
from factlint.truth.secrets import masked
from factlint.truth.tree import Tree, join
from factlint.working_set.activity import Habits
from factlint.working_set.sections import AGENT, CHECKED, PERSON, Section, nested

# The pins are checked as an instruction file, which exists only in a snapshot.
_PINNED = ".claude/rules/factlint-pinned.md"


def pinned(workspace: Workspace, now: Snapshot, pins: Sequence[str], options: Options) -> str:
    if not pins:
        return ""
    text = "".join(f"- {pin.strip()}\n" for pin in pins)
    with_pins = now.updated({_PINNED: workspace.repository.holding(text.encode())})
    report = check_instructions(workspace, with_pins, [_PINNED], options)
    return _marked(text, _PINNED, report, text)


def pinned_subjects(
    workspace: Workspace, now: Snapshot, pins: Sequence[str], options: Options, budget: int
) -> Iterator[Section]:
    """A pin that is only a file's path or a dotted name stands for the facts of that."""
    for pin in pins:
        if now.entry(pin) or ("." in pin and is_dotted_name(pin)):
            gatherer = Gatherer(workspace, now, options)
            try:
                sheet = gatherer.sheet([pin]) if now.entry(pin) else gatherer.sheet([], [pin])
                text = render(sheet, budget)
            except UsageError as error:
                text = f"[STALE, do not follow: {error}]"
            source = f"run `{shlex.join(['factlint', 'facts', pin])}`"
            yield Section(f"Pinned: {pin}", CHECKED, nested(text), source)


def instructions(
    workspace: Workspace,
    session: Session,
    now: Snapshot,
    touched: Collection[str],
    habits: Habits,
    options: Options,
) -> Iterator[Section]:
    """Those that govern the agent's folder or a file that it has touched, outermost first."""
    tree, theirs = workspace.tree(now), workspace.tree(session.policy)
    here = join(session.working_set.folder, "-")
    entries = list(_in_force(tree, habits, {here, *touched}))
    report = check_instructions(workspace, now, [entry.file.path for entry in entries], options)
    for entry in entries:
        path = entry.file.path
        persons = theirs.text(path)
        text = _marked(tree.text(path), path, report, persons)
        # A host may hold on to the text that it read at the start.
        is_unchanged = now.entry(path) == session.start.entry(path)
        if is_unchanged and _is_reloaded(tree, entry, habits, here):
            stale = "\n".join(line for line in text.split("\n") if line.startswith("[STALE"))
            yield Section(f"Stale lines of {path}", PERSON, stale, "run `factlint check --all`")
        else:
            yield Section(path, PERSON if persons else AGENT, text, f"read {path}")


def _in_force(tree: Tree, habits: Habits, paths: Collection[str]) -> Iterator[Instructions]:
    is_followed = matcher(habits.instructions)
    for entry in instruction_files(tree):
        file = entry.file
        is_overridden = file.name == "AGENTS.md" and tree.text(
            join(file.folder, "AGENTS.override.md")
        )
        is_known = is_followed(file.path) or file.path in paths
        if is_known and not is_overridden and any(map(entry.applies_to, paths)):
            yield entry


def _is_reloaded(tree: Tree, entry: Instructions, habits: Habits, here: str) -> bool:
    """Under its own name, through a link, or as an `@` import."""
    path = entry.file.path
    loaded = (join(entry.folder, name) for name in habits.reloads)
    return entry.applies_to(here) and any(
        tree.real_path(name) == path or f"@{entry.file.name}" in tree.text(name).split()
        for name in loaded
    )


def _marked(text: str, path: str, report: Report, persons: str) -> str:
    """`persons` is the text without the agent's own edits."""
    # The pins have no history of their own, without which some lines cannot be proved stale.
    doubts = report.warnings if path == _PINNED else ()
    stale = {f.span.line: f"MAY BE STALE: {f.message}" for f in doubts}
    errors = (error for error in report.errors if error.span.path == path)
    stale |= {error.span.line: f"STALE, do not follow: {error.message}" for error in errors}
    written = {"", *persons.split("\n")}
    lines = ["[Time ran out before this was checked for stale lines.]"] * (
        path in report.unfinished
    )
    for number, line in enumerate(text.split("\n"), 1):
        mark = f"[{AGENT}] " if persons and line not in written else ""
        if number in stale:
            mark = f"[{stale[number]}] {mark}"
        lines.append(mark + masked(line))
    return "\n".join(lines)
