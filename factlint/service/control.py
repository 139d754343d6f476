"""What the commands ask of a service that is already running."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from factlint.engine.request import Request
from factlint.model import Report
from factlint.roots import working_tree_root
from factlint.service import wire

# A busy service is not worth a longer wait than a check in process takes.
_ACCEPT_SECONDS = 2.0
_CONTROL_SECONDS = 60.0


def report_from_service(request: Request) -> Report | None:
    """None if there is no service, or it gave no report."""
    # Checking every file would keep the hooks waiting, and only a command can show progress.
    if request.everything or request.online:
        return None
    with _connection(working_tree_root(request.cwd), _ACCEPT_SECONDS) as channel:
        if channel:
            _send(channel, "check", vars(request) | {"environ": dict(request.environ)})
            wire.receive(channel)
            channel.settimeout(None)
            (fields,) = wire.receive(channel)
            import msgspec

            return None if fields is None else msgspec.convert(fields, Report)
    return None


def status(root: str) -> dict[str, Any] | None:
    with _connection(root, _CONTROL_SECONDS) as channel:
        if channel:
            _send(channel, "status")
            return dict(wire.receive(channel)[0])
    return None


def stop(root: str) -> bool:
    """Whether there was a service. It has ended, with its helpers, by the time this returns."""
    with _connection(root, _CONTROL_SECONDS) as channel:
        if channel:
            import fcntl

            _send(channel, "stop")
            channel.recv(1)
            with open(f"{wire.address(root)}.lock", "rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH)
            return True
    return False


def _send(channel: wire.Socket, kind: str, *arguments: object) -> None:
    wire.send(channel, kind, wire.INSTALLATION, *arguments)


@contextlib.contextmanager
def _connection(root: str, seconds: float) -> Iterator[wire.Socket | None]:
    """A service that dies on the way counts as none."""
    channel = wire.connect(root, seconds) if root and wire.is_enabled() else None
    with contextlib.suppress(ConnectionError, TimeoutError):
        try:
            yield channel
        finally:
            if channel:
                channel.close()
