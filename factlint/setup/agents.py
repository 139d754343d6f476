"""factlint's hooks in an agent host's project settings."""

from __future__ import annotations

import contextlib
import importlib.resources
import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from factlint.changes.git import Git
from factlint.errors import UsageError
from factlint.hosts.protocols import HOSTS

Document = dict[str, Any]
_OURS = re.compile(r"""\bfactlint(?:\.exe)?["']? hook \w+\s*$""")
_TRUST = {
    "codex": (
        "Codex runs them only after two steps, and skips an unreviewed hook without a word:",
        "1. Trust the project: start `codex` here and accept, or run `codex exec --trust`.",
        "2. Review the hooks: type /hooks in Codex and trust factlint's.",
    ),
    "claude": ("They take effect in the next Claude Code session.",),
    "gemini": ("Gemini CLI runs them only in a trusted folder: start `gemini` here and accept.",),
}


def settings_path(git: Git, host: str) -> Path:
    """In a linked worktree, Codex runs the main checkout's hooks."""
    return (git.main_checkout if host == "codex" else git.root) / HOSTS[host].settings_file


def wanted(host: str) -> Document:
    """The hook groups that factlint needs, by event."""
    template = importlib.resources.files("factlint.hooks").joinpath(f"{host}.json")
    return dict(json.loads(template.read_bytes())["hooks"])


def install(git: Git, host: str) -> Iterator[str]:
    """Codex trusts a hook by its position and text, so ours go last and are then left alone."""
    path = settings_path(git, host)
    document = read(path)
    before = json.dumps(document)
    command = f"{_executable()} hook {host}"
    for event, (group,) in wanted(host).items():
        present = own_handlers(document, event)
        for handler in present:
            if not is_runnable(handler["command"]):
                handler["command"] = command
        if not present:
            group["hooks"][0]["command"] = command
            document.setdefault("hooks", {}).setdefault(event, []).append(group)
    if json.dumps(document) == before:
        yield f"{path} already has factlint's hooks."
    else:
        _write(path, document)
        yield f"Added factlint's hooks to {path}."
        if not command.startswith("factlint "):
            yield "They name this installation's path, since factlint is not on every shell's PATH."
    yield from _TRUST[host]
    yield "Then `factlint doctor` shows whether the gate is live."


def remove(git: Git, host: str) -> Iterator[str]:
    path = settings_path(git, host)
    document = read(path)
    events = [event for event in document.get("hooks", ()) if own_handlers(document, event)]
    if not events:
        yield f"{path} has none of factlint's hooks."
        return
    for event in events:
        groups = document["hooks"][event]
        for group in [group for group in groups if any(map(_is_ours, _handlers(group)))]:
            group["hooks"] = [handler for handler in group["hooks"] if not _is_ours(handler)]
            if not group["hooks"]:
                groups.remove(group)
        if not groups:
            del document["hooks"][event]
    if not document["hooks"]:
        del document["hooks"]
    if document or path.is_symlink():
        _write(path, document)
    else:
        path.unlink()
        with contextlib.suppress(OSError):
            path.parent.rmdir()
    yield f"Removed factlint's hooks from {path}."


def read(path: Path) -> Document:
    try:
        document = json.loads(path.read_bytes().strip() or b"{}")
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UsageError(f"{path} is not plain JSON, and was left alone: {error}") from error
    hooks = document.get("hooks", {}) if isinstance(document, dict) else None
    if not isinstance(hooks, dict) or not all(
        isinstance(hooks.get(event, []), list) for host in HOSTS.values() for event in host.moments
    ):
        raise UsageError(f"{path} was left alone: `hooks` should map each event to a list")
    return dict(document)


def own_handlers(document: Document, event: str) -> list[Document]:
    groups = document.get("hooks", {}).get(event)
    handlers = (
        h for group in (groups if isinstance(groups, list) else ()) for h in _handlers(group)
    )
    return list(filter(_is_ours, handlers))


def is_runnable(command: str) -> bool:
    """A command that only a shell can expand is the user's own, and is taken on trust."""
    if re.search(r"[$~=`]", command):
        return True
    with contextlib.suppress(ValueError):
        return shutil.which(shlex.split(command)[0]) is not None
    return False


def _handlers(group: object) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OURS.search(str(handler.get("command"))))


def _executable() -> str:
    """The bare name suits a shared file, if it does not depend on an activated environment."""
    own = shutil.which("factlint", path=sysconfig.get_path("scripts"))
    found = shutil.which("factlint")
    if found and (not own or os.path.samefile(own, found)):
        is_activated = sys.prefix != sys.base_prefix and found == own
        if not is_activated:
            return "factlint"
    if own:
        return shlex.quote(Path(own).as_posix())
    return f"{shlex.quote(Path(sys.executable).as_posix())} -P -m factlint"


def _write(path: Path, document: Document) -> None:
    """Keep the file's indentation and line ends."""
    old = path.read_bytes() if path.exists() else b""
    indent = re.search(rb"(?m)^[ \t]+", old)
    text = json.dumps(document, indent=indent[0].decode() if indent else 2, ensure_ascii=False)
    text = f"{text}\n".replace("\n", "\r\n" if b"\r\n" in old else "\n")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(errors="backslashreplace"))
