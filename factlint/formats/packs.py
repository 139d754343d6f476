"""Packs for people: what is in force, and what one rule says."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from factlint.formats.wording import cited, counted
from factlint.truth.packs.force import Standing
from factlint.truth.packs.model import FAMILY, Pack, PackRule
from factlint.truth.packs.wording import replacement, subject_of, verdict


def listing(standing: Standing, in_detail: bool, shown: Callable[[str], str]) -> Iterator[str]:
    """Whether a pack is on and why and, in detail, each of its rules that is."""
    pack, version, rules = standing.pack, standing.version, standing.in_force
    why = f"{pack.package} is not installed, locked or declared" if pack.package else pack.path
    if version:
        why = cited(replace(version.evidence, path=shown(version.evidence.path)))
    count = f"{len(rules)} of {counted(len(pack.rules), 'rule')}"
    yield f"{'on ' if rules else 'off'} {pack.name}: {pack.title}; {count}; {why}"
    if in_detail:
        for each in rules:
            rule = each.rule
            place = f" ({rule.origin.path}:{rule.origin.line})" if rule.origin else ""
            said = f"{_gist(rule)} {verdict(pack, rule, each.status)}"
            yield f"    {each.severity:7} {_short(rule.name)}: {said}{_repair(rule)}{place}"
    for old, new in standing.superseded:
        yield f"    off     {_short(old)}: superseded by {_short(new)}"


def description(pack: Pack, rules: Sequence[PackRule]) -> str:
    """Markdown, for `explain`."""
    return "\n".join(f"{paragraph}\n" for rule in rules for paragraph in _paragraphs(pack, rule))


def _paragraphs(pack: Pack, rule: PackRule) -> Iterator[str]:
    yield f"## {rule.name}"
    verdicts = [verdict(pack, rule, status) for status in reversed([*rule.since] or ["forbidden"])]
    yield f"{pack.title}: {_gist(rule)} {', and '.join(verdicts)}. {rule.reason}".strip()
    names = {old: replacement(rule, old) for old in rule.subject.names}
    if len(names) > 1:
        yield "\n".join(
            f"- `{old}`" + (f": use {new}" if new else "") for old, new in names.items()
        )
    elif use := _repair(rule):
        yield f"Repair:{use[1:]}."
    if rule.paths:
        yield f"It covers {', '.join(f'`{path}`' for path in rule.paths)}."
    for label, examples in (("Breaks it", rule.bad), ("Keeps it", rule.good)):
        if examples:
            yield f"{label}:\n\n```\n{examples[0].strip()}\n```"
    if rule.origin:
        yield f"It is written at {rule.origin.path}:{rule.origin.line}."


def _gist(rule: PackRule) -> str:
    first, *others = rule.subject.names
    gist = subject_of(rule, first, next(iter(rule.subject.of), ""))
    is_general = rule.what and "{name}" not in rule.what
    return f"{gist} (and {len(others)} more)" if others and not is_general else gist


def _repair(rule: PackRule) -> str:
    uses = {replacement(rule, old) for old in rule.subject.names}
    return f"; use {uses.pop()}" if len(uses) == 1 and "" not in uses else ""


def _short(name: str) -> str:
    return name.removeprefix(f"{FAMILY}/")
