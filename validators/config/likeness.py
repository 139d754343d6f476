"""Whether a name is a guess at another one, or a setting of its own."""

from __future__ import annotations

import re

from factlint.api import name_parts

# Words that a guess adds or drops without meaning something else.
_FILLER = re.compile(
    r"s|secs?|seconds?|ms|millis|milliseconds|mins|minutes|hours|days|bytes|[kmg]b"
    r"|n|num|number|count|of|in"
)
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        (
            "database db",
            "directory dir folder",
            "url uri",
            "password pass passwd pwd",
            "user username",
            "host hostname",
            "environment env",
            "configuration config conf cfg",
            "address addr",
            "max maximum",
            "min minimum",
            "enable enabled",
            "log logging",
            "train training",
        ),
    )
    for word in group
}


def is_respelling(claim: str, real: str) -> bool:
    """The same words but for case, order, number, abbreviation, a unit or one slip."""
    from rapidfuzz.distance import OSA

    if "".join(name_parts(claim)) == "".join(name_parts(real)) != "":
        return True
    ours, theirs = _words(claim), _words(real)
    if not ours or not theirs or _numbers(claim) != _numbers(real):
        return False
    added, dropped = ours - theirs, theirs - ours
    if len(added) == len(dropped) == 1:
        [one], [other] = added, dropped
        if other in (f"{one}s", one.removesuffix("s")):
            return True
        is_swap = len(one) > 3 and sorted(one) == sorted(other)
        # Short words, and words that start differently, are seldom slips: `host`, `post`, `cost`.
        is_long = max(len(one), len(other)) > 5
        return (is_long or is_swap) and one[0] == other[0] and OSA.distance(one, other) < 2
    # A count is its own limit: `retries` and `max_retries`.
    is_count = all(name.lower().endswith("s") for name in (claim, real))
    return added | dropped <= ({"max"} if is_count else set())


def is_variation(claim: str, real: str) -> bool:
    """One name is the other with a word more or less, or with its words cut short."""
    short, long = sorted((_words(claim), _words(real)), key=len)
    if not short or any(map(str.isdigit, short ^ long)) or len(long) - len(short) > len(short):
        return False
    # Two words in front make a setting of its own: `ADMIN_TEAM_API_KEY`.
    if claim.endswith(f"_{real}") and len(long) - len(short) > 1:
        return False
    if _is_enclosed(claim, real) or _is_enclosed(real, claim):
        return False
    return _initials(claim) == real or _initials(real) == claim or _is_within(short, long)


def is_rewording(claim: str, real: str) -> bool:
    """Names of several words that differ in one."""
    ours, theirs = _words(claim), _words(real)
    differing = ours ^ theirs
    is_pair = _numbers(claim) != _numbers(real) or differing == {"min", "max"}
    return bool(ours & theirs) and len(ours - theirs) == len(theirs - ours) == 1 and not is_pair


def _words(name: str) -> set[str]:
    """The digits of `s3` and `v2` belong to their word; those of `KEY_2` are a word."""
    attached = re.findall(r"(?<![a-z])[a-z]+\d+", name.lower())
    parts = [*name_parts(re.sub(r"(?<![A-Za-z])[A-Za-z]+\d+", " ", name)), *attached]
    words = (
        _SYNONYMS.get(part) or _singular(part) for part in parts if not _FILLER.fullmatch(part)
    )
    return {_SYNONYMS.get(word, word) for word in words}


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    return word.removesuffix("s") if len(word) > 3 and word not in ("https", "redis") else word


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", name)


def _initials(name: str) -> str | None:
    parts = name_parts(name)
    return "".join(part[0] for part in parts) if len(parts) > 1 else None


def _is_enclosed(inner: str, outer: str) -> bool:
    """Words on both sides make another setting of it: `READ_ONLY`, `DATABASE_READ_ONLY_URL`."""
    parts = [part for part in name_parts(outer) if not _FILLER.fullmatch(part)]
    return "_{}_".format("_".join(name_parts(inner))) in "_".join(parts)


def _is_within(words: set[str], others: set[str]) -> bool:
    def is_cut(one: str, other: str) -> bool:
        short, long = sorted((one, other), key=len)
        return short == long or (len(short) > 3 and long.startswith(short))

    return all(any(is_cut(word, other) for other in others) for word in words)
