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
from factlint.truth.markdown import Passage, markdown
from factlint.truth.packs.force import rules_bearing_on, rules_in_force
from factlint.truth.packs.model import PYTHON, InForce, Pack, last_part
from factlint.truth.packs.staleness import staleness
from factlint.truth.packs.wording import advice
from factlint.truth.secrets import masked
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
        is_built_in = each.because and not each.rule.origin
        if is_built_in and _is_news(truth, each.pack):
            for old in each.rule.subject.names:
                yield _rule(each, old, _SPELLED if last_part(old) in words else _UNSPELLED)


def rules_as_facts(truth: Truth, rules: Sequence[InForce], path: str = "") -> Iterator[Fact]:
    """Each of the team's rules that can be followed, and one line for each built-in pack."""
    others = rules_in_force(truth, path).rules
    for each in rules:
        if not each.rule.origin:
            continue
        for old in each.rule.subject.names:
            if not staleness(truth, each, old, others):
                yield _rule(each, old, 1)
    for pack, because in {each.pack: each.because for each in rules}.items():
        if because and _is_news(truth, pack) and not pack.path:
            text = f"{pack.title} ({pack.name}) is in force: {because.note}"
            yield Fact("migration", pack.name, text, because.path, because.line, weight=1)


def _is_news(truth: Truth, pack: Pack) -> bool:
    """Every project runs on some Python, so that pack is news only if the settings name it."""
    return pack.package != PYTHON or pack.name in truth.settings.migrations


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
    texts = {passage.line: _quoted(passage) for passage in page.passages if not passage.level}
    for fence in page.fences:
        line = max((line for line in texts if line < fence.line), default=fence.line)
        rows = map(str.strip, fence.text.split("\n"))
        code = " ".join(f"`{masked(row, file.path)}`" for row in rows if row)
        texts[line] = f"{texts.get(line, '')} {code}"
    return [(line, " ".join(text.split())) for line, text in sorted(texts.items())]


def _quoted(passage: Passage) -> str:
    """Only its code is masked: in prose, what follows `Auth:` is no secret."""
    text = passage.text
    for code in passage.code:
        text = text.replace(code.text, masked(code.text, code.span.path))
    return text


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
