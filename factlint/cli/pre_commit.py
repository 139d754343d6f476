"""`factlint pre-commit`, the entry of the hook in .pre-commit-hooks.yaml."""

from __future__ import annotations

import argparse
import fnmatch
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from factlint.changes.change import Change, against_range
from factlint.cli import reporting
from factlint.cli.outcome import Exit, emit
from factlint.engine.check import check
from factlint.engine.request import Request, requested_change, requested_options
from factlint.engine.workspace import Workspace
from factlint.formats.wording import as_lines
from factlint.model import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="FILE", help="the files that pre-commit chose")
    reporting.configure(parser)


def run(arguments: argparse.Namespace) -> int:
    request = reporting.request_from(arguments)
    with Workspace(Path(request.cwd), is_one_off=True) as workspace:
        change = _change(workspace, request, arguments.paths)
        branch = workspace.repository.branch()
        patterns = workspace.settings(change.after).branches
        # A detached HEAD, as in CI, is on no branch that could exempt it.
        if branch and not any(fnmatch.fnmatchcase(branch, pattern) for pattern in patterns):
            emit(as_lines([f"Not checked: the `branches` setting does not cover {branch}"]))
            return Exit.CLEAN
        paths = (*arguments.paths, *_left_out(workspace.root, change))
        options = replace(requested_options(workspace, request), paths=paths)
        report = check(workspace, change, options) if paths else Report()
    return reporting.conclude(report, arguments)


def _change(workspace: Workspace, request: Request, files: Sequence[str]) -> Change:
    """pre-commit does not say how it was run, except for a range."""
    environ = request.environ
    if (start := environ.get("PRE_COMMIT_FROM_REF")) and (end := environ.get("PRE_COMMIT_TO_REF")):
        return against_range(workspace.repository, start, end)
    staged = requested_change(workspace, replace(request, staged=True))
    # Git sets this for a commit's hooks.
    if "GIT_INDEX_FILE" in environ:
        return staged
    # `pre-commit run` passes staged files and sets other edits aside; `--all-files` and `--files`
    # do neither.
    on_disk = workspace.working_tree()
    edited = {path for parent in staged.parents for path in staged.after.differences(parent)}
    if all(path in edited and on_disk.entry(path) == staged.after.entry(path) for path in files):
        return staged
    return Change(on_disk)


def _left_out(root: Path, change: Change) -> list[str]:
    """pre-commit passes neither deleted files nor those of a range that are not checked out."""
    changed = (path for parent in change.parents for path in change.after.differences(parent))
    return [p for p in changed if not (change.after.entry(p) and os.path.lexists(root / p))]
