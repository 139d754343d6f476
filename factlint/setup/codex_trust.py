"""Asks Codex which hooks it would run, since it skips an unreviewed one without a word."""

from __future__ import annotations

import contextlib
import json
import subprocess
import threading
from pathlib import Path
from typing import Any

from factlint.errors import ToolFailure

_SECONDS = 20


def listed_hooks(codex: str, root: Path) -> list[dict[str, Any]]:
    """Each hook that Codex loads in a folder, with its `trustStatus` and `enabled`."""
    hello = {"clientInfo": {"name": "factlint", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(root)]}},
    ]
    # Outside the project, so that nothing of the project's configures the server itself.
    with subprocess.Popen(
        [codex, "app-server"],
        cwd=root.anchor,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdin and server.stdout
        timer = threading.Timer(_SECONDS, server.terminate)
        timer.start()
        try:
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                server.stdin.write("".join(f"{json.dumps(m)}\n" for m in messages).encode())
                server.stdin.flush()
                for reply in map(json.loads, server.stdout):
                    if reply.get("id") == 2:
                        return [
                            hook for entry in reply["result"]["data"] for hook in entry["hooks"]
                        ]
        finally:
            timer.cancel()
            server.terminate()
    raise ToolFailure("`codex app-server` did not list its hooks")
