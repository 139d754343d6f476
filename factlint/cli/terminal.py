"""What is shown only to a person at a terminal. Rich is imported only then."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TextIO

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.2


def is_fancy(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return os.environ.get("FORCE_COLOR", "") not in ("", "0") or stream.isatty()


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on stderr that appears once a run turns out to be long, and leaves no trace."""
    if not (sys.stderr.isatty() and is_fancy(sys.stderr)):
        yield None
        return
    finished = threading.Event()
    counts: list[tuple[int, int | None]] = [(0, None)]

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task("Checking", total=None)
            while not finished.wait(_REFRESH_SECONDS):
                bar.update(task, completed=counts[-1][0], total=counts[-1][1], refresh=True)

    drawing = threading.Thread(target=draw, daemon=True)
    drawing.start()
    try:
        yield lambda done, total: counts.append((done, total))
    finally:
        finished.set()
        drawing.join()
