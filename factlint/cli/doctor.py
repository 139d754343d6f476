"""`factlint doctor`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from factlint.changes.change import Change
from factlint.cli import reporting
from factlint.cli.outcome import Exit, emit
from factlint.engine.check import NO_ENVIRONMENT, Options, check, start_run
from factlint.engine.request import Request, requested_options
from factlint.engine.workspace import Workspace
from factlint.errors import ToolFailure, UsageError
from factlint.formats.wording import as_lines, counted, named
from factlint.installation import version
from factlint.plugins import load_plugins
from factlint.setup import liveness
from factlint.setup.liveness import Diagnosis
from factlint.truth.python.locations.distributions import installed_distributions
from factlint.truth.python.resolution.inference import diagnostics

_MARKS = {True: "ok  ", False: "FAIL", None: "note"}
# It is added to a snapshot, and never to the working tree.
_PROBE = "factlint_probe.py"
_FAULT = (
    b"from pathlib import Path\n\n\ndef probe(path: Path):\n    return path.read_whole_text()\n"
)


def configure(parser: argparse.ArgumentParser) -> None:
    reporting.add_python_option(parser)


def run(arguments: argparse.Namespace) -> int:
    request = Request(os.getcwd(), os.environ, python=arguments.python)
    healthy = True
    with Workspace(Path(request.cwd)) as workspace:
        emit(as_lines([f"factlint {version()} in {workspace.root}"]))
        options = requested_options(workspace, request)
        for examine in EXAMINATIONS:
            for result in examine(workspace, options):
                healthy &= result.healthy is not False
                mark = _MARKS[result.healthy]
                emit(as_lines([f"{mark} {result.subject}: {result.detail}"]))
    return Exit.CLEAN if healthy else Exit.ERRORS


def _validators(workspace: Workspace, options: Options) -> Iterator[Diagnosis]:
    plugins = load_plugins()
    yield Diagnosis(bool(plugins.rules), "validators", counted(len(plugins.rules), "rule"))
    for name, trace in plugins.broken:
        yield Diagnosis(False, f"validator {name}", trace.splitlines()[-1])


def _environments(workspace: Workspace, options: Options) -> Iterator[Diagnosis]:
    tree = workspace.working_tree()
    runner = start_run(workspace, Change(tree), options)
    truths = dict.fromkeys(runner.truth(tree, path) for path in tree.matching(("*.py",)) or [""])
    for truth in truths:
        if used := truth.environment_used():
            packages = counted(len(installed_distributions(truth)), "package")
            yield Diagnosis(True, "environment", f"{named(used)}, {packages}")
        else:
            yield Diagnosis(False, "environment", NO_ENVIRONMENT)


def _planted_fault(workspace: Workspace, options: Options) -> Iterator[Diagnosis]:
    before = workspace.working_tree()
    probe = workspace.repository.holding(_FAULT)
    change = Change(before.updated({_PROBE: probe}), (before,))
    truth = start_run(workspace, change, options).truth(change.after, _PROBE)
    file, engine = truth.file(_PROBE), truth.settings.engine
    assert file
    try:
        answers = bool(diagnostics(truth, file))
    except (ToolFailure, UsageError) as error:
        yield Diagnosis(False, "engine", str(error))
        return
    yield Diagnosis(answers, "engine", f"{engine} {'answers' if answers else 'reports nothing'}")
    errors = check(workspace, change, options).errors
    missed = "it was not reported as an error; see the `exclude` and `severity` settings"
    detail = f"caught: {errors[0].message}" if errors else missed
    yield Diagnosis(bool(errors), "planted fault", detail)


def _hooks(workspace: Workspace, options: Options) -> Iterator[Diagnosis]:
    return liveness.examine(workspace.repository.git)


EXAMINATIONS: list[Callable[[Workspace, Options], Iterable[Diagnosis]]] = [
    _validators,
    _environments,
    _planted_fault,
    _hooks,
]
