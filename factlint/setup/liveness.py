"""Whether the hooks of a repository's agents are installed, trusted and working."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from factlint.changes.git import Git
from factlint.errors import ToolFailure, UsageError
from factlint.formats.wording import counted
from factlint.hosts.protocols import HOSTS
from factlint.service import control
from factlint.setup import agents
from factlint.setup.codex_trust import listed_hooks
from factlint.storage import scratch_folder, toml_on_disk

_REVIEW = "type /hooks in Codex and trust factlint's"
_TRUST_PROJECT = "Codex does not load this project's hooks; trust the project, with hooks enabled"


class Diagnosis(NamedTuple):
    # None for a remark, which is neither.
    healthy: bool | None
    subject: str
    # What was found or, if it is not healthy, how to mend it.
    detail: str


def examine(git: Git) -> Iterator[Diagnosis]:
    is_installed = False
    for name, host in HOSTS.items():
        path = agents.settings_path(git, name)
        try:
            document = agents.read(path)
        except UsageError as error:
            yield Diagnosis(None, f"{host.title} hooks", str(error))
            continue
        handlers = {event: agents.own_handlers(document, event) for event in agents.wanted(name)}
        if not any(handlers.values()):
            continue
        is_installed, again = True, f"run `factlint init {name}`"
        if missing := [event for event, found in handlers.items() if not found]:
            yield Diagnosis(False, f"{host.title} hooks", f"none for {', '.join(missing)}; {again}")
        elif document.get("disableAllHooks"):
            yield Diagnosis(False, f"{host.title} hooks", f"{path} sets disableAllHooks")
        else:
            yield Diagnosis(True, f"{host.title} hooks", str(path))
        commands = [handler["command"] for found in handlers.values() for handler in found]
        for command in dict.fromkeys(commands):
            runs = agents.is_runnable(command)
            detail = command if runs else f"`{command}` is not found; {again}"
            yield Diagnosis(runs, f"{host.title} executable", detail)
        if name == "codex":
            yield _codex_trust(git.root, path, commands)
        elif name == "gemini":
            yield _gemini_trust(git.root)
    if is_installed:
        yield _refuses_a_fault()
    else:
        remedy = f"see `factlint init {'|'.join(HOSTS)}`"
        yield Diagnosis(None, "hooks", f"no agent's hooks are installed; {remedy}")


def _codex_trust(root: Path, path: Path, commands: list[str]) -> Diagnosis:
    codex = shutil.which("codex")
    try:
        listed = listed_hooks(codex, root) if codex else None
    except (ToolFailure, OSError):
        listed = None
    if listed is None:
        return _recorded_codex_trust(path, len(commands))
    ours = [hook for hook in listed if hook.get("command") in commands]
    skipped = [h for h in ours if h["trustStatus"] in ("untrusted", "modified") or not h["enabled"]]
    if not ours:
        return Diagnosis(False, "Codex trust", _TRUST_PROJECT)
    if skipped:
        return Diagnosis(
            False, "Codex trust", f"Codex skips {counted(len(skipped), 'hook')}; {_REVIEW}"
        )
    return Diagnosis(True, "Codex trust", f"Codex runs {counted(len(ours), 'hook')} of factlint's")


def _recorded_codex_trust(path: Path, needed: int) -> Diagnosis:
    """Codex's settings show a review that is missing, but not one that is out of date."""
    settings = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    table = toml_on_disk(settings)
    if table.get("projects", {}).get(str(path.parents[1]), {}).get("trust_level") != "trusted":
        return Diagnosis(False, "Codex trust", _TRUST_PROJECT)
    if sum(key.startswith(f"{path}:") for key in table.get("hooks", {}).get("state", ())) < needed:
        return Diagnosis(False, "Codex trust", f"Codex skips hooks that are not trusted; {_REVIEW}")
    return Diagnosis(
        None, "Codex trust", f"{settings} records a review, but `codex` could not be asked"
    )


def _gemini_trust(root: Path) -> Diagnosis:
    try:
        rules = dict(json.loads((Path.home() / ".gemini/trustedFolders.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        rules = {}
    trusted = [Path(folder) for folder, level in rules.items() if level == "TRUST_FOLDER"]
    trusted += [Path(folder).parent for folder, level in rules.items() if level == "TRUST_PARENT"]
    if rules.get(str(root)) != "DO_NOT_TRUST" and any(map(root.is_relative_to, trusted)):
        return Diagnosis(True, "Gemini CLI trust", "this folder is trusted")
    return Diagnosis(
        False, "Gemini CLI trust", "this folder is not trusted; start `gemini` here and accept"
    )


def _refuses_a_fault() -> Diagnosis:
    """It runs this installation in a scratch repository, never a command that the project names."""
    with scratch_folder() as name:
        folder = Path(name).resolve()
        environ = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        subprocess.run(["git", "init", "-q"], cwd=folder, env=environ, capture_output=True)
        (folder / "probe.py").write_text("from os import no_such_name\n")
        event = {"hook_event_name": "Stop", "stop_hook_active": False}
        done = subprocess.run(
            [sys.executable, "-P", "-m", "factlint", "hook", "codex"],
            input=json.dumps(event).encode(),
            cwd=folder,
            env=environ,
            capture_output=True,
        )
        where = "by the service" if control.stop(str(folder)) else "in process, with no service"
    if done.returncode == 2 and b"no_such_name" in done.stderr:
        return Diagnosis(True, "hook", f"a planted fault was refused, {where}")
    said = (done.stderr or done.stdout).decode(errors="replace").strip()
    return Diagnosis(
        False, "hook", f"a planted fault was not refused: {said or 'the hook was silent'}"
    )
