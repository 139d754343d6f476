"""Shares a budget of bytes between texts, and points to what does not fit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from factlint.formats.wording import size

Trust = Literal["written by a person", "checked against the repository", "stated by the agent"]
PERSON: Trust = "written by a person"
CHECKED: Trust = "checked against the repository"
AGENT: Trust = "stated by the agent"
_SHORTEST_CUT_LINE = 200


@dataclass(frozen=True)
class Section:
    title: str
    trust: Trust
    text: str
    # Where all of it can be had.
    source: str

    def within(self, budget: int) -> str:
        heading = f"\n## {self.title} [{self.trust}]\n"
        whole = heading + self.text.rstrip("\n") + "\n"
        if size(whole) <= budget:
            return whole
        pointer = f"\n[The rest does not fit: {self.source}]\n"
        room = budget - size(heading + pointer)
        head = self.text.encode(errors="backslashreplace")[: max(room, 0)].decode(errors="ignore")
        lines, _, last = head.rpartition("\n")
        # Half a rule can say the opposite of the whole, so only a long line is cut.
        return heading + (head if len(last) > _SHORTEST_CUT_LINE else lines) + pointer


def fitted(sections: Sequence[Section], budget: int, source: str) -> str:
    """Short sections stay whole, and long ones share the rest equally.

    Where not even the headings fit, the last sections give way to a pointer to `source`.
    """
    kept = [section for section in sections if section.text.strip()]
    ending = ""
    while kept and sum(size(section.within(0)) for section in kept) * 2 > budget - size(ending):
        kept.pop()
        ending = f"\n[More does not fit: {source}]\n"
    left, texts = budget - size(ending), {}
    by_size = sorted(range(len(kept)), key=lambda index: size(kept[index].text))
    for done, index in enumerate(by_size):
        texts[index] = kept[index].within(left // (len(kept) - done))
        left -= size(texts[index])
    return "".join(texts[index] for index in sorted(texts)) + ending


def nested(page: str) -> str:
    """A page of facts as the text of a section: without its title, and with lower headings."""
    return re.sub(r"(?m)^## ", "### ", re.sub(r"\A# .*\n+", "", page))
