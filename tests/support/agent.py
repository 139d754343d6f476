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
        assert self.send("start").silent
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

    def stop(self, message="Done.", **fields):
        said = "prompt_response" if self.host == "gemini" else "last_assistant_message"
        kind = "SubagentStop-first" if "agent_id" in self.fields else "stop"
        return self.send(kind, **{said: message}, **fields)


def service_pid(project):
    match = re.search(r"pid (\d+)", project.run("service", "status").stdout)
    return match and int(match[1])


def stop_services(folder):
    for marker in folder.rglob(".git"):
        control.stop(os.path.realpath(marker.parent))
