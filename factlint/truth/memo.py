"""Remembers computed facts for as long as everything that they read stays the same."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from factlint.errors import Unreadable

Question = tuple[Callable[..., Any], tuple[Hashable, ...]]

# A check turns between a change's two sides, and each side keeps its answer.
_ANSWERS_KEPT = 2


@dataclass(slots=True)
class _Recorded:
    value: Any
    reads: dict[Question, Any]
    confirmed_for: object


class Memo:
    """An input is asked afresh each time. A fact is reused while its reads give the same values.

    Both are functions of a subject, whose `stamp` names one unchanging state of the inputs.
    """

    def __init__(self) -> None:
        self._recorded: dict[Question, list[_Recorded]] = {}
        self._reads: list[dict[Question, Any]] = []

    def read(self, subject: Any, ask: Callable[..., Any], arguments: tuple[Hashable, ...]) -> Any:
        """Ask, and make the fact that is being computed depend on the answer."""
        if not self._reads:
            return ask(subject, *arguments)
        reads = self._reads[-1]
        # If the question raises, the asker is never confirmed by it.
        reads[ask, arguments] = _RAISED
        reads[ask, arguments] = value = ask(subject, *arguments)
        return value

    def apart(self, ask: Callable[..., Any], subject: Any, *arguments: Any) -> Any:
        """Ask without the question's own reads being taken for the asker's."""
        self._reads.append({})
        try:
            return ask(subject, *arguments)
        finally:
            self._reads.pop()

    def recall(
        self, subject: Any, compute: Callable[..., Any], arguments: tuple[Hashable, ...]
    ) -> Any:
        known = self._recorded.setdefault((compute, arguments), [])
        if recorded := self._confirmed(subject, known):
            return recorded.value
        reads: dict[Question, Any] = {}
        self._reads.append(reads)
        try:
            value = compute(subject, *arguments)
        finally:
            self._reads.pop()
        known.insert(0, _Recorded(value, reads, subject.stamp))
        del known[_ANSWERS_KEPT:]
        return value

    def knows(
        self, subject: Any, fact: Callable[..., Any], arguments: tuple[Hashable, ...]
    ) -> bool:
        """Whether a fact's answer is at hand."""
        known = self._recorded.get((inspect.unwrap(fact), arguments), [])
        return self._confirmed(subject, known) is not None

    def _confirmed(self, subject: Any, known: list[_Recorded]) -> _Recorded | None:
        for recorded in known:
            if recorded.confirmed_for is subject.stamp:
                return recorded
        for recorded in list(known):
            if self.apart(_still_true, subject, recorded.reads):
                recorded.confirmed_for = subject.stamp
                return recorded
        return None


_RAISED = object()


def _still_true(subject: Any, reads: dict[Question, Any]) -> bool:
    for (ask, arguments), then in reads.items():
        try:
            now = ask(subject, *arguments)
        except Unreadable:
            return False
        if now is not then and now != then:
            return False
    return True
