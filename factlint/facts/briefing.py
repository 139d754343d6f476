"""What an agent is told unasked: at the start of a session, and of the files that a prompt names.

Each text is empty if there is nothing to say. Each honours `options.deadline`.
"""

from __future__ import annotations

import re
from dataclasses import replace

from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.errors import OutOfTime
from factlint.facts.gather import Gatherer, Sheet
from factlint.facts.guidance import GENERAL, check_instructions, rules_as_facts
from factlint.facts.page import render
from factlint.model import Fact, Unchecked
from factlint.truth.instructions import instruction_files
from factlint.truth.packs.force import rules_in_force
from factlint.truth.packs.model import InForce
from factlint.truth.paths import paths_ending
from factlint.truth.texts import python_paths
from factlint.truth.tree import Tree, join
from factlint.truth.truth import Truth

_MAX_NAMED = 6
_MAX_PROMPT = 20_000
_WORD = re.compile(r"[\w./\\-]+")
_QUOTED = re.compile(r"""(?<=[`"'])[^`"'\n]{1,200}(?=[`"'])""")


def session_brief(workspace: Workspace, snapshot: Snapshot, budget: int, options: Options) -> str:
    """The migrations in force, and the lines of instruction files that are proved stale."""
    gatherer = Gatherer(workspace, snapshot, options)
    truth = gatherer.runner.truth(snapshot)
    rules: list[Fact] = []
    unchecked = []
    try:
        rules += rules_as_facts(truth, _rules_that_matter(truth))
    except OutOfTime:
        unchecked.append(Unchecked("", "time ran out before all migration rules were read"))
    paths = [entry.file.path for entry in instruction_files(truth)]
    report = check_instructions(workspace, snapshot, paths, options)
    stale = []
    for error in report.errors:
        closest = f" (closest: {', '.join(error.suggestions)})" if error.suggestions else ""
        text = error.message + closest
        stale.append(Fact("stale", error.claim, text, error.span.path, error.span.line))
    unchecked += (entry for entry in report.unchecked if entry.path in report.unfinished)
    facts = tuple(map(gatherer.completed, (*stale, *rules)))
    return render(Sheet(("this repository",), facts, tuple(unchecked)), budget) if facts else ""


def _rules_that_matter(truth: Truth) -> list[InForce]:
    """The team's, and those of libraries that the code names rather than merely has installed."""
    rules = rules_in_force(truth).rules
    packages = {each.pack.package for each in rules}
    named = {name for name in packages if python_paths(truth, name)}
    asked = truth.settings.migrations
    return [e for e in rules if e.rule.origin or e.pack.package in named or e.pack.name in asked]


def files_named(tree: Tree, prompt: str, folder: str = "") -> list[str]:
    """The first few files that a prompt names: from `folder`, from the root, or by a unique end."""
    text = prompt[:_MAX_PROMPT]
    found: dict[str, None] = {}
    for word in dict.fromkeys((*_WORD.findall(text), *_QUOTED.findall(text))):
        spelled = word.replace("\\", "/").rstrip(".").removeprefix(f"{tree.root.as_posix()}/")
        # A bare word is English, even if a script has that name.
        if "." in spelled or "/" in spelled:
            ending = paths_ending(tree, spelled)
            places = (join(folder, spelled), join(spelled), *(ending if len(ending) == 1 else ()))
            found.update(dict.fromkeys([path for path in places if tree.snapshot.entry(path)][:1]))
    return list(found)[:_MAX_NAMED]


def facts_for_prompt(
    workspace: Workspace, snapshot: Snapshot, paths: list[str], budget: int, options: Options
) -> str:
    """The host has given the instructions, so only their lines about these files are quoted."""
    if not paths:
        return ""
    sheet = Gatherer(workspace, snapshot, options).sheet(paths)
    facts = tuple(f for f in sheet.facts if f.kind != "instruction" or f.weight > GENERAL)
    has_news = any(fact.kind != "instruction" or fact.line for fact in facts)
    return render(replace(sheet, facts=facts), budget) if has_news else ""
