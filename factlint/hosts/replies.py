"""An answer as the exit status and output that all three hosts understand."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from factlint.formats.wording import printable

# Only these events take context; Codex counts it as a failure after any other.
_TAKE_CONTEXT = {"PostToolUse", "PostToolUseFailure", "AfterTool"}


class Reply(NamedTuple):
    status: int = 0
    stdout: str = ""
    stderr: str = ""
    # Other working trees whose gates must hear of this event too.
    elsewhere: tuple[str, ...] = ()


def read_payload(data: bytes) -> dict[str, Any] | None:
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError):
        return None
    is_event = isinstance(payload, dict) and isinstance(payload.get("hook_event_name"), str)
    return payload if is_event else None


def blocking(feedback: str) -> Reply:
    return Reply(2, stderr=feedback)


def passing(event_name: str, context: str, notice: str) -> Reply:
    """Codex discards an answer that has a key it does not know."""
    output: dict[str, object] = {}
    if context:
        output["hookSpecificOutput"] = {"hookEventName": event_name, "additionalContext": context}
    if notice:
        output["systemMessage"] = notice.rstrip()
    return Reply(stdout=json.dumps(output) + "\n" if output else "")


def failure(data: bytes, cause: str) -> Reply:
    """factlint's own failure neither blocks nor looks like a pass. No host shows an exit 1."""
    shown = "\n".join(map(printable, cause[:2000].split("\n")))
    text = f"factlint could not check this, so nothing here has been verified: {shown}\n"
    payload = read_payload(data)
    if payload is None:
        return Reply(1, stderr=text)
    name = payload["hook_event_name"]
    return passing(name, text if name in _TAKE_CONTEXT else "", text)._replace(stderr=text)
