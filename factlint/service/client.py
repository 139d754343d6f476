"""The hook process: it hands the event to the service and prints the reply.

Its start-up is most of a hook's time, so all else is imported only where it is needed.
"""

import os
import sys
import time

from factlint.roots import working_tree_root
from factlint.service import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    # The fields of `hosts.replies.Reply`.
    Reply = tuple[int, str, str, tuple[str, ...]]

# How long to wait for a service that has not said what the deadline is.
_PATIENCE_SECONDS = 5.0
_STOP_PATIENCE_SECONDS = 30.0
# The service notices its deadline only between steps.
_GRACE_SECONDS = 1.0
_ATTEMPTS = 3


def run_hook(host: str) -> "NoReturn":
    started, data = time.monotonic(), b""
    try:
        data = sys.stdin.buffer.read()
        status, stdout, stderr, _ = _ask_all(host, data, started)
    except Exception as error:
        from factlint.hosts.replies import failure

        status, stdout, stderr, _ = failure(data, str(error) or type(error).__name__)
    try:
        for stream, text in ((sys.stdout, stdout), (sys.stderr, stderr)):
            stream.buffer.write(text.encode(errors="backslashreplace"))
            stream.buffer.flush()
    finally:
        # There is nothing to clean up, and the interpreter's own shutdown takes milliseconds.
        os._exit(status)


def _ask_all(host: str, data: bytes, started: float) -> "Reply":
    """A session can reach several working trees. A block outranks any other reply."""
    cwd = os.getcwd()
    roots = [working_tree_root(cwd) or _root_in_payload(data, cwd)]
    best: Reply = 0, "", "", ()
    for root in roots:
        reply = _ask(root, host, data, cwd, started)
        if reply[0]:
            return reply
        best = best if best[1] else reply
        roots += [other for other in reply[3] if other not in roots and os.path.isdir(other)]
    return best


def _root_in_payload(data: bytes, cwd: str) -> str:
    from factlint.hosts.replies import read_payload

    folder = str((read_payload(data) or {}).get("cwd", cwd))
    if root := working_tree_root(folder):
        return root
    raise LookupError(f"{folder} is not in a git repository")


def _ask(root: str, host: str, data: bytes, cwd: str, started: float) -> "Reply":
    is_stop = b'"stop_hook_active"' in data
    deadline = started + (_STOP_PATIENCE_SECONDS if is_stop else _PATIENCE_SECONDS)
    for _ in range(_ATTEMPTS if wire.is_enabled() else 0):
        channel = wire.connect(root, _left(deadline))
        if channel is None:
            from factlint.service.launch import launch

            channel = launch(root, deadline)
        if channel is None:
            break
        try:
            arguments = host, data, cwd, dict(os.environ), time.monotonic() - started
            wire.send(channel, "hook", wire.INSTALLATION, time.time(), *arguments)
            return _await_reply(channel, deadline)
        except TimeoutError:
            raise TimeoutError("time ran out; it will be checked later") from None
        except OSError:
            # The service was killed, or gave way to a newer one.
            continue
        finally:
            channel.close()

    from factlint.service.in_process import respond_in_process

    return respond_in_process(root, host, data, cwd, started, deadline)


def _await_reply(channel: wire.Socket, deadline: float) -> "Reply":
    while True:
        channel.settimeout(_left(deadline))
        kind, content = wire.receive(channel)
        if kind == "reply":
            reply: Reply = content
            return reply
        deadline = time.monotonic() + content


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0) + _GRACE_SECONDS
