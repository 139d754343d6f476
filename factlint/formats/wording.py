"""The phrases that the formats share."""

from __future__ import annotations

import re
from collections.abc import Iterable

from factlint.model import AddedSuppression, EnvironmentUsed, Evidence, Finding, Report, Unchecked

# Control characters, line separators, changes of writing direction and undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub and Azure obey these in the middle of a log line too.
_LOG_COMMAND = re.compile(r"##(?=\[|vso\[)|^\s*:(?=:)")


def printable(text: str) -> str:
    """One line that neither a terminal nor a CI runner takes for a command."""
    shown = _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
    return _LOG_COMMAND.sub(lambda match: f"{match[0]}\\", shown)


def as_lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def first_few(items: Iterable[str], limit: int) -> str:
    """`a, b and 3 more`."""
    every = list(items)
    more = f" and {len(every) - limit} more" if len(every) > limit else ""
    return ", ".join(every[:limit]) + more


def size(text: str) -> int:
    """In the bytes that a budget counts."""
    return len(text.encode(errors="backslashreplace"))


def place(finding: Finding) -> str:
    return f"{finding.span.path}:{finding.span.line}:{finding.span.column}"


def headline(finding: Finding) -> str:
    return f"{place(finding)}: {finding.severity}[{finding.rule}] {finding.message}"


def cited(evidence: Evidence) -> str:
    where = f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path
    return f"{where} ({evidence.note})" if where and evidence.note else where or evidence.note


def details(finding: Finding) -> list[tuple[str, str]]:
    """The evidence and the alternatives, each with its label."""
    closest = [("closest", ", ".join(finding.suggestions))] if finding.suggestions else []
    return [*(("checked against", cited(item)) for item in finding.evidence), *closest]


def described(finding: Finding) -> list[str]:
    """A finding as lines of plain text."""
    code = [f"  | {finding.excerpt.strip()}"] if finding.excerpt.strip() else []
    return [headline(finding), *code, *(f"  {label}: {text}" for label, text in details(finding))]


def in_full(finding: Finding) -> list[str]:
    """The message, then the details, for formats that give the place apart."""
    return [finding.message, *(f"{label}: {text}" for label, text in details(finding))]


def for_review(added: AddedSuppression) -> str:
    return f"new suppression of {', '.join(added.rules)}: {added.reason or 'no reason given'}"


def remarks(report: Report) -> list[str]:
    """What a reader should know besides the findings."""
    added = (f"{one.path}:{one.line}: {for_review(one)}" for one in report.added_suppressions)
    return [*added, *gaps(report.unchecked)]


def gaps(unchecked: Iterable[Unchecked], paths_shown: int = 3) -> list[str]:
    """One line for each reason why something was not checked."""
    by_reason: dict[str, list[str]] = {}
    for entry in unchecked:
        by_reason.setdefault(entry.reason, []).extend(filter(None, [entry.path]))
    lines = []
    for reason, paths in by_reason.items():
        where = first_few(paths, paths_shown)
        lines.append(f"not checked: {where}: {reason}" if where else f"not checked: {reason}")
    return lines


def named(environment: EnvironmentUsed) -> str:
    return f"{environment.path} (Python {environment.python}, {environment.found_by})"


def summary(report: Report) -> str:
    counts = [counted(len(report.errors), "error") if report.errors else "No errors"]
    if report.warnings:
        counts.append(counted(len(report.warnings), "warning"))
    if report.suppressed:
        counts.append(f"{len(report.suppressed)} suppressed")
    if report.unchecked:
        counts.append(f"{len(report.unchecked)} not checked")
    used = ", ".join(map(named, report.environments)) or "none found"
    scope = f"{counted(len(report.checked), 'file')} checked"
    if not report.checked and report.findings:
        scope = "checked what relied on the change"
    elif not report.checked:
        scope += " (--all includes unchanged ones)"
    return f"{', '.join(counts)}; {scope}; environment: {used}"
