"""What the gate says to the agent and to the user."""

from __future__ import annotations

from collections.abc import Sequence

from factlint.formats.agent import BUDGET, GUIDANCE, clipped, describe
from factlint.formats.wording import as_lines, counted, gaps, place, size
from factlint.model import Finding, Unchecked

ABSTAINING = (
    "If you cannot find the real fact, or a finding is wrong, end your final message with a line "
    "`BLOCKED: NAME - REASON`, where NAME is the name or path in question. The user will see it."
)
REFUSAL = "factlint: you cannot finish yet"
_CAN_WAIT = "These can wait while you work, but must be resolved before you finish:"
_MAX_LISTED = 5


def after_tool(
    urgent: Sequence[Finding],
    waiting: Sequence[Finding],
    unchecked: Sequence[Unchecked],
    is_edit: bool,
) -> str:
    """`waiting` holds the errors that are ordinary work in progress."""
    if not (urgent or waiting or unchecked):
        return ""
    has_errors = any(finding.severity == "error" for finding in (*urgent, *waiting))
    opening = "factlint: the edit was applied." if is_edit else "factlint checked your changes."
    if has_errors:
        opening += " The repository or its environment contradicts these claims."
    ending = as_lines([*_listed(gaps(unchecked)), *([GUIDANCE, ABSTAINING] if has_errors else [])])
    text = as_lines([opening])
    reserve = BUDGET // 4 if waiting else 0
    text += describe(urgent, _room(text, ending) - reserve)
    if waiting:
        text += as_lines([_CAN_WAIT])
        text += describe(waiting, _room(text, ending))
    return text + ending


def refusal(errors: Sequence[Finding], start_unknown: bool) -> str:
    lines = [f"{REFUSAL}; your changes leave {counted(len(errors), 'error')}."]
    if start_unknown:
        lines.append("The session's start was not seen. Leave any error that you did not cause.")
    opening, ending = as_lines(lines), as_lines([GUIDANCE, ABSTAINING])
    return opening + describe(errors, _room(opening, ending)) + ending


def closing(
    errors: Sequence[Finding],
    excuses: Sequence[str],
    unsourced: Sequence[tuple[Finding, str]],
    unchecked: Sequence[Unchecked],
) -> str:
    """For the user, once the agent has stopped."""
    lines = _listed([f"factlint: the agent says: {excuse}" for excuse in excuses])
    lines += _listed(
        [
            f"factlint: value with no source: {finding.claim} was reported missing at "
            f"{place(finding)}, and the agent then wrote it in {path}"
            for finding, path in unsourced
        ]
    )
    lines += _listed([f"factlint: {gap}" for gap in gaps(unchecked)])
    ending = as_lines(lines)
    if not errors:
        return ending
    opening = f"factlint: the agent stopped with {counted(len(errors), 'error')} unresolved.\n"
    return opening + describe(errors, _room(opening, ending)) + ending


def _listed(lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
    return [*map(clipped, lines[:_MAX_LISTED]), *more]


def _room(*texts: str) -> int:
    return BUDGET - sum(map(size, texts))
