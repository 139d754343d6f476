"""ast-grep patterns: whether one is fit to run, and what it matches."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from factlint.truth.file import File

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_PATTERN_CHARACTERS = 2000
MAX_ELLIPSES = 4
_METAVARIABLE = re.compile(r"\$+[A-Z_0-9]*")
_Rule = Mapping[str, Any]


@dataclass(frozen=True)
class Match:
    """Offsets into the text: of the whole match, and of each metavariable that was asked for."""

    start: int
    end: int
    captures: Mapping[str, tuple[int, int]]


def as_rule(pattern: str | list[Any] | _Rule) -> _Rule:
    if isinstance(pattern, list):
        return {"any": [as_rule(one) for one in pattern]}
    return {"pattern": pattern} if isinstance(pattern, str) else pattern


def spelled_words(rule: _Rule) -> list[set[str]]:
    """Sets of words, all of one of which any match has to spell."""
    if isinstance(pattern := rule.get("pattern"), str):
        words = re.findall(r"[^\W\d]\w*", _METAVARIABLE.sub(" ", pattern))
        return [{word for word in words if not keyword.iskeyword(word)}]
    return [words for one in rule.get("any", ()) for words in spelled_words(one)] or [set()]


def matches_in(file: File, rule: _Rule, variables: list[str]) -> Iterator[Match]:
    for node in file.derive(_parsed_file).find_all(cast(Any, {"rule": rule})):
        yield _match(node, variables, 0)


def match_of(file: File, start: int, end: int, rule: _Rule, variables: list[str]) -> Match | None:
    """Match one expression as a whole, without the cost of parsing the file around it."""
    root = _parse(f"({file.text[start:end]}\n)")
    found = root.find_all(cast(Any, {"rule": rule}))
    matches = (_match(node, variables, start - 1) for node in found)
    return next((match for match in matches if (match.start, match.end) == (start, end)), None)


def fault_of(rule: _Rule, variables: list[str]) -> str | None:
    """Why a pattern cannot be run, with the remedy."""
    written = str(rule)
    if len(written) > MAX_PATTERN_CHARACTERS:
        return f"is over the limit of {MAX_PATTERN_CHARACTERS:,} characters; split the rule"
    if _reach(rule) > 1:
        return "has one stopBy search inside another, which can take minutes; drop one"
    for text in _pattern_texts(rule):
        if text.count("$$$") > MAX_ELLIPSES:
            return f"has more than {MAX_ELLIPSES} of $$$; split the rule"
        if _parse(text.replace("$", "_")).find(kind="ERROR"):
            return f"is not Python: {text}; write code, with $NAME for a part that varies"
    if unbound := [name for name in variables if not re.search(rf"(?<!\$)\${name}\b", written)]:
        return f"has no ${unbound[0]}; add it, or drop it from `where`"
    try:
        _parse("x").find(cast(Any, {"rule": rule}))
    except Exception as error:  # ast-grep raises plain `Exception` too
        causes = str(error).partition("\n\nStack backtrace")[0]
        cause = " ".join(re.split(r"\n +\d+: ", causes)[-1].split())
        return f"is refused by ast-grep: {cause}"
    return None


def _reach(rule: object) -> int:
    """How many unbounded searches are nested: each multiplies the work by the file's size."""
    if isinstance(rule, list):
        return max(map(_reach, rule), default=0)
    if not isinstance(rule, dict):
        return 0
    return int(rule.get("stopBy", "neighbor") != "neighbor") + _reach(list(rule.values()))


def _pattern_texts(rule: object) -> Iterator[str]:
    if isinstance(rule, dict):
        yield from (rule[key] for key in ("pattern", "context") if isinstance(rule.get(key), str))
        rule = list(rule.values())
    if isinstance(rule, list):
        for inner in rule:
            yield from _pattern_texts(inner)


def _match(node: SgNode, variables: list[str], shift: int) -> Match:
    def offsets(part: SgNode) -> tuple[int, int]:
        return part.range().start.index + shift, part.range().end.index + shift

    captured = {name: offsets(part) for name in variables if (part := node.get_match(name))}
    return Match(*offsets(node), captured)


def _parsed_file(file: File) -> SgNode:
    return _parse(file.text)


def _parse(text: str) -> SgNode:
    from ast_grep_py import SgRoot

    return SgRoot(text, "python").root()
