"""Where a working tree's service listens, and how messages travel.

Every hook process imports this, so it uses only modules that cost nothing to load.
"""

import _socket
import marshal
import os

from factlint.privacy import is_private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

Socket = _socket.socket
# Two installations do not share a service: the later one's client replaces it.
INSTALLATION = __file__, os.environ.get("PYTHONPATH")
# Beside the socket, a file with this suffix holds the seconds for a tool call and for a stop.
DEADLINES = ".deadlines"
_HEADER_BYTES = 4
_MAX_ADDRESS_BYTES = 100
_PRIME = 2**127 - 1


def is_enabled() -> bool:
    return os.name == "posix" and os.environ.get("FACTLINT_SERVICE") != "off"


def address(root: str) -> str:
    """In the cache, which an agent's sandbox cannot write, unlike the temporary folder."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = int.from_bytes(os.fsencode(root)) % _PRIME
    return os.path.abspath(f"{home}/factlint/service/{name:032x}")


def reach(operation: "Callable[[str], None]", path: str) -> None:
    """Bind or connect. An address has a small limit, so a long one is used from its folder."""
    if len(os.fsencode(path)) <= _MAX_ADDRESS_BYTES:
        return operation(path)
    folder, name = os.path.split(path)
    previous = os.getcwd()
    os.chdir(folder)
    try:
        return operation(name)
    finally:
        os.chdir(previous)


def connect(root: str, seconds: float) -> Socket | None:
    """None if no service is listening."""
    path = address(root)
    if not is_private(os.path.dirname(path)):
        return None
    channel = Socket(_socket.AF_UNIX)
    channel.settimeout(seconds)
    try:
        reach(channel.connect, path)
    except OSError:
        channel.close()
        return None
    return channel


def send(channel: Socket, *message: "Any") -> None:
    body = marshal.dumps(message)
    channel.sendall(len(body).to_bytes(_HEADER_BYTES) + body)


def receive(channel: Socket) -> "Any":
    return marshal.loads(_read(channel, int.from_bytes(_read(channel, _HEADER_BYTES))))


def _read(channel: Socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        part = channel.recv(size - len(data))
        if not part:
            raise ConnectionResetError
        data += part
    return data


def has_message(channel: Socket, seconds: float) -> bool:
    """Wait for the next message, or for the end of the connection, and leave it unread."""
    patience = channel.gettimeout()
    channel.settimeout(seconds)
    try:
        channel.recv(1, _socket.MSG_PEEK)
    except TimeoutError:
        return False
    finally:
        channel.settimeout(patience)
    return True
