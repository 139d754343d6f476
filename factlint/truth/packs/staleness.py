"""Rules that would give wrong advice."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from dataclasses import dataclass

from factlint.model import Evidence
from factlint.nearest import nearest
from factlint.truth.answer import Absent
from factlint.truth.packs.identity import module_named
from factlint.truth.packs.model import InForce, Subject, is_dotted_name, last_part
from factlint.truth.packs.receivers import keywords_taken
from factlint.truth.python.members.lookup import evidence_for, lookup_dotted
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.truth import Truth

_NAMES = {"name", "spelling"}


@dataclass(frozen=True)
class Staleness:
    message: str
    evidence: tuple[Evidence, ...]
    # What the installed version has instead.
    alternatives: tuple[str, ...] = ()


def staleness(truth: Truth, each: InForce, old: str, others: Sequence[InForce]) -> Staleness | None:
    """Why the replacement for one of a rule's names cannot be followed."""
    subject = each.rule.subject
    new = subject.names[old]
    if not is_dotted_name(new):
        return None
    if subject.kind == "keyword" and not subject.pattern:
        missing = _missing_keyword(truth, subject, new)
    else:
        missing = _missing_name(truth, old, new) if subject.kind in _NAMES else None
    clashes = (_contradiction(each, old, other) for other in others if other is not each)
    return missing or next(filter(None, clashes), None)


def _missing_name(truth: Truth, old: str, new: str) -> Staleness | None:
    if "." not in new and (hasattr(builtins, new) or module_named(truth, new)):
        return None
    answer = lookup_dotted(truth, in_full(old, new))
    # A package that is not installed yet may be the very thing that the rule asks for.
    if not isinstance(answer, Absent) or not answer.owner:
        return None
    message = f"its replacement {new} does not exist: {answer.owner} has no {answer.name}"
    return Staleness(message, answer.evidence, answer.closest)


def _missing_keyword(truth: Truth, subject: Subject, new: str) -> Staleness | None:
    if not new.isidentifier():
        return None
    for callee in subject.of:
        symbols = find_symbols(truth, callee)
        if (taken := keywords_taken(truth, symbols)) is not None and new not in taken:
            message = f"its replacement {new} does not exist: {callee}() has no such parameter"
            return Staleness(message, (evidence_for(truth, symbols[0]),), nearest(new, taken))
    return None


def _contradiction(each: InForce, old: str, other: InForce) -> Staleness | None:
    ours, theirs = each.rule.subject, other.rule.subject
    is_same_kind = ours.kind == theirs.kind or {ours.kind, theirs.kind} <= _NAMES
    is_plain = not (theirs.pattern or other.rule.requires or other.status == "review")
    if not is_same_kind or not is_plain or other.rule.paths not in ((), each.rule.paths):
        return None
    if (ours.of or theirs.of) and set(ours.of).isdisjoint(theirs.of):
        return None
    new, evidence = ours.names[old], tuple(filter(None, [other.rule.origin]))
    if not theirs.names.keys().isdisjoint({new, in_full(old, new)}):
        return Staleness(f"it asks for {new}, which {other.rule.name} forbids", evidence)
    rival = theirs.names.get(old, "")
    # A narrower rule may well ask for something else, and a directive has no way to supersede.
    is_rival = other.rule.paths == each.rule.paths and not ours.pattern
    is_rival &= ours.kind != "spelling" or other.rule.origin is not None
    if is_rival and is_dotted_name(rival) and last_part(rival) != last_part(new):
        return Staleness(f"it asks for {new} where {other.rule.name} asks for {rival}", evidence)
    return None


def in_full(old: str, new: str) -> str:
    """A bare replacement lives beside the old name."""
    return new if "." in new or "." not in old else f"{old.rpartition('.')[0]}.{new}"
