"""The three answers to a lookup. Only `Absent` can become an error."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from factlint.model import Evidence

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
    # All that the owner does have, to be ranked with `nearest`.
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unknown:
    """Nothing can be proved."""


UNKNOWN = Unknown()
Answer: TypeAlias = Present[T_co] | Absent | Unknown
