"""Other processes, as Linux shows them in /proc."""

import time
from pathlib import Path


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except OSError:
        return True


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def command_lines(pid):
    """Of a process's children."""
    lines = (Path(f"/proc/{child}/cmdline").read_text() for child in children(pid))
    return [line.replace("\0", " ") for line in lines]
