"""A report as Markdown, for a CI job's summary page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from factlint.formats.wording import as_lines, described, for_review, gaps, summary
from factlint.model import Report

# GitHub drops a summary of more than 1 MiB.
_MAX_SECTION = 60_000


def render(report: Report) -> str:
    added = (f"{one.path}:{one.line}: {for_review(one)}" for one in report.added_suppressions)
    sections = {
        "## factlint": [summary(report)],
        "### Findings": (line for finding in report.findings for line in described(finding)),
        "### Suppressions that this change adds": added,
        "### Not checked": gaps(report.unchecked, paths_shown=20),
    }
    return "".join(part for title, lines in sections.items() for part in _section(title, lines))


def _section(title: str, lines: Iterable[str]) -> Iterator[str]:
    """In a fence, nothing that a file holds can become a link, an image or a heading."""
    body = as_lines(lines)
    if len(body) > _MAX_SECTION:
        body = body[:_MAX_SECTION].rpartition("\n")[0] + "\n... the job's log has the rest\n"
    if body:
        fence = max(["``", *re.findall("`+", body)], key=len) + "`"
        yield f"{title}\n\n{fence}text\n{body}{fence}\n\n"
