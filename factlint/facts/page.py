"""A sheet of facts as Markdown or JSON, within a budget."""

from __future__ import annotations

import bisect
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from factlint.facts.gather import Sheet
from factlint.formats.agent import clipped
from factlint.formats.wording import as_lines, counted, first_few, gaps
from factlint.model import Fact
from factlint.truth.python.locations.distributions import distribution_in
from factlint.truth.tree import folder_of

VERSION = 1
# In the order of the page. A plugin's own kinds follow.
_HEADINGS = {
    "instruction": "Instructions",
    "stale": "Stale instructions: do not follow these lines",
    "migration": "Migration rules in force",
    "version": "Versions",
    "symbol": "Symbols",
    "config-key": "Config keys",
    "variable": "Environment variables",
    "path": "Paths",
    "caller": "Callers",
    "test": "Tests",
}
_CODE = ("symbol", "config-key", "variable")
_CLASS_OR_ATTRIBUTE = re.compile(r"class (?P<name>[\w.]+)|(?P<owner>[\w.]+)\.\w+(?:$|:| =)")
_MAX_SUBJECTS = 3
_MAX_GAPS = 3


def render(sheet: Sheet, budget: int, format: str = "markdown") -> str:
    """At most `budget` bytes of UTF-8; nothing, if not even the heading fits."""
    count = fitting(sheet, budget, format)
    return FORMATS[format](sheet, count) if count >= 0 else ""


def fitting(sheet: Sheet, budget: int, format: str = "markdown") -> int:
    """How many of the facts fit; -1 if a page without any does not."""

    def is_over(count: int) -> bool:
        return len(FORMATS[format](sheet, count).encode()) > budget

    # The whole sheet needs no note of what was left out, so it may fit where less would not.
    if not is_over(len(sheet.facts)):
        return len(sheet.facts)
    return bisect.bisect_left(range(len(sheet.facts)), True, key=is_over) - 1


def _markdown(sheet: Sheet, count: int) -> str:
    lines = [f"# Facts for {first_few(sheet.subjects, _MAX_SUBJECTS)}"]
    by_kind: dict[str, list[Fact]] = {kind: [] for kind in _HEADINGS}
    for fact in sheet.facts[:count]:
        by_kind.setdefault(fact.kind, []).append(fact)
    for kind, facts in by_kind.items():
        if facts:
            lines += ["", f"## {_HEADINGS.get(kind, kind)}", *listed(facts)]
    notes = [*map(clipped, gaps(sheet.unchecked)[:_MAX_GAPS])]
    if left_out := _left_out(sheet, count):
        counts = ", ".join(counted(number, kind) for kind, number in left_out.items())
        notes.append(f"Left out: {counts}. `factlint facts` takes a larger `--budget`.")
    if not sheet.facts:
        notes.append("No facts were found.")
    return as_lines([*lines, "", *notes] if notes else lines)


def listed(facts: Iterable[Fact]) -> Iterator[str]:
    """A source with several facts is named once, above their line numbers."""
    by_path: dict[str, list[Fact]] = {}
    for fact in facts:
        # The versions of one environment's packages are listed under its one folder.
        path = folder_of(fact.path) if distribution_in(fact.path) else fact.path
        by_path.setdefault(path, []).append(fact)
    for path, (first, *others) in by_path.items():
        if others:
            yield f"- {path}"
            yield from _rows(sorted((first, *others), key=lambda fact: fact.line or 0))
        else:
            yield f"- {path}{f':{first.line}' if first.line else ''}: {_text(first)}"


def _rows(facts: Iterable[Fact]) -> list[str]:
    """One for each fact, but a class's attributes follow on from it without its name."""
    rows: list[str] = []
    owner = ""
    for fact in facts:
        found = _CLASS_OR_ATTRIBUTE.match(fact.text) if fact.kind == "symbol" else None
        if found and found["owner"] == owner:
            rows[-1] += f", {fact.line}: {_text(replace(fact, text=fact.text[len(owner) :]))}"
        else:
            rows.append(f"  - {fact.line}: {_text(fact)}" if fact.line else f"  - {_text(fact)}")
        owner = found["owner"] or found["name"] if found else ""
    return rows


def _text(fact: Fact) -> str:
    if fact.kind not in _CODE:
        return fact.text
    fence = "`" + max(re.findall("`+", fact.text), key=len, default="")
    return f"`{fact.text}`" if fence == "`" else f"{fence} {fact.text} {fence}"


def _json(sheet: Sheet, count: int) -> str:
    document = {
        "version": VERSION,
        "subjects": sheet.subjects,
        "facts": [fields(fact) for fact in sheet.facts[:count]],
        "left_out": _left_out(sheet, count),
        "unchecked": [asdict(entry) for entry in sheet.unchecked],
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def fields(fact: Fact) -> dict[str, object]:
    names = ("kind", "name", "text", "path", "line", "version")
    return {name: getattr(fact, name) for name in names}


def _left_out(sheet: Sheet, count: int) -> dict[str, int]:
    return dict(Counter(fact.kind for fact in sheet.facts[count:]).most_common())


FORMATS = {"markdown": _markdown, "json": _json}
