"""Remembers computed facts for as long as everything that they read stays the same."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Protocol

from factlint.errors import ToolFailure, Unreadable

Question = tuple[Callable[..., Any], tuple[Hashable, ...]]
Answers = dict[Question, Any]

# A check turns between a change's two sides, and each side keeps its answer.
_ANSWERS_KEPT = 2
_UNANSWERED = object()


class Subject(Protocol):
    """One unchanging state of the inputs, which is asked each question once."""

    answers: Answers


@dataclass(slots=True)
class _Recorded:
    value: Any
    reads: Answers
    # Since the last sweep.
    is_used: bool = True


class Memo:
    """An input is asked afresh of each subject. A fact is reused while its reads stay the same."""

    def __init__(self) -> None:
        self._recorded: dict[Question, list[_Recorded]] = {}
        # What each fact under computation has read so far; None where nothing is recorded.
        self._reads: list[Answers | None] = [None]

    def read(self, subject: Subject, question: Question) -> Any:
        """Ask, and make the fact that is being computed depend on the answer."""
        reads = self._reads[-1]
        value = subject.answers.get(question, _UNANSWERED)
        if value is _UNANSWERED:
            if reads is not None:
                # If the question raises, the asker is never confirmed by it.
                reads[question] = value
            value = self._ask(subject, question)
        if reads is not None:
            reads[question] = value
        return value

    def recall(self, subject: Subject, question: Question) -> Any:
        known = self._recorded.setdefault(question, [])
        if recorded := self._confirmed(subject, known):
            return recorded.value
        reads: Answers = {}
        self._reads.append(reads)
        try:
            value = question[0](subject, *question[1])
        finally:
            self._reads.pop()
        known.insert(0, _Recorded(value, reads))
        del known[_ANSWERS_KEPT:]
        return value

    def knows(self, subject: Subject, question: Question) -> bool:
        """Whether a fact's answer is at hand."""
        return self._confirmed(subject, self._recorded.get(question, [])) is not None

    def sweep(self) -> None:
        """Forget what has not been used since the last sweep.

        A fact of names alone that read nothing stays: it is about what is installed.
        """
        for question, known in list(self._recorded.items()):
            is_of_names = all(type(argument) is str for argument in question[1])
            known[:] = [one for one in known if one.is_used or (is_of_names and not one.reads)]
            for recorded in known:
                recorded.is_used = False
            if not known:
                del self._recorded[question]

    def _ask(self, subject: Subject, question: Question) -> Any:
        """The asker depends on the answer, and not on what it took to find it."""
        self._reads.append(None)
        try:
            subject.answers[question] = value = question[0](subject, *question[1])
        finally:
            self._reads.pop()
        return value

    def _confirmed(self, subject: Subject, known: list[_Recorded]) -> _Recorded | None:
        for recorded in known[:]:
            for question, then in recorded.reads.items():
                now = subject.answers.get(question, _UNANSWERED)
                try:
                    now = self._ask(subject, question) if now is _UNANSWERED else now
                except (Unreadable, ToolFailure):
                    break
                if now is not then and now != then:
                    break
            else:
                recorded.is_used = True
                return recorded
        return None
