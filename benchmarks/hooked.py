"""A project under an installed factlint, edited as an agent would and timed from outside."""

from __future__ import annotations

import ast
import json
import os
import random
import subprocess
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from corpus import python_files

# An agent's next edit comes no sooner than this, and the service tidies up in between.
_PAUSE_SECONDS = 0.2


def timed(
    command: Sequence[str | Path], cwd: Path, stdin: str = "", env: Mapping[str, str] | None = None
) -> tuple[float, subprocess.CompletedProcess[str]]:
    """The wall time of a whole process, in seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, input=stdin, env=env, capture_output=True, text=True)
    return time.perf_counter() - start, done


def by_size(project: Path) -> list[tuple[int, str]]:
    """The lines and path of each file that has a function to edit, smallest first."""
    texts = {path: (project / path).read_text(errors="replace") for path in python_files(project)}
    return sorted((text.count("\n"), path) for path, text in texts.items() if _edit_sites(text))


def versions(text: str, seed: int, faulty_every: int = 3) -> Iterator[tuple[str, bool]]:
    """Endless edits of a file, each with whether it invents a method. Each adds a statement."""
    chance, sites, lines = random.Random(seed), _edit_sites(text), text.split("\n")
    for serial in range(1, 10**9):
        call = chance.choice(sites)
        is_faulty = bool(faulty_every) and serial % faulty_every == 0
        method = call.func.attr + (f"_variant{serial}" if is_faulty else "")
        added = f"result_{serial} = {call.func.value.id}.{method}"
        line = lines[call.lineno - 1]
        indented = line[: len(line) - len(line.lstrip())] + added
        yield "\n".join([*lines[: call.lineno - 1], indented, *lines[call.lineno - 1 :]]), is_faulty


def _edit_sites(text: str) -> list[ast.Call]:
    """Statements in functions that begin with a method call on a variable."""
    try:
        functions = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef)]
    except SyntaxError:
        return []
    return [
        call
        for function in functions
        for statement in function.body
        if isinstance(statement, ast.Assign | ast.Expr | ast.Return)
        and isinstance(call := statement.value, ast.Call)
        and isinstance(call.func, ast.Attribute)
        and isinstance(call.func.value, ast.Name)
        and call.lineno == statement.lineno > function.lineno
    ]


class Session:
    """A Codex session, from its start until the service is stopped."""

    def __init__(
        self, factlint: Path, project: Path, cache: Path, pause: float = _PAUSE_SECONDS
    ) -> None:
        self._pause = pause
        self._factlint, self._project = factlint, project
        self._env = {**os.environ, "XDG_CACHE_HOME": str(cache)}
        self._id = str(uuid.uuid4())

    def __enter__(self) -> Session:
        self._send("SessionStart", source="startup")
        self._wait_until_idle()
        return self

    def __exit__(self, *error: object) -> None:
        timed([self._factlint, "service", "stop"], self._project, env=self._env)

    def patch(self, path: str, text: str) -> tuple[float, bool]:
        """The hook's time, and whether it blocked."""
        time.sleep(self._pause)
        (self._project / path).write_text(text)
        patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
        return self._send("PostToolUse", tool_name="apply_patch", tool_input={"command": patch})

    def idle_call(self) -> float:
        time.sleep(self._pause)
        command = {"command": f"echo {uuid.uuid4()}"}
        return self._send("PostToolUse", tool_name="Bash", tool_input=command)[0]

    def megabytes(self) -> float:
        """The resident memory of the service and its children."""
        return sum(map(int, self._ask_ps("rss"))) / 1024

    def _wait_until_idle(self) -> None:
        before = None
        while before != (before := self._ask_ps("times")):
            time.sleep(3)

    def _ask_ps(self, field: str) -> list[str]:
        status = timed([self._factlint, "service", "status"], self._project, env=self._env)[
            1
        ].stdout
        pid = status.partition("pid ")[2].split()[0].strip(",;)")
        return timed(["ps", "-o", f"{field}=", "-p", pid, "--ppid", pid], self._project)[
            1
        ].stdout.split()

    def _send(self, event: str, **fields: object) -> tuple[float, bool]:
        common = {"session_id": self._id, "turn_id": "1", "cwd": str(self._project)}
        payload = json.dumps({**common, "hook_event_name": event, "tool_response": "", **fields})
        seconds, done = timed([self._factlint, "hook", "codex"], self._project, payload, self._env)
        if done.returncode not in (0, 2) or "time ran out" in done.stdout:
            print(f"  the hook did not finish: {done.stdout}{done.stderr}")
        return seconds, done.returncode == 2
