"""Keeps an agent's latest plan, and notices progress that a compaction has undone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from factlint.formats.agent import clipped
from factlint.formats.wording import as_lines
from factlint.session.ledger import Ledger, PlanStep

_MAX_STEPS = 100
_MAX_NAMED = 5
_OPEN = ("pending", "in_progress")


def update(ledger: Ledger, steps: Sequence[PlanStep], amends: bool) -> str:
    """Returns a note if steps that were finished before a compaction are open again."""
    plan = list(steps)
    if amends:
        by_key = {step.key: step for step in ledger.plan}
        for step in steps:
            old = by_key.get(step.key, PlanStep(step.key, "", "pending"))
            by_key[step.key] = PlanStep(step.key, step.text or old.text, step.status or old.status)
        plan = list(by_key.values())
    ledger.plan = [step for step in plan if step.text and step.status != "deleted"][-_MAX_STEPS:]
    reopened = {_gist(step.text) for step in ledger.plan if step.status in _OPEN}
    undone = [text for text in ledger.finished if _gist(text) in reopened]
    if not undone:
        return ""
    ledger.finished = [text for text in ledger.finished if text not in undone]
    ledger.tally.regressions += len(undone)
    opening = (
        "factlint: your plan went backwards. Before the compaction you had marked these steps "
        "completed; look at the files before you do them again."
    )
    return as_lines([opening, *(clipped(f"- {text}") for text in undone[:_MAX_NAMED])])


def finished(ledger: Ledger) -> list[str]:
    return [step.text for step in ledger.plan if step.status == "completed"]


def _gist(text: str) -> tuple[str, ...]:
    """Without its number, case and punctuation."""
    return tuple(re.findall(r"\w+", re.sub(r"^\W*\d+[.)]", "", text.casefold())))
