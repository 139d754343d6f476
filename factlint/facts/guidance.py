"""The migration rules and the instructions that bear on a file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from factlint.changes.change import Change
from factlint.changes.snapshot import Snapshot
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace
from factlint.facts.references import PYTHON_FILES
from factlint.model import Fact, Report
from factlint.plugins import fact_source
from factlint.truth.file import File
from factlint.truth.instructions import instructions_for
from factlint.truth.markdown import markdown
from factlint.truth.packs.force import rules_bearing_on, rules_in_force
from factlint.truth.packs.model import PYTHON, InForce, last_part
from factlint.truth.packs.staleness import staleness
from factlint.truth.packs.wording import advice
from factlint.truth.truth import Truth

# An instruction that does not name the file weighs at most this.
GENERAL = 0.3
_SPELLED, _UNSPELLED = 0.15, 0.01
_LEADING_PARAGRAPHS = 5
_FOLDER = re.compile(r"(?<![\w./-])[\w./-]+/(?![\w*-])")


@fact_source(files=PYTHON_FILES)
def migrations(file: File, truth: Truth) -> Iterator[Fact]:
    bearing = rules_bearing_on(truth, file)
    yield from rules_as_facts(truth, bearing, file.path)
    words = set(re.findall(r"\w+", file.text))
    for each in bearing:
        for old in each.rule.subject.names if each.because and not each.rule.origin else ():
            is_spelled = last_part(old) in words
            if is_spelled or each.pack.package != PYTHON:
                yield _rule(each, old, _SPELLED if is_spelled else _UNSPELLED)


def rules_as_facts(truth: Truth, rules: Sequence[InForce], path: str = "") -> Iterator[Fact]:
    """Each of the team's rules that can be followed, and one line for each built-in pack."""
    others = rules_in_force(truth, path).rules
    for each in rules:
        for old in each.rule.subject.names if each.rule.origin else ():
            if not staleness(truth, each, old, others):
                yield _rule(each, old, 1)
    for pack, because in {each.pack: each.because for each in rules}.items():
        # Every project runs on some Python, which makes that pack no news.
        is_news = pack.package != PYTHON or pack.name in truth.settings.migrations
        if because and is_news and not pack.path:
            text = f"{pack.title} ({pack.name}) is in force: {because.note}"
            yield Fact("migration", pack.name, text, because.path, because.line, weight=1)


def _rule(each: InForce, old: str, weight: float) -> Fact:
    source = each.rule.origin or each.because
    assert source
    text = advice(each, old, next(iter(each.rule.subject.of), ""))
    if each.rule.paths:
        text += f" (in {', '.join(each.rule.paths)})"
    return Fact("migration", f"{each.rule.name} {old}", text, source.path, source.line, (), weight)


@fact_source(files=["*"])
def instructions(file: File, truth: Truth) -> Iterator[Fact]:
    for entry in instructions_for(truth, file.path):
        path = entry.file.path
        scope = ", ".join(entry.globs) or (f"{entry.folder}/" if entry.folder else "every file")
        yield Fact("instruction", path, f"applies to {scope}", path, weight=1)
        for index, (line, text) in enumerate(entry.file.derive(_paragraphs)):
            folders = tuple(_FOLDER.findall(text))
            is_named = file.name in text or file.path.startswith(folders)
            weight = 1 if is_named else GENERAL / (1 + index / _LEADING_PARAGRAPHS)
            yield Fact("instruction", f"{path}:{line}", text, path, line, (), weight)


def _paragraphs(file: File) -> list[tuple[int, str]]:
    """Each with its line. A block of code goes with the words that introduce it."""
    page = markdown(file)
    texts = {passage.line: passage.text for passage in page.passages if not passage.level}
    for fence in page.fences:
        line = max((line for line in texts if line < fence.line), default=fence.line)
        code = " ".join(f"`{row.strip()}`" for row in fence.text.split("\n") if row.strip())
        texts[line] = f"{texts.get(line, '')} {code}"
    return [(line, " ".join(text.split())) for line, text in sorted(texts.items())]


def check_instructions(
    workspace: Workspace, snapshot: Snapshot, paths: Iterable[str], options: Options
) -> Report:
    """All that is false in these instruction files, however long it has stood."""
    limits = tuple(paths)
    return (
        check(workspace, Change(snapshot), replace(options, paths=limits)) if limits else Report()
    )


def with_staleness(facts: Sequence[Fact], report: Report) -> list[Fact]:
    """A stale instruction is marked so, and one that could not be checked is not passed on."""
    quoted = {(f.path, f.line): f for f in facts if f.kind == "instruction" and f.line}
    stale: dict[Fact, str] = {}
    for error in report.errors:
        above = ((error.span.path, line) for line in range(error.span.line, 0, -1))
        holder = next((quoted[place] for place in above if place in quoted), None)
        if holder and (holder.line == error.span.line or error.claim in holder.text):
            stale.setdefault(holder, error.message)
    return [
        replace(fact, text=f"STALE ({stale[fact]}): {fact.text}") if fact in stale else fact
        for fact in facts
        if fact.path not in report.unfinished or (fact.path, fact.line) not in quoted
    ]
