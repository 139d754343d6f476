"""A minimal language-server client. Requests are pipelined, and a server that hangs is killed."""

from __future__ import annotations

import contextlib
import json
import subprocess
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import IO, Any

from factlint.errors import ToolFailure

# The exit statuses after SIGKILL and SIGTERM, and after a kill on Windows.
_KILLED = (-9, -15, 1)


class RequestRefused(ToolFailure):
    """The server is alive, but answered with an error."""


class LanguageServer:
    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        environ: Mapping[str, str],
        name: str,
        patience: int,
    ) -> None:
        """`patience` is how many seconds it may go without a reply while one is due."""
        self._name = name
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=environ,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise ToolFailure(f"{name} could not start: {error}") from error
        self.pid = self._process.pid
        # The parameters of the request on which it hung.
        self.hung_on: Any = None
        self._waiting: dict[int, tuple[Future[Any], Any]] = {}
        self._silent_seconds = 0
        self._notices: list[dict[str, Any]] = []
        self._serial = 0
        self._ended = threading.Event()
        self._writing = threading.Lock()
        self._reader = threading.Thread(
            target=self._read, args=(self._process.stdout,), daemon=True
        )
        self._reader.start()
        threading.Thread(target=self._watch, args=(patience,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._ended.is_set() and self._process.poll() is None

    @property
    def has_crashed(self) -> bool:
        """It ended by a fault of its own, and was not killed."""
        return self._process.poll() not in (None, 0, *_KILLED)

    def resident_bytes(self) -> int:
        import psutil

        with contextlib.suppress(psutil.Error):
            return psutil.Process(self.pid).memory_info().rss if self.alive else 0
        return 0

    def request(self, method: str, parameters: Any) -> Future[Any]:
        return self.request_all(method, [parameters])[0]

    def request_all(self, method: str, questions: Iterable[Any]) -> list[Future[Any]]:
        replies: list[Future[Any]] = []
        messages = []
        for parameters in questions:
            self._serial += 1
            replies.append(Future())
            self._waiting[self._serial] = replies[-1], parameters
            messages.append({"id": self._serial, "method": method, "params": parameters})
        notices, self._notices = self._notices, []
        self._send(*notices, *messages)
        if self._ended.is_set():
            self._fail_waiting()
        return replies

    def notify(self, method: str, parameters: Any) -> None:
        """It goes out with the next request, so that the server is woken once."""
        self._notices.append({"method": method, "params": parameters})

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join()
        for stream in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                assert stream
                stream.close()

    def _send(self, *messages: dict[str, Any]) -> None:
        bodies = (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages)
        data = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        assert self._process.stdin
        # A server that died is noticed by the reader, which fails whoever waits.
        with self._writing, contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _read(self, stream: IO[bytes]) -> None:
        length = 0
        with contextlib.suppress(OSError, ValueError):
            while header := stream.readline():
                if header.lower().startswith(b"content-length:"):
                    length = int(header.partition(b":")[2])
                elif not header.strip():
                    self._receive(json.loads(stream.read(length)))
        self._ended.set()
        self._fail_waiting()

    def _receive(self, message: dict[str, Any]) -> None:
        if "method" in message:
            if "id" in message:
                # Answered on a thread of its own, so that reading never waits on a full pipe.
                answer = {"id": message["id"], "result": None}
                threading.Thread(target=self._send, args=(answer,), daemon=True).start()
        elif request := self._waiting.pop(message.get("id", -1), None):
            reply, self._silent_seconds = request[0], 0
            if "error" in message:
                reply.set_exception(RequestRefused(f"{self._name}: {message['error']['message']}"))
            else:
                reply.set_result(message.get("result"))

    def _watch(self, patience: int) -> None:
        """Seconds are counted one by one, so that those of a sleeping machine are left out."""
        while not self._ended.wait(1):
            due = list(self._waiting.values())
            self._silent_seconds = self._silent_seconds + 1 if due else 0
            if self._silent_seconds > patience:
                # Requests are taken up in order, so the later ones may only be queueing.
                self.hung_on = due[0][1]
                self._process.kill()

    def _fail_waiting(self) -> None:
        with contextlib.suppress(KeyError):
            while True:
                self._waiting.popitem()[1][0].set_exception(ToolFailure(f"{self._name} ended"))
