"""What remains of a migration: a report counted by rule and file, the largest first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from factlint.formats.wording import as_lines, counted, remarks, summary
from factlint.model import Report


def render(report: Report) -> str:
    return as_lines([*_tally(report), *remarks(report), summary(report)])


def _tally(report: Report) -> Iterator[str]:
    by_rule: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for finding in report.findings:
        by_rule[finding.rule][finding.span.path].append(finding.span.line)
    totals = {rule: sum(map(len, files.values())) for rule, files in by_rule.items()}
    for rule in sorted(by_rule, key=lambda rule: (-totals[rule], rule)):
        files = by_rule[rule]
        yield f"{rule}: {totals[rule]} in {counted(len(files), 'file')}"
        for path, lines in sorted(files.items(), key=lambda entry: -len(entry[1])):
            yield f"  {len(lines):4} {path}:{','.join(map(str, dict.fromkeys(lines)))}"
