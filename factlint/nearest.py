"""Ranks real names by how likely each is to be the one that was meant."""

from __future__ import annotations

import re
from collections.abc import Iterable

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\x00-\x7f]+")
_SHORTLIST = 60
# Anything longer is pasted text, which is slow to compare and like no name.
_MAX_NAME = 300
# Words that say little of what a name means, and that a guess adds or swaps most readily.
_FILLER = frozenset(
    [
        "all",
        "as",
        "async",
        "by",
        "create",
        "data",
        "default",
        "fetch",
        "for",
        "from",
        "get",
        "has",
        "info",
        "is",
        "list",
        "load",
        "make",
        "name",
        "new",
        "of",
        "read",
        "set",
        "to",
        "use",
        "value",
        "with",
    ]
)


def name_parts(name: str) -> list[str]:
    """`loadHTTPConfig` and `load_http_config` both give load, http and config."""
    return [part.lower() for part in _PART.findall(name)]


def similarity(claim: str, real: str) -> float:
    """From 0 to 1. Shared words count as much as spelling, since guesses are rarely typos."""
    from rapidfuzz.distance import Indel

    ours, theirs = name_parts(claim), name_parts(real)
    if not ours or not theirs:
        return 0.0
    if "".join(ours) == "".join(theirs):
        return 0.99 + Indel.normalized_similarity(claim, real) / 100
    spelling = Indel.normalized_similarity(claim.lower(), real.lower())
    # A guess more often adds a word to the real name than drops one.
    words = 0.4 * _covered(ours, theirs) + 0.6 * _covered(theirs, ours)
    same_style = _style(claim) == _style(real)
    return 0.88 * max(0.3 * spelling + 0.7 * words, 0.85 * spelling) + 0.1 * same_style


def _style(name: str) -> tuple[bool, bool, bool]:
    return name[:1].isupper(), name.isupper() and len(name) > 2, name.startswith("_")


def _covered(parts: list[str], others: list[str]) -> float:
    """The share of these words that the others hold, whole or shortened. Filler counts less."""
    score = total = 0.0
    for part in parts:
        weight = 0.4 if part in _FILLER else 1.0
        total += weight
        if part in others:
            score += weight
        elif any(
            min(len(part), len(other)) > 2 and (part.startswith(other) or other.startswith(part))
            for other in others
        ):
            score += 0.75 * weight
    return score / total


def nearest(
    claim: str, candidates: Iterable[str], limit: int = 3, threshold: float = 0.45
) -> tuple[str, ...]:
    """The closest few candidates, best first."""
    from rapidfuzz import fuzz, process

    if len(claim) > _MAX_NAME:
        return ()
    names = sorted(set(candidates) - {claim})
    if len(names) > _SHORTLIST * 2:
        names = sorted(
            {
                name
                for scorer in (fuzz.ratio, fuzz.WRatio)
                for name, _, _ in process.extract(
                    claim, names, scorer=scorer, processor=str.lower, limit=_SHORTLIST
                )
            }
        )
    ranked = sorted((-similarity(claim, name), name) for name in names)
    return tuple(name for score, name in ranked[:limit] if -score >= threshold)


def did_you_mean(typed: str, known: Iterable[str], otherwise: str) -> str:
    """The end of a message about a name that a user mistyped."""
    close = nearest(typed, known, limit=1)
    return f"did you mean {close[0]}?" if close else otherwise
