"""Answers one request at a time for one working tree, and ends when it is of no more use."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from factlint.engine.request import Request, answer
from factlint.hosts.hook import respond
from factlint.hosts.replies import Reply
from factlint.service import wire
from factlint.service.foresight import check_ahead
from factlint.service.resident import ResidentWorkspace
from factlint.service.upkeep import Build, Memory, prepare_edit, warm_up
from factlint.session.gate import Caller
from factlint.session.store import Store
from factlint.settings import AgentSettings
from factlint.storage import stamp, write_whole

_IDLE_SECONDS = 900.0
_TICK_SECONDS = 1.0
# Hooks often come in bursts, so upkeep waits for a pause.
_PAUSE_SECONDS = 0.05
# After this long, the agent is taken to be thinking, and longer work can be done.
_THINKING_SECONDS = 0.5
_REQUEST_SECONDS = 2.0
# A service that is stuck for this long past a deadline ends, and the next hook starts another.
_STUCK_SECONDS = 120.0


class Server:
    def __init__(self, root: str, listener: socket.socket) -> None:
        self._listener = listener
        self._address = wire.address(root)
        self._anchors = [self._address, f"{self._address}.lock"]
        self._anchored = stamp(self._anchors)
        self._workspace = ResidentWorkspace(Path(root))
        self._git_folder = os.stat(self._workspace.repository.git.git_dir)
        self._store = Store(self._workspace.repository)
        self._build = Build()
        self._memory = Memory(self._workspace)
        self._warming: Iterator[None] | None = None
        self._started = self._last_used = time.time()
        self._published: AgentSettings | None = None
        self._environ: dict[str, str] = {}
        self._requests = 0
        self._running = True

    def serve(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        idle_limit = float(os.environ.get("FACTLINT_SERVICE_IDLE") or _IDLE_SECONDS)
        pause = _PAUSE_SECONDS
        try:
            while self._running:
                _end_if_stuck(_STUCK_SECONDS)
                has_request, has_writes = self._wait(pause)
                if has_request:
                    self._accept()
                    self._memory.after_request()
                    pause = _PAUSE_SECONDS
                elif time.time() - self._last_used > idle_limit:
                    break
                elif has_writes:
                    agent = self._published or AgentSettings()
                    check_ahead(self._workspace, self._store, self._environ, agent)
                    pause = _PAUSE_SECONDS
                elif not self._is_reachable() or (
                    pause == _TICK_SECONDS and self._build.was_edited()
                ):
                    break
                else:
                    pause = 0 if self._work_ahead() else _TICK_SECONDS
        finally:
            self._listener.close()
            self._workspace.close()
            if stamp(self._anchors) == self._anchored:
                os.unlink(self._address)
                Path(self._address + wire.DEADLINES).unlink(missing_ok=True)
        # Freeing a large heap object by object would keep the next service waiting.
        os._exit(0)

    def _wait(self, seconds: float) -> tuple[bool, bool]:
        """Whether a request has come, and whether something has happened to the files."""
        requests, writes = self._listener.fileno(), self._workspace.watcher.descriptor
        ready = select.select([requests, writes] if writes else [requests], [], [], seconds)[0]
        return requests in ready, writes in ready

    def _is_reachable(self) -> bool:
        """False once the cache or the repository has been deleted."""
        with contextlib.suppress(OSError):
            git_folder = os.stat(self._workspace.repository.git.git_dir)
            is_same = os.path.samestat(git_folder, self._git_folder)
            return is_same and stamp(self._anchors) == self._anchored
        return False

    def _work_ahead(self) -> bool:
        """Do one small step while idle. Returns whether there is more."""
        for _ in self._warming or ():
            return True
        idle = time.time() - self._last_used
        if self._workspace.likely_edits and idle > _THINKING_SECONDS:
            prepare_edit(self._workspace, self._workspace.likely_edits.pop(), self._environ)
            self._memory.after_request()
            return True
        self._memory.while_idle(idle)
        return False

    def _accept(self) -> None:
        channel, _ = self._listener.accept()
        # The client may have gone, or be none of ours.
        with channel, contextlib.suppress(OSError, ValueError, EOFError):
            channel.settimeout(_REQUEST_SECONDS)
            self._handle(channel, *wire.receive(channel))
        self._store.commit()

    def _handle(
        self, channel: socket.socket, kind: str, installation: object, *arguments: Any
    ) -> None:
        if kind == "status":
            wire.send(channel, self._status())
        elif kind == "stop" or not self._is_reachable() or self._build.was_reinstalled():
            # A hook sees the connection close, and starts the next service.
            self._running = False
        elif installation != wire.INSTALLATION:
            self._running = kind != "hook"
        else:
            self._requests += 1
            if kind == "hook":
                self._deliver(channel, self._hook(*arguments))
            else:
                wire.send(channel, "accepted")
                wire.send(channel, self._check(*arguments))
            self._last_used = time.time()

    def _deliver(self, channel: socket.socket, reply: Reply) -> None:
        """What a client gave up waiting for is not recorded as told."""
        try:
            wire.send(channel, *reply)
        except OSError:
            if reply.stdout or reply.stderr:
                self._store.rollback()

    def _hook(
        self,
        host: str,
        data: bytes,
        cwd: str,
        environ: dict[str, str],
        began: float,
    ) -> Reply:
        caller, self._environ = Caller(environ, began, self._publish), environ
        self._warming = self._warming or warm_up(self._workspace, self._store, environ)
        return respond(self._workspace, self._store, host, data, cwd, caller)

    def _publish(self, settings: AgentSettings) -> None:
        """Clients that are still in the queue have no other way to learn the deadlines."""
        _end_if_stuck(max(settings.deadline, settings.stop_deadline, 0) + _STUCK_SECONDS)
        if settings != self._published:
            self._published = settings
            with contextlib.suppress(OSError):
                text = f"{settings.deadline} {settings.stop_deadline}"
                write_whole(Path(self._address + wire.DEADLINES), text.encode())

    def _check(self, fields: dict[str, Any]) -> object:
        """None leaves the request, and whatever is wrong with it, to the command itself."""
        try:
            return msgspec.to_builtins(answer(self._workspace, Request(**fields)))
        except Exception:
            return None

    def _status(self) -> dict[str, Any]:
        return {
            "pid": os.getpid(),
            "uptime": time.time() - self._started,
            "requests": self._requests,
            "watching": self._workspace.watcher.working,
        }


def _end_if_stuck(seconds: float) -> None:
    signal.alarm(int(min(seconds, 2**31 - 1)))
