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

# For a tool call and for a stop, until the service has read the settings.
_USUAL_SECONDS = 5.0, 30.0
_POLL_SECONDS = 0.2
_ATTEMPTS = 3


def run_hook(host: str) -> "NoReturn":
    began, data = time.time(), b""
    try:
        data = sys.stdin.buffer.read()
        status, stdout, stderr, _ = _ask_all(host, data, began)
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


def _ask_all(host: str, data: bytes, began: float) -> "Reply":
    """A session can reach several working trees. A block outranks any other reply."""
    cwd = os.getcwd()
    roots = [working_tree_root(cwd) or _root_in_payload(data, cwd)]
    best: Reply = 0, "", "", ()
    for root in roots:
        reply = _ask(root, host, data, cwd, began)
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


def _ask(root: str, host: str, data: bytes, cwd: str, began: float) -> "Reply":
    is_stop = b'"stop_hook_active"' in data
    seconds = _USUAL_SECONDS[is_stop]
    for _ in range(_ATTEMPTS if wire.is_enabled() else 0):
        channel = wire.connect(root, seconds)
        if channel is None:
            from factlint.service.launch import launch

            channel = launch(root, seconds)
        if channel is None:
            break
        try:
            wire.send(channel, "hook", wire.INSTALLATION, host, data, cwd, dict(os.environ), began)
            while not wire.has_message(channel, _POLL_SECONDS):
                if time.time() - began > _allowed(root, is_stop):
                    raise TimeoutError
            reply: Reply = wire.receive(channel)
            return reply
        except TimeoutError:
            raise TimeoutError("time ran out; it will be checked later") from None
        except OSError:
            # The service was killed, or gave way to a newer one.
            continue
        finally:
            channel.close()

    from factlint.service.in_process import respond_in_process

    return respond_in_process(root, host, data, cwd, began)


def _allowed(root: str, is_stop: bool) -> float:
    try:
        with open(wire.address(root) + wire.DEADLINES, "rb") as stream:
            return float(stream.read().split()[is_stop])
    except (OSError, ValueError, IndexError):
        return _USUAL_SECONDS[is_stop]
