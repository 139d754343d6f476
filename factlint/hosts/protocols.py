"""Reads each host's payload as an event. The three differ only in names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from factlint.session.events import Event, Moment

_PATCHED_PATH = re.compile(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)")


@dataclass(frozen=True)
class Host:
    title: str
    # Where a project's hooks are configured.
    settings_file: str
    moments: Mapping[str, Moment]
    shell_tool: str
    # For each editing tool, the paths that its input names.
    editors: Mapping[str, Callable[[Mapping[str, Any]], Iterable[str]]]
    closing_message: str = "last_assistant_message"


def _patched(given: Mapping[str, Any]) -> list[str]:
    return _PATCHED_PATH.findall(text_in(given, "command"))


def _file_path(given: Mapping[str, Any]) -> list[str]:
    return [path] if (path := text_in(given, "file_path")) else []


_COMMON: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before tool",
    "PostToolUse": "after tool",
    "Stop": "stop",
    "SubagentStart": "subagent start",
    "SubagentStop": "subagent stop",
}
HOSTS = {
    "codex": Host(
        "Codex",
        ".codex/hooks.json",
        {**_COMMON, "PostCompact": "compacted"},
        "Bash",
        {"apply_patch": _patched},
    ),
    "claude": Host(
        "Claude Code",
        ".claude/settings.json",
        {**_COMMON, "PostToolUseFailure": "after tool"},
        "Bash",
        dict.fromkeys(("Write", "Edit", "MultiEdit"), _file_path),
    ),
    "gemini": Host(
        "Gemini CLI",
        ".gemini/settings.json",
        {
            "SessionStart": "start",
            "BeforeAgent": "prompt",
            "BeforeTool": "before tool",
            "AfterTool": "after tool",
            "AfterAgent": "stop",
            "PreCompress": "compacted",
        },
        "run_shell_command",
        dict.fromkeys(("write_file", "replace"), _file_path),
        closing_message="prompt_response",
    ),
}


def read_event(host: Host, payload: Mapping[str, Any], cwd: str) -> Event:
    """`cwd` is the hook process's, for a payload that has none."""
    moment = _moment(host, payload)
    cwd = os.path.join(cwd, text_in(payload, "cwd"))
    tool = text_in(payload, "tool_name")
    given, response = payload.get("tool_input"), payload.get("tool_response")
    given = given if isinstance(given, dict) else {}
    failed = "error" in payload or (isinstance(response, dict) and response.get("error"))
    edited = host.editors[tool](given) if tool in host.editors and not failed else ()
    return Event(
        moment,
        text_in(payload, "session_id"),
        cwd,
        agent=text_in(payload, "agent_id"),
        edited=tuple(os.path.join(cwd, path) for path in edited),
        command=text_in(given, "command") if tool == host.shell_tool else "",
        text=text_in(payload, "prompt" if moment == "prompt" else host.closing_message),
        is_retry=payload.get("stop_hook_active") is True,
    )


def _moment(host: Host, payload: Mapping[str, Any]) -> Moment:
    moment = host.moments.get(payload["hook_event_name"], "other")
    if moment == "start" and payload.get("source") == "compact":
        return "restart"
    # Claude Code's summariser is a nameless subagent.
    is_summariser = moment.startswith("subagent") and payload.get("agent_type") == ""
    # Gemini CLI sends this before every request, compressing or not, unless the user asked for it.
    is_routine = payload["hook_event_name"] == "PreCompress" and payload.get("trigger") != "manual"
    return "other" if is_summariser or is_routine else moment


def text_in(values: Mapping[str, Any], key: str) -> str:
    """Empty unless the payload holds a string there."""
    value = values.get(key)
    return value if isinstance(value, str) else ""
