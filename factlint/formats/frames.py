"""A report for a terminal, with each claim underlined in its line of code."""

from __future__ import annotations

from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from factlint.formats.wording import details, place, printable, remarks, summary
from factlint.model import Finding, Report

_COLOURS = {"error": "bold red", "warning": "bold yellow"}
_MARGIN = "blue"


def render(report: Report) -> str:
    console = Console(force_terminal=True, soft_wrap=True)
    lines = [line for finding in report.findings for line in _frame(finding, console.width)]
    lines += [Text(printable(remark), "yellow") for remark in remarks(report)]
    calm = "bold" if report.unchecked or report.warnings else "bold green"
    lines.append(Text(printable(summary(report)), "bold red" if report.errors else calm))
    with console.capture() as capture:
        console.print(Text("\n").join(lines))
    return capture.get()


def _frame(finding: Finding, width: int) -> Iterator[Text]:
    colour, number = _COLOURS[finding.severity], str(finding.span.line)
    gutter = " " * len(number)
    label = printable(f"{finding.severity}[{finding.rule}]")
    yield Text.assemble((label, colour), (f" {printable(finding.message)}", "bold"))
    yield Text.assemble((f"{gutter}--> ", _MARGIN), printable(place(finding)))
    before, claim, after = _pieces(finding, width - len(number) - 3)
    if claim:
        yield Text.assemble((f"{number} | ", _MARGIN), before, (claim, colour), after)
        underline = " " * cell_len(before) + "^" * cell_len(claim)
        yield Text.assemble((f"{gutter} | ", _MARGIN), (underline, colour))
    for name, text in details(finding):
        style = "green" if name == "closest" else ""
        yield Text.assemble((f"{gutter} = {name}: ", _MARGIN), (printable(text), style))
    yield Text()


def _pieces(finding: Finding, room: int) -> tuple[str, str, str]:
    """The line before, in and after the claim, cut so that the underline stays beneath it."""
    span, line = finding.span, finding.excerpt.replace("\t", " ")
    start = span.column - 1
    end = max(span.end_column - 1, start + 1) if span.end_line == span.line else len(line)
    before, claim, after = map(printable, (line[:start].lstrip(), line[start:end], line[end:]))
    if cell_len(before + claim) > room and len(before) > room // 3:
        before = "..." + before[len(before) - room // 3 :]
    left = max(0, room - cell_len(before + claim))
    return before, claim, after if cell_len(after) <= left else after[: max(0, left - 3)] + "..."
