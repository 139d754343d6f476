"""Plays an agent: it edits a project, and sends the hook the payloads that its host would."""

import json
import os
import re
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path

from factlint.service import control

PAYLOADS = Path(__file__).parents[1] / "payloads"
# Settings under which a busy machine misses no deadline.
PATIENT = "agent.deadline = 100\nagent.stop-deadline = 100\n"
_CAPTURED = {
    "codex": {"edit": "PostToolUse-patch-add", "shell": "PostToolUse-shell-sed-inplace"},
    "claude": {"edit": "PostToolUse-write-create", "shell": "PostToolUse-shell-sed-inplace"},
    "gemini": {
        "edit": "AfterTool-write-create",
        "shell": "AfterTool-shell-sed-inplace",
        "prompt": "BeforeAgent-basic",
        "stop": "AfterAgent-first",
    },
}
_TOOL_EVENTS = "PreToolUse", "PostToolUse"
_USUAL = {"start": "SessionStart-startup", "prompt": "UserPromptSubmit-basic", "stop": "Stop-first"}


@dataclass
class Heard:
    status: int
    stdout: str
    stderr: str

    @property
    def context(self):
        return self._output.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def notice(self):
        return self._output.get("systemMessage", "")

    @property
    def block(self):
        return self.stderr if self.status == 2 else ""

    @property
    def silent(self):
        return (self.status, self.stdout, self.stderr) == (0, "", "")

    @property
    def _output(self):
        return json.loads(self.stdout or "{}")


class Agent:
    def __init__(self, project, host="codex", env=None, session=None, **fields):
        self.project = project
        self.host = host
        self.env = {"VIRTUAL_ENV": str(project.python or ""), **(env or {})}
        self.fields = {"session_id": session or str(uuid.uuid4()), **fields}

    def subagent(self, name):
        session = self.fields["session_id"]
        return Agent(self.project, self.host, self.env, session, agent_id=name, agent_type="worker")

    def payload(self, kind, **fields):
        """A captured payload, by its name or its kind, moved to this project."""
        name = {**_USUAL, **_CAPTURED[self.host]}.get(kind, kind)
        text = (PAYLOADS / self.host / f"{name}.json").read_text(encoding="utf-8")
        moved = text.replace('"/repo', json.dumps(str(self.project.root))[:-1])
        return {**json.loads(moved), "cwd": str(self.project.root), **self.fields, **fields}

    def send(self, kind, **fields):
        text = json.dumps(self.payload(kind, **fields))
        done = self.project.run("hook", self.host, stdin=text, env=self.env)
        return Heard(done.returncode, done.stdout, done.stderr)

    def start(self):
        heard = self.send("start")
        assert heard.silent or (heard.context.startswith("# Facts") and not heard.notice)
        return self

    def prompt(self):
        assert self.send("prompt").silent

    def edit(self, files):
        self.project.write(files)
        return self.send("edit", tool_input=self.naming(*files))

    def naming(self, *paths):
        if self.host != "codex":
            return {"file_path": str(self.project.root / paths[0])}
        headers = "".join(f"*** Update File: {path}\n" for path in paths)
        return {"command": f"*** Begin Patch\n{headers}*** End Patch"}

    def shell(self, command="true", writes=None):
        self.project.write(writes or {})
        subprocess.run(command, shell=True, cwd=self.project.root, check=True, capture_output=True)
        return self.send("shell", tool_input={"command": command})

    def call(self, tool, given, perform):
        """A call with the hooks before and after it. Returns the first answer with any text."""
        names = ("BeforeTool", "AfterTool") if self.host == "gemini" else _TOOL_EVENTS
        fields = {"tool_name": tool, "tool_input": given}
        before = self.send("shell", hook_event_name=names[0], tool_response=None, **fields)
        if before.block:
            return before
        after = self.send("shell", hook_event_name=names[1], tool_response=perform(), **fields)
        return after if before.silent else before

    def run(self, command):
        """Unlike `shell`, it announces the command and reports the real output."""

        def perform():
            done = subprocess.run(command, shell=True, cwd=self.project.root, capture_output=True)
            return self.printed(done.stdout.decode())

        tool = "run_shell_command" if self.host == "gemini" else "Bash"
        return self.call(tool, {"command": command}, perform)

    def printed(self, text):
        return {
            "codex": text,
            "claude": {"stdout": text.rstrip(), "stderr": "", "interrupted": False},
            "gemini": {"llmContent": f"Output: {text.rstrip()}\nProcess Group PGID: {id(text)}"},
        }[self.host]

    def read(self, path, first=1, last=10_000):
        """With the host's own tool, if it has one."""
        file = self.project.root / path
        lines = file.read_text(encoding="utf-8").splitlines(keepends=True)[first - 1 : last]
        if self.host == "claude":
            given = {"file_path": str(file), "offset": first, "limit": last - first + 1}
            got = {"content": "".join(lines), "startLine": first, "numLines": len(lines)}
            return self.call("Read", given, lambda: {"type": "text", "file": got})
        if self.host == "gemini":
            given = {"file_path": path, "start_line": first, "end_line": last}
            return self.call("read_file", given, lambda: {"llmContent": "".join(lines)})
        return self.run(f"sed -n '{first},{last}p' '{path}'")

    def stop(self, message="Done.", **fields):
        said = "prompt_response" if self.host == "gemini" else "last_assistant_message"
        kind = "SubagentStop-first" if "agent_id" in self.fields else "stop"
        return self.send(kind, **{said: message}, **fields)


def service_pid(project):
    match = re.search(r"pid (\d+)", project.run("service", "status").stdout)
    return match and int(match[1])


def stop_services(folder):
    for marker in list(folder.rglob(".git")):
        control.stop(os.path.realpath(marker.parent))
