"""Splits a command's words into options and operands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from factlint.truth.snippet import HOLE, Snippet


@dataclass
class Arguments:
    options: list[tuple[str, Snippet | None]] = field(default_factory=list)
    operands: list[Snippet] = field(default_factory=list)
    # Words that follow an unknown option, and so may be its value.
    doubtful: list[Snippet] = field(default_factory=list)

    def has(self, names: str) -> bool:
        return any(name in names.split() for name, _ in self.options)

    def values(self, names: str) -> list[Snippet]:
        return [value for name, value in self.options if value and name in names.split()]

    @property
    def sure_operands(self) -> list[Snippet]:
        return [word for word in self.operands if word not in self.doubtful]


def parse(
    words: Sequence[Snippet], valued: str = "", flags: str = "", ordered: bool = False
) -> Arguments:
    """`valued` and `flags` list the options that take a value and those that take none.

    If `ordered`, the first operand ends the options, as for a program that runs another.
    """
    takes_value, takes_none = valued.split(), flags.split()
    parsed = Arguments()
    rest = list(reversed(words))
    in_doubt = False
    while rest:
        word = rest.pop()
        is_option = word.text.startswith("-") and word.text != "-"
        if word.text == "--" or (ordered and not is_option):
            parsed.operands += [*([] if is_option else [word]), *reversed(rest)]
            parsed.doubtful += [word] if in_doubt else []
            break
        if not is_option:
            parsed.operands.append(word)
            parsed.doubtful += [word] if in_doubt else []
            in_doubt = word.text == HOLE
            continue
        for name, value in _options(word, takes_value):
            # A value may be optional, as in `--cov --cov-report term`.
            is_next_a_value = bool(rest) and not rest[-1].text.startswith("--")
            if value is None and name in takes_value and is_next_a_value:
                value = rest.pop()
            parsed.options.append((name, value))
            in_doubt = value is None and name not in takes_none
    return parsed


def _options(word: Snippet, valued: list[str]) -> list[tuple[str, Snippet | None]]:
    """`--name=value`, or a run of letters such as `-qr` whose last may hold its value."""
    name, value = word.partition("=")
    if word.text.startswith("--") or name.text in valued:
        return [(name.text, value if "=" in word.text else None)]
    options: list[tuple[str, Snippet | None]] = []
    for index, letter in enumerate(word.text[1:], 2):
        if f"-{letter}" in valued and word.text[index:]:
            return [*options, (f"-{letter}", word.cut(index))]
        options.append((f"-{letter}", None))
    return options
