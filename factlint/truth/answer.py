"""The three answers to a lookup. Only `Absent` can become an error."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias, TypeVar

from factlint.model import Evidence
from factlint.nearest import nearest

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Present(Generic[T_co]):
    value: T_co


@dataclass(frozen=True)
class Absent:
    """`owner` was searched whole, and lacks `name`. An empty owner is the top level."""

    name: str
    owner: str = ""
    evidence: tuple[Evidence, ...] = ()
    # All that the owner does have.
    alternatives: tuple[str, ...] = ()

    @property
    def closest(self) -> tuple[str, ...]:
        """The few alternatives that are likeliest to have been meant."""
        return nearest(self.name, self.alternatives)


@dataclass(frozen=True)
class Unknown:
    """Nothing can be proved."""


UNKNOWN = Unknown()
Answer: TypeAlias = Present[T_co] | Absent | Unknown


def either(answers: Sequence[Answer[T_co]]) -> Answer[T_co]:
    """For a claim with several possible owners: absent only if every one of them lacks it."""
    absent = [answer for answer in answers if isinstance(answer, Absent)]
    if not answers or len(absent) < len(answers):
        return next((answer for answer in answers if isinstance(answer, Present)), UNKNOWN)
    names = dict.fromkeys(name for answer in absent for name in answer.alternatives)
    return replace(absent[0], alternatives=tuple(names))
