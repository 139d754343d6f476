"""What `factlint check` asks for, as plain values, so that another process can answer it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from factlint.changes.change import Change, against_base, against_head
from factlint.changes.ci import ci_base
from factlint.changes.repository import Repository
from factlint.engine.check import Options, check
from factlint.engine.runner import Progress
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.model import Report, Unchecked
from factlint.plugins import load_plugins


@dataclass(frozen=True)
class Request:
    """`paths` and `python` are as the user typed them in `cwd`."""

    cwd: str
    environ: Mapping[str, str]
    paths: tuple[str, ...] = ()
    staged: bool = False
    base: str | None = None
    everything: bool = False
    ci: bool = False
    python: str = ""
    rules: tuple[str, ...] = ()
    online: bool = False


def answer(workspace: Workspace, request: Request, progress: Progress | None = None) -> Report:
    change = requested_change(workspace, request)
    options = requested_options(workspace, request, progress)
    unseen = tuple(
        _unseen(workspace.root, path, typed)
        for path, typed in zip(options.paths, request.paths, strict=True)
        if path
        and not any(t.entry(path) or t.children(path) for t in (change.after, *change.parents))
    )
    report = check(workspace, change, options)
    return replace(report, unchecked=report.unchecked + unseen)


def requested_change(workspace: Workspace, request: Request) -> Change:
    repository = workspace.repository
    if request.staged:
        # Git names the index that is being committed, relative to where it ran the hook.
        named = request.environ.get("GIT_INDEX_FILE")
        after = repository.index(os.path.join(request.cwd, named) if named else None)
    else:
        after = workspace.working_tree()
    base = ci_base(repository.git, request.environ) if request.ci else request.base
    if base is not None:
        return against_base(repository, after, base)
    if request.everything or request.ci:
        return Change(after)
    return against_head(repository, after)


def requested_options(
    workspace: Workspace, request: Request, progress: Progress | None = None
) -> Options:
    for name in request.rules:
        load_plugins().rule_named(name)
    return Options(
        paths=tuple(in_repository(workspace.repository, request.cwd, p) for p in request.paths),
        python=_interpreter(request),
        rules=request.rules,
        online=request.online,
        environ=request.environ,
        progress=progress,
    )


def _interpreter(request: Request) -> str:
    """A path, or the name of a program on the caller's PATH."""
    if not request.python:
        return ""
    path = os.path.join(request.cwd, os.path.expanduser(request.python))
    if os.path.lexists(path):
        return path
    import shutil

    return shutil.which(request.python, path=request.environ.get("PATH")) or path


def in_repository(repository: Repository, cwd: str, typed: str) -> str:
    path, root = Path(os.path.abspath(os.path.join(cwd, typed))), repository.root.resolve()
    # A link to a file is a file of the repository in its own right.
    real = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    if not real.is_relative_to(root):
        raise UsageError(f"{typed} is outside the repository at {root}")
    return "/".join(real.relative_to(root).parts)


def _unseen(root: Path, path: str, typed: str) -> Unchecked:
    if not os.path.lexists(root / path):
        raise UsageError(f"{typed} does not exist")
    return Unchecked(
        path, "git does not list it: it is ignored, not staged, empty or in a submodule"
    )
