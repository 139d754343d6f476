"""Exit statuses, and the one place where exceptions become them."""

from __future__ import annotations

import enum
import os
import sys
import traceback
from collections.abc import Callable, Iterable

from factlint.errors import ToolFailure, UsageError
from factlint.formats.wording import printable


class Exit(enum.IntEnum):
    CLEAN = 0
    ERRORS = 1
    USAGE = 2
    FAILED = 3
    INTERRUPTED = 130


def guarded(command: Callable[[], int]) -> int:
    try:
        status = command()
        sys.stdout.flush()
        return int(status)
    except UsageError as error:
        complain(str(error))
        return Exit.USAGE
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception as error:
        cause = str(error) if isinstance(error, ToolFailure | OSError) else type(error).__name__
        report_failure(f"could not finish: {cause}", [traceback.format_exc()])
        return Exit.FAILED


def emit(text: str) -> None:
    """Write to stdout. A reader that left early, such as `head`, changes no exit status."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    for line in message.split("\n"):
        print(f"factlint: {printable(line)}", file=sys.stderr)


def report_failure(message: str, traces: Iterable[str]) -> None:
    """Say what failed, and keep the details for a bug report."""
    from factlint.formats.failures import logged

    complain(f"{message}\n{logged(traces)}")
