"""Ranks real names by how likely each is to be the one that was meant."""

from __future__ import annotations

import re
from collections.abc import Iterable

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\x00-\x7f]+")
_SHORTLIST = 60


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
    words = (_covered(ours, theirs) + _covered(theirs, ours)) / 2
    same_style = claim[:1].isupper() == real[:1].isupper() and (claim[:1] == "_") == (
        real[:1] == "_"
    )
    return 0.93 * max((spelling + words) / 2, spelling * 0.85) + 0.05 * same_style


def _covered(parts: list[str], others: list[str]) -> float:
    """The share of these words that the others hold, whole or shortened."""
    score = 0.0
    for part in parts:
        if part in others:
            score += 1
        elif any(
            min(len(part), len(other)) > 2 and (part.startswith(other) or other.startswith(part))
            for other in others
        ):
            score += 0.8
    return score / len(parts)


def nearest(
    claim: str, candidates: Iterable[str], limit: int = 3, threshold: float = 0.45
) -> tuple[str, ...]:
    """The closest few candidates, best first."""
    from rapidfuzz import fuzz, process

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
