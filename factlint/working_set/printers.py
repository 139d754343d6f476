"""Which lines of which files `cat`, `nl`, `head`, `tail` and `sed -n` print."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from factlint.truth.shell.steps import Step
from factlint.truth.snippet import Snippet
from factlint.working_set.activity import Window

_NUMBER = r"\d{1,9}"
_SED_RANGE = re.compile(rf"\s*({_NUMBER})(?:,({_NUMBER}|\$))?\s*p\s*")


class _Printing(NamedTuple):
    files: list[Snippet]
    # Each gives a window of its own.
    cuts: list[slice]
    numbers: bool = False


def windows_after(step: Step, before: list[Window]) -> list[Window] | None:
    """With the step's own added or, if it names no file, with the last one filtered by it.

    None if the step does anything else.
    """
    printing = _PRINTERS[step.program](step) if step.program in _PRINTERS else None
    if printing is None or not (printing.files or before):
        return None
    named = [Window(os.path.join(step.folder, word.text)) for word in printing.files]
    kept, sources = (before, named) if named else (before[:-1], before[-1:])
    return kept + [
        replace(old, cuts=(*old.cuts, cut), is_numbered=old.is_numbered or printing.numbers)
        for old in sources
        for cut in printing.cuts
    ]


def _whole(step: Step) -> _Printing | None:
    parsed = step.arguments("-b" if step.program == "nl" else "")
    if any(name not in ("-n", "-b") for name, _ in parsed.options):
        return None
    return _Printing(parsed.operands, [slice(None)], step.program == "nl" or bool(parsed.options))


def _end(step: Step) -> _Printing | None:
    counts = [text[1:] for text in step.texts[:1] if re.fullmatch(f"-{_NUMBER}", text)]
    parsed = replace(step, words=step.words[len(counts) :]).arguments("-n --lines")
    counts += [word.text for word in parsed.values("-n --lines")]
    count = re.fullmatch(f"([+-]?)({_NUMBER})", counts[-1] if counts else "10")
    if not count or not int(count[2]) or any(value is None for _, value in parsed.options):
        return None
    sign, number = count[1], int(count[2])
    if step.program == "head":
        return _Printing(parsed.operands, [slice(-number if sign == "-" else number)])
    return _Printing(parsed.operands, [slice(number - 1 if sign == "+" else -number, None)])


def _sed(step: Step) -> _Printing | None:
    parsed = step.arguments("-e")
    scripts = parsed.values("-e") or parsed.operands[:1]
    files = parsed.operands[0 if parsed.has("-e") else 1 :]
    cuts = []
    for part in (part for script in scripts for part in script.text.split(";") if part):
        match = _SED_RANGE.fullmatch(part)
        if not match or not int(match[1]):
            return None
        last = match[2] or match[1]
        cuts.append(slice(int(match[1]) - 1, None if last == "$" else int(last)))
    # Several files are numbered as one.
    is_plain = {name for name, _ in parsed.options} - {"-e"} == {"-n"} and len(files) < 2
    return _Printing(files, cuts) if is_plain and cuts else None


_PRINTERS: dict[str, Callable[[Step], _Printing | None]] = {
    "cat": _whole,
    "nl": _whole,
    "head": _end,
    "tail": _end,
    "sed": _sed,
}
