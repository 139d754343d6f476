"""The service process. `launch` starts it with a root and a listening socket."""

import gc
import socket
import sys


def main(root: str, descriptor: str) -> None:
    # The server collects between requests, so that no hook waits for it.
    gc.disable()
    from factlint.service.server import Server

    Server(root, socket.socket(fileno=int(descriptor))).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
