"""What a user asks facts about: files, folders and dotted names, as typed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace

from factlint.engine.request import Request, in_repository, requested_options
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.facts.gather import Gatherer, Sheet
from factlint.facts.page import render
from factlint.truth.answer import Absent
from factlint.truth.packs.model import is_dotted_name
from factlint.truth.paths import lookup_path
from factlint.truth.tree import Tree

BUDGET = 9000
_MAX_FILES = 300


def requested_sheet(workspace: Workspace, request: Request, new: Sequence[str] = ()) -> Sheet:
    """`new` are files that are yet to be written."""
    if not request.paths and not new:
        raise UsageError("name a file, a folder or a dotted name such as httpx.Client")
    gatherer = gatherer_for(workspace, request)
    tree = gatherer.tree
    names = [typed for typed in request.paths if _is_name(request.cwd, typed)]
    paths = files_at(tree, request.cwd, [typed for typed in request.paths if typed not in names])
    paths += (in_repository(workspace.repository, request.cwd, typed) for typed in new)
    if len(paths) > _MAX_FILES:
        raise UsageError(f"that is {len(paths)} files; ask about at most {_MAX_FILES} at once")
    return gatherer.sheet(paths, names)


def gatherer_for(workspace: Workspace, request: Request) -> Gatherer:
    options = requested_options(workspace, replace(request, paths=()))
    return Gatherer(workspace, workspace.working_tree(), options)


def requested_page(sheet: Sheet, budget: int, format: str) -> str:
    if page := render(sheet, budget, format):
        return page
    raise UsageError(f"a budget of {budget} bytes holds nothing; the default is {BUDGET}")


def files_at(tree: Tree, cwd: str, typed_paths: Sequence[str]) -> list[str]:
    """A folder stands for the Python files in it."""
    found: list[str] = []
    for typed in typed_paths:
        path = in_repository(tree.repository, cwd, typed)
        inside = [file for file in tree.paths("*.py") if not path or file.startswith(f"{path}/")]
        if not tree.file(path) and not inside:
            raise UsageError(f"{typed} {_lack(tree, path)}")
        found += inside or [path]
    return list(dict.fromkeys(found))


def _lack(tree: Tree, path: str) -> str:
    if tree.kind(path) == "folder":
        return "holds no Python file"
    if os.path.lexists(tree.root / path):
        return "is not listed by git: it is ignored, empty or in a submodule"
    answer = lookup_path(tree, path)
    close = answer.alternatives if isinstance(answer, Absent) else ()
    return f"does not exist; closest: {', '.join(close)}" if close else "does not exist"


def _is_name(cwd: str, typed: str) -> bool:
    is_path = os.path.lexists(os.path.join(cwd, typed)) or typed.endswith(".py")
    return is_dotted_name(typed) and not is_path
