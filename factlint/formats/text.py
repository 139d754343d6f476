"""A report as plain text, for pipes and logs."""

from __future__ import annotations

from collections.abc import Iterator

from factlint.formats.wording import as_lines, details, gaps, headline, summary
from factlint.model import Report


def render(report: Report) -> str:
    return as_lines(_lines(report))


def _lines(report: Report) -> Iterator[str]:
    for finding in report.findings:
        yield headline(finding)
        yield from (f"  {label}: {text}" for label, text in details(finding))
    yield from gaps(report.unchecked)
    yield summary(report)
