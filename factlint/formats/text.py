"""A report as plain text, for pipes and logs."""

from __future__ import annotations

from factlint.formats.wording import as_lines, described, remarks, summary
from factlint.model import Report


def render(report: Report) -> str:
    findings = (line for finding in report.findings for line in described(finding))
    return as_lines([*findings, *remarks(report), summary(report)])
