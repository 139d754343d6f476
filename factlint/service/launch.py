"""Starts a working tree's service, once, however many hooks ask for it together."""

from __future__ import annotations

import contextlib
import fcntl
import os
import socket
import subprocess
import sys
import time

from factlint.privacy import made_private
from factlint.service import wire

# The service outlives the call that starts it, so it keeps none of that call's keys or choices.
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "LANG", "LC_", "XDG_", "PYTHON", "LD_", "DYLD_"),
    *("GIT_CONFIG", "GIT_EXEC_PATH", "FACTLINT_"),
)
_POLL_SECONDS = 0.005


def launch(root: str, seconds: float) -> wire.Socket | None:
    """A connection to the service, which may still be starting; None if it cannot run here."""
    path, deadline = wire.address(root), time.monotonic() + seconds
    if not made_private(os.path.dirname(path)):
        return None
    with contextlib.suppress(OSError):
        while time.monotonic() < deadline:
            if channel := wire.connect(root, seconds):
                return channel
            with open(f"{path}.lock", "ab") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    time.sleep(_POLL_SECONDS)
                    continue
                return _start(root, path, lock.fileno(), seconds)
    return None


def _start(root: str, path: str, lock: int, seconds: float) -> wire.Socket | None:
    """The service inherits the lock and a socket that already listens, so nobody polls for it."""
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
    with socket.socket(socket.AF_UNIX) as listener:
        wire.reach(listener.bind, path)
        listener.listen(socket.SOMAXCONN)
        # A child that kept the hook's streams open would hold the agent until the hook's timeout.
        subprocess.Popen(
            [sys.executable, "-P", "-m", "factlint.service", root, str(listener.fileno())],
            cwd="/",
            env={name: value for name, value in os.environ.items() if name.startswith(_INHERITED)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(listener.fileno(), lock),
            start_new_session=True,
        )
        return wire.connect(root, seconds)
