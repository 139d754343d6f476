"""Make's variables and text functions. What cannot be worked out becomes a hole."""

from __future__ import annotations

import re

from factlint.truth.snippet import HOLE, Snippet

_MAX_DEPTH = 12
_MAX_LENGTH = 20_000


def _reference_pattern() -> str:
    inner = r"[^()]*+"
    for _ in range(_MAX_DEPTH):
        inner = rf"(?:[^()]++|\({inner}\))*+"
    return rf"\$(?:\(({inner})\)|\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}|(.))"


_REFERENCE = _reference_pattern()


class Variables:
    def __init__(self, values: dict[str, str]) -> None:
        self._values = values
        self._expanded: dict[str, str] = {}

    def assign(self, name: str, operator: str, value: str, maybe: bool = False) -> None:
        """`maybe` is for an assignment under a condition."""
        old = self._values.get(name)
        if operator == "!=":
            value = HOLE
        elif operator == "+=":
            value = f"{old or ''} {value}"
        elif operator == "?=" and old is not None:
            return
        elif operator.startswith(":"):
            value = self._expand(value).replace("$", "$$")
        if maybe and operator != "+=" and old != value:
            value = HOLE
        self._values[name] = value
        self._expanded.clear()

    def expand(self, text: Snippet) -> Snippet:
        return text.sub(_REFERENCE, self._reference) if "$" in text.text else text

    def _expand(self, text: str) -> str:
        expanded = re.sub(_REFERENCE, self._reference, text) if "$" in text else text
        return expanded if len(expanded) < _MAX_LENGTH else HOLE

    def _reference(self, match: re.Match[str]) -> str:
        if match[3] == "$":
            return "$"
        inner = self._expand(match[1] or match[2] or match[3] or "")
        if call := re.fullmatch(r"(?s)([a-z-]+)\s+(.*)", inner):
            return _call(call[1], call[2].split(","))
        name, colon, substitution = inner.partition(":")
        if name not in self._expanded:
            # A variable that refers to itself finds this hole.
            self._expanded[name] = HOLE
            self._expanded[name] = self._expand(self._values.get(name, HOLE))
        if not colon:
            return self._expanded[name]
        old, _, new = substitution.partition("=")
        stem = "" if "%" in old else "%"
        return _call("patsubst", [stem + old, stem + new, self._expanded[name]])


def _call(function: str, arguments: list[str]) -> str:
    match function, arguments:
        case "addprefix", [prefix, words]:
            return " ".join(prefix + word for word in words.split())
        case "addsuffix", [suffix, words]:
            return " ".join(word + suffix for word in words.split())
        case "patsubst", [old, new, words] if HOLE not in old:
            return " ".join(_substitute(old.strip(), new.strip(), word) for word in words.split())
        case (("strip" | "sort"), [words]):
            return words.strip()
    return HOLE


def _substitute(old: str, new: str, word: str) -> str:
    match = re.fullmatch(re.escape(old).replace("%", "(.*)", 1), word)
    if match:
        return new.replace("%", match[1], 1) if match.groups() else new
    return new.replace("%", HOLE) if HOLE in word else word
