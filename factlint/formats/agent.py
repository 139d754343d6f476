"""Findings for a model to act on: short, errors first, and within a budget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from factlint.formats.wording import (
    as_lines,
    counted,
    described,
    first_few,
    gaps,
    place,
    size,
    summary,
)
from factlint.model import Finding, Report

# What every host passes on whole, in bytes.
BUDGET = 8900
GUIDANCE = (
    "For each error, use the real fact, write the missing code if that was your plan, or report "
    "that the fact is missing. Never invent it, and do not suppress or hide the error."
)
_MAX_LINE = 400
_MAX_REPEATS = 8
_MAX_GAPS = 3


def render(report: Report) -> str:
    closing = [*map(clipped, [*gaps(report.unchecked)[:_MAX_GAPS], summary(report)])]
    ending = as_lines([*closing, GUIDANCE] if report.errors else closing)
    return describe(report.findings, BUDGET - size(ending)) + ending


def describe(findings: Iterable[Finding], budget: int) -> str:
    """At most `budget` bytes of UTF-8, in whole lines. What is left out is counted."""
    faults: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity):
        faults.setdefault((finding.severity, finding.rule, finding.message), []).append(finding)
    left = sum(map(len, faults.values()))
    text = ""
    for same in faults.values():
        block = as_lines(map(clipped, _fault(*same)))
        if size(text + block + _omission(left - len(same))) > budget:
            break
        text += block
        left -= len(same)
    return text + _omission(left) if size(text + _omission(left)) <= budget else text


def _fault(first: Finding, *repeats: Finding) -> Iterator[str]:
    yield from described(first)
    if repeats:
        yield f"  also at: {first_few(map(place, repeats), _MAX_REPEATS)}"


def _omission(left: int) -> str:
    note = f"{counted(left, 'more finding')}; `factlint check` lists them all.\n"
    return note if left else ""


def clipped(line: str) -> str:
    data = line.encode(errors="backslashreplace")
    return line if len(data) <= _MAX_LINE else data[:_MAX_LINE].decode(errors="ignore") + "..."
