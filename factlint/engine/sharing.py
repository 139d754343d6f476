"""Shares a list of jobs with a forked copy of this process, which starts with all that it knows."""

from __future__ import annotations

import contextlib
import mmap
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

J = TypeVar("J")
R = TypeVar("R")


def can_share() -> bool:
    """Windows has no fork, and the system libraries of macOS do not survive one."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


class SharedJobs(Generic[J, R]):
    """The copy works from the start of the list and this process from the end, until they meet.

    `as_copy` is entered in the copy alone, and gives it the function that does a job.
    """

    def __init__(
        self,
        jobs: Sequence[J],
        as_copy: Callable[[], contextlib.AbstractContextManager[Callable[[J], R]]],
    ) -> None:
        import multiprocessing

        self._jobs = jobs
        # A job that both take at the same moment is only done twice.
        self._taken = mmap.mmap(-1, len(jobs) + 1)
        context = multiprocessing.get_context("fork")
        self._results, sender = context.Pipe(duplex=False)
        self._copy = context.Process(target=self._work, args=(as_copy, sender), daemon=True)
        # The warning is of threads, whose locks the copy never takes. With no copy, all jobs stay.
        with sender, warnings.catch_warnings(action="ignore"), contextlib.suppress(OSError):
            self._copy.start()

    def untaken(self) -> Iterator[J]:
        """The jobs that fall to this process."""
        for index in reversed(range(len(self._jobs))):
            if not self._taken[index]:
                self._taken[index] = True
                yield self._jobs[index]

    def finished(self) -> dict[J, R]:
        """Waits for the copy's results. A job that it took and failed at has none."""
        with contextlib.suppress(EOFError, OSError):
            return {self._jobs[index]: result for index, result in self._results.recv()}
        return {}

    def close(self) -> None:
        self._results.close()
        if self._copy.pid:
            self._copy.kill()
            self._copy.join()

    def _work(
        self,
        as_copy: Callable[[], contextlib.AbstractContextManager[Callable[[J], R]]],
        sender: Connection,
    ) -> None:
        self._results.close()
        parent, results = os.getppid(), []
        # Whatever goes wrong here goes wrong again in the parent, which knows how to say so.
        with contextlib.suppress(BaseException):
            with as_copy() as do:
                for index, job in enumerate(self._jobs):
                    if self._taken[index] or os.getppid() != parent:
                        break
                    self._taken[index] = True
                    with contextlib.suppress(Exception):
                        results.append((index, do(job)))
            sender.send(results)
