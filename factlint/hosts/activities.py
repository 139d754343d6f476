"""Reads what each host's payload says of its agent's reads, searches and plan."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from factlint.hosts.protocols import text_in
from factlint.session.events import Event
from factlint.session.ledger import PlanStep
from factlint.working_set.activity import Action, Activity, Habits, Window
from factlint.working_set.commands import understand

Values = Mapping[str, Any]

_AGENTS = ("AGENTS.md", "AGENTS.override.md")
HABITS = {
    "codex": Habits(_AGENTS, reloads=_AGENTS),
    "claude": Habits(
        (*_AGENTS, "CLAUDE.md", "CLAUDE.local.md", ".claude/rules/*.md"),
        reloads=("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
    ),
    "gemini": Habits(
        (*_AGENTS, "GEMINI.md"),
        reloads=("GEMINI.md",),
        takes_context_before_tool=False,
        # The reply that it makes up to follow a summary. Quoted text would have its quotes escaped.
        compaction_mark=b'"text":"Got it. Thanks for the additional context!"',
    ),
}
_SEARCH_TOOLS = ("Grep", "Glob", "grep_search", "glob")
# For each tool that replaces the plan: the key of its list, and of a step's text.
_PLAN_TOOLS = {
    "update_plan": ("plan", "step"),
    "TodoWrite": ("todos", "content"),
    "write_todos": ("todos", "description"),
}
_GEMINI_CUT = re.compile(r"Showing lines (\d{1,9})-(\d{1,9}) of")


def read_activity(payload: Values, event: Event, root: str) -> Activity:
    tool, response = str(payload.get("tool_name")), payload.get("tool_response")
    given, fields = _table(payload.get("tool_input")), _table(response)
    # A search that finds nothing exits 1, which Claude Code reports as the payload's `error`.
    failed = bool(fields.get("error") or fields.get("interrupted") or payload.get("is_interrupt"))
    output = _output(payload.get("error", response))
    action = None
    if event.command:
        action = understand(
            event.command, os.path.join(event.cwd, text_in(given, "dir_path")), root
        )
    elif tool in ("Read", "read_file") and text_in(given, "file_path"):
        action = _reading(tool, given, _table(fields.get("file")), output or "", event.cwd, root)
        failed |= "error" in payload
    elif tool in _SEARCH_TOOLS:
        place = os.path.join(event.cwd, text_in(given, "path") or text_in(given, "dir_path"))
        text = f"{tool} {json.dumps(given, sort_keys=True)} in {_shown(place, root)}"
        action = Action("search", text, places=(place,))
        failed |= "error" in payload
    plan = None if failed or "error" in payload else _plan(tool, given, fields)
    transcript = text_in(payload, "transcript_path")
    return Activity(action, output, failed, plan, tool not in _PLAN_TOOLS, transcript)


def _reading(tool: str, given: Values, got: Values, output: str, cwd: str, root: str) -> Action:
    """The lines that were asked for or, once the host has said, those that it gave."""
    path = os.path.join(cwd, given["file_path"])
    first = _number(given, "offset") or _number(given, "start_line") or 1
    limit = _number(given, "limit")
    last = first + limit - 1 if limit else _number(given, "end_line")
    text = f"{tool} {_shown(path, root)}" + (f":{first}-{last or ''}" if last or first > 1 else "")
    if count := _number(got, "numLines"):
        first = _number(got, "startLine") or first
        last = first + count - 1
    elif tool == "read_file" and (cut := _GEMINI_CUT.search(output[:500])):
        first, last = max(int(cut[1]), 1), int(cut[2])
    return Action("inspect", text, (Window(path, (slice(first - 1, last),)),))


def _plan(tool: str, given: Values, got: Values) -> tuple[PlanStep, ...] | None:
    if tool in ("TaskCreate", "TaskUpdate"):
        key = text_in(given, "taskId") or text_in(_table(got.get("task")), "id")
        return (PlanStep(key, text_in(given, "subject"), text_in(given, "status")),)
    name, text = _PLAN_TOOLS.get(tool, ("", ""))
    if not name or not isinstance(given.get(name), list):
        return None
    return tuple(
        PlanStep("", text_in(s, text), text_in(s, "status")) for s in map(_table, given[name])
    )


def _output(response: object) -> str | None:
    if not isinstance(response, dict):
        return response if isinstance(response, str) else None
    if isinstance(response.get("llmContent"), str):
        return re.sub(r"\nProcess Group PGID: \d+", "", response["llmContent"])
    printed = response.get("stdout", _table(response.get("file")).get("content"))
    if isinstance(printed, str):
        return printed
    untimed = {key: value for key, value in response.items() if key != "durationMs"}
    return json.dumps(untimed) if untimed else None


def _shown(path: str, root: str) -> str:
    path = os.path.normpath(path)
    return "." if path == root else path.removeprefix(root + os.sep)


def _table(value: object) -> Values:
    return value if isinstance(value, dict) else {}


def _number(values: Values, key: str) -> int | None:
    value = values.get(key)
    return value if isinstance(value, int) and value > 0 else None
