"""Runs validators on files, and turns whatever goes wrong into an `unchecked` entry."""

from __future__ import annotations

import inspect
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from factlint.changes.snapshot import Snapshot
from factlint.engine.sharing import SharedJobs, can_share
from factlint.engine.workspace import Workspace
from factlint.errors import OutOfTime, ToolFailure, Unreadable, UsageError
from factlint.model import Finding, Unchecked
from factlint.plugins import Plugin, Plugins, Validator
from factlint.truth.analysers.analyser import analyser
from factlint.truth.discovery import Discovery
from factlint.truth.environment import Environment
from factlint.truth.file import File
from factlint.truth.python.syntax.source import source_at
from factlint.truth.tree import fact
from factlint.truth.truth import Run, Truth

# Which validators to run on which path.
Work = Mapping[str, Sequence[Validator]]
Found = dict[Finding, Validator]
Progress = Callable[[int, int], None]
Results = tuple[Finding | Unchecked, ...]
# About ten Python files, below which a second process costs more than it saves.
_MIN_SHARED_JOBS = 250


class _Job(NamedTuple):
    truth: Truth
    validator: Validator
    file: File


class Runner:
    def __init__(self, workspace: Workspace, discovery: Discovery, run: Run) -> None:
        self.run = run
        self.unchecked: dict[Unchecked, None] = {}
        self.failures: dict[str, None] = {}
        self.unfinished: set[str] = set()
        self._workspace = workspace
        self._discovery = discovery
        self._truths: dict[tuple[Snapshot, Environment | None], Truth] = {}
        self._by_folder: dict[tuple[Snapshot, str], Truth] = {}

    def truth(self, snapshot: Snapshot, path: str = "") -> Truth:
        """The ground truth for the file at a path, which decides the environment."""
        place = snapshot, path.rpartition("/")[0]
        if place not in self._by_folder:
            key = snapshot, self._discovery.environment(place[1])
            if key not in self._truths:
                self._truths[key] = self._workspace.truth(*key, self.run)
            self._by_folder[place] = self._truths[key]
        return self._by_folder[place]

    def note_broken(self, plugins: Plugins) -> None:
        for name, trace in plugins.broken:
            self.unchecked[Unchecked("", f"validator {name} failed to load")] = None
            self.failures[f"validator {name}: {trace}"] = None

    def findings(
        self, snapshot: Snapshot, work: Work, progress: Progress | None = None, quiet: bool = False
    ) -> Found:
        """Every false claim in the files, old or new. `quiet` drops what could not be consulted."""
        files = self._files(snapshot, work)
        self.prepare(snapshot, work, unless_known=True)
        jobs = [
            _Job(self.truth(snapshot, p), v, file) for p, file in files.items() for v in work[p]
        ]
        outcomes: dict[_Job, Results] = {}
        for job in self._unshared(jobs, outcomes):
            if progress:
                progress(len(outcomes), len(jobs))
            outcomes[job] = ()
            with self.guard(job.validator, job.file.path, quiet):
                outcomes[job] = _results(*job)
        found: Found = {}
        for job in jobs:
            for result in outcomes[job]:
                if isinstance(result, Finding):
                    found[result] = job.validator
                elif not quiet:
                    self.unchecked[result] = None
        return found

    def _unshared(self, jobs: list[_Job], outcomes: dict[_Job, Results]) -> Iterator[_Job]:
        """The jobs that this process has to do. Another may put the rest's outcomes in place."""
        # A plugin has not promised to survive a fork.
        shareable = [job for job in jobs if job.validator.is_built_in and not job.validator.prepare]
        if self._workspace.is_one_off and len(shareable) >= _MIN_SHARED_JOBS and can_share():
            _read_ahead(jobs)
            with closing(SharedJobs(shareable, self._as_copy)) as shared:
                ours = frozenset(jobs).difference(shareable)
                yield from (job for job in jobs if job in ours)
                yield from shared.untaken()
                outcomes |= shared.finished() | outcomes
        yield from (job for job in jobs if job not in outcomes)

    @contextmanager
    def _as_copy(self) -> Iterator[Callable[[_Job], Results]]:
        with self._workspace.as_copy():
            yield lambda job: _results(*job)

    def prepare(self, snapshot: Snapshot, work: Work, unless_known: bool = False) -> None:
        """Let validators start outside work, which then goes on beside ours."""
        batches: defaultdict[tuple[Validator, Truth], list[File]] = defaultdict(list)
        for path, file in self._files(snapshot, work).items():
            for validator in work[path]:
                if validator.prepare:
                    batches[validator, self.truth(snapshot, path)].append(file)
        for (validator, truth), batch in batches.items():
            # Finding out what is known can ask the analyser too.
            with self.guard(validator, batch[0].path, quiet=True):
                waiting = [
                    f for f in batch if not (unless_known and _results_known(truth, validator, f))
                ]
                if waiting and validator.prepare:
                    validator.prepare(waiting, truth)

    def start_analyser(self, snapshot: Snapshot, paths: Iterable[str]) -> None:
        """Set it to work before the validators are loaded. They meet any failure, and say so."""
        batches: defaultdict[Truth, list[str]] = defaultdict(list)
        with suppress(Exception):
            for path in self._files(snapshot, (path for path in paths if path.endswith(".py"))):
                batches[self.truth(snapshot, path)].append(path)
            for truth, batch in batches.items():
                analyser(truth).screen(batch)

    def _files(self, snapshot: Snapshot, work: Iterable[str]) -> dict[str, File]:
        return {path: file for path in work if (file := self.truth(snapshot, path).file(path))}

    @contextmanager
    def guard(self, validator: Plugin, path: str, quiet: bool = False) -> Iterator[None]:
        """One validator's failure on one file costs nothing else."""
        try:
            yield
        except UsageError:
            raise
        except OutOfTime:
            self.unfinished.add(path)
            self.unchecked[Unchecked(path, "time ran out")] = None
        except Unreadable as error:
            if not quiet:
                cause = f"it {error.cause}" if error.path == path else str(error)
                self.unchecked[Unchecked(path, cause)] = None
        except RecursionError:
            self.unchecked[Unchecked(path, "it is nested too deeply")] = None
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, ToolFailure) else type(error).__name__
            self.unfinished.add(path)
            self.unchecked[Unchecked(path, f"validator {validator.name} failed: {cause}")] = None
            self.failures[f"validator {validator.name}: {traceback.format_exc()}"] = None


def _read_ahead(jobs: list[_Job]) -> None:
    """What both processes would otherwise work out, each for itself."""
    jobs[0].truth.mentioning("")
    for truth, path in dict.fromkeys((job.truth, job.file.path) for job in jobs):
        if path.endswith(".py"):
            source_at(truth, path)


@fact
def _results(truth: Truth, validator: Validator, file: File) -> Results:
    truth.seconds_left()
    if not validator.applies_to(file):
        return ()
    try:
        return tuple(validator.check(file, truth))
    except ToolFailure:
        # An analyser that was killed is started afresh by the next question.
        return tuple(validator.check(file, truth))


def _results_known(truth: Truth, validator: Validator, file: File) -> bool:
    return truth.cache.memo.knows(truth, (inspect.unwrap(_results), (validator, file)))
