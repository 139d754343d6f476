"""The folders that commands may be run in."""

from __future__ import annotations

from factlint.truth.python.locations.roots import PROJECT_FILES
from factlint.truth.tasks.just import JUSTFILES
from factlint.truth.tasks.make import MAKEFILES
from factlint.truth.tree import Tree, fact, folder_of

_MARKS = (*PROJECT_FILES, *MAKEFILES, *JUSTFILES, "manage.py", "package.json", "*compose.y*ml")


@fact
def project_folders(tree: Tree) -> tuple[str, ...]:
    return tuple(sorted({folder_of(path) for path in tree.paths(*_MARKS)}))
