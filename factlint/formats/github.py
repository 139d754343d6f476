"""A report as GitHub Actions annotations, followed by the text, since GitHub shows only ten."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from factlint.formats import text
from factlint.formats.wording import for_review, gaps, in_full, printable
from factlint.model import Report

_IN_MESSAGE = {ord(char): f"%{ord(char):02X}" for char in "%\r\n"}
_IN_PROPERTY = {ord(char): f"%{ord(char):02X}" for char in "%\r\n:,"}


def render(report: Report) -> str:
    return "".join(_annotations(report)) + text.render(report)


def _annotations(report: Report) -> Iterator[str]:
    for finding in report.findings:
        span = finding.span
        where = {"file": span.path, "line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:
            where |= {"col": span.column, "endColumn": span.end_column}
        yield _command(finding.severity, in_full(finding), **where, title=finding.rule)
    for added in report.added_suppressions:
        lines = [for_review(added)]
        yield _command("notice", lines, file=added.path, line=added.line, title="factlint")
    if report.unchecked:
        yield _command("notice", gaps(report.unchecked), title="factlint")


def _command(level: str, lines: Iterable[str], **properties: object) -> str:
    fields = (f"{k}={printable(str(v).translate(_IN_PROPERTY))}" for k, v in properties.items())
    message = "\n".join(map(printable, lines)).translate(_IN_MESSAGE)
    return f"::{level} {','.join(fields)}::{message}\n"
