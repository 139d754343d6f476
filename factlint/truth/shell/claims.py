"""What a command or a build file says exists, and the findings when it does not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factlint.model import Finding, Rule, Span
from factlint.nearest import nearest
from factlint.truth.answer import Absent, Answer
from factlint.truth.snippet import Snippet


@dataclass(frozen=True)
class Claim:
    rule: Rule
    span: Span
    text: str
    answer: Answer[object]
    # These two are filled in when the answer is `Absent`.
    message: str = ""
    suggestions: tuple[str, ...] = ()


def name_claim(rule: Rule, name: Snippet, noun: str, answer: Answer[object]) -> Claim:
    """That an owner, such as a Makefile, has a member, such as a target."""
    if not isinstance(answer, Absent):
        return Claim(rule, name.span, name.text, answer)
    # With few to choose from, even a name that is not alike is worth showing.
    few = len(answer.alternatives) <= 5
    close = answer.closest
    close = close or nearest(answer.name, answer.alternatives if few else (), 5, threshold=0)
    message = f"{answer.owner} has no {noun} {answer.name}"
    return Claim(rule, name.span, name.text, answer, message, close)


def false_claims(claims: Iterable[Claim]) -> Iterator[Finding]:
    """Text that is read in several settings, as a YAML anchor is, must be false in all of them."""
    by_place: dict[tuple[Span, str, str], list[Claim]] = {}
    for claim in claims:
        by_place.setdefault((claim.span, claim.text, claim.rule.name), []).append(claim)
    for first, *others in by_place.values():
        if isinstance(first.answer, Absent) and all(isinstance(c.answer, Absent) for c in others):
            evidence = first.answer.evidence
            yield first.rule.at(first.span, first.text, first.message, evidence, first.suggestions)
