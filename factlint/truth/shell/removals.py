"""The edits that can make a command in another file false."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.changes.patterns import matcher
from factlint.truth.containers.compose import COMPOSE_FILES
from factlint.truth.edits import Edit, Stranding, Withdrawn, removed_lines, removed_paths
from factlint.truth.python.locations.roots import PROJECT_FILES
from factlint.truth.python.members.removals import stays_in_functions
from factlint.truth.tasks.just import JUSTFILES
from factlint.truth.tasks.make import MAKEFILES
from factlint.truth.tasks.nox import NOXFILE
from factlint.truth.tasks.tox import TOX_FILES
from factlint.truth.tree import name_of

_TASK_FILES = {
    "make": MAKEFILES,
    "just": JUSTFILES,
    "npm": ("package.json",),
}
# Their commands always spell the runner, and few files do.
_SUITE_FILES = {"nox": (NOXFILE,), "tox": TOX_FILES}
_DEFINITION = re.compile(r"(?m)^[ \t]*(?:async def|def|class) (\w+)|^(\w+) *(?::.*)?=")


def _removed_tasks(edit: Edit) -> Iterator[Withdrawn]:
    """Any line can add to a runner's targets, through an include or a variable."""
    for runner, patterns in _TASK_FILES.items():
        if edit.before and matcher(patterns)(edit.path):
            yield from removed_lines(*patterns)(edit)
            yield Withdrawn(runner)
    for runner, patterns in _SUITE_FILES.items():
        if edit.before and matcher(patterns)(edit.path) and runner in edit.path + edit.before.text:
            yield Withdrawn(runner, usage=rf"\b{runner} .*-(e|\w*s)")


def removed_modules(edit: Edit) -> Iterator[Withdrawn]:
    """Modules, which commands name with dots, and the tests and objects named after a colon."""
    if not edit.before or not edit.path.endswith(".py"):
        return
    folder, stem = name_of(edit.before.folder), edit.before.name.removesuffix(".py")
    module = folder if stem in ("__init__", "__main__") else stem
    if edit.after is None:
        yield from [Withdrawn(module)] if module else []
    elif not stays_in_functions(edit):
        gone = {*_DEFINITION.findall(edit.before.text)} - {*_DEFINITION.findall(edit.after.text)}
        yield from (Withdrawn(f"{module} {''.join(name)}") for name in sorted(gone))


COMMAND_FACTS: tuple[Stranding, ...] = (
    removed_paths,
    removed_modules,
    _removed_tasks,
    removed_lines(*PROJECT_FILES, *COMPOSE_FILES),
)
