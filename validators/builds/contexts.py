"""The folders that a Dockerfile is built in, and what its builds make beforehand."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Sequence

from factlint.api import Edit, File, Truth, Unreadable, Withdrawn, fact, folders_above, join
from factlint.api.ci import GITHUB_ACTIONS, GITHUB_WORKFLOWS, GITLAB_FILES
from factlint.api.containers import COMPOSE_FILES
from factlint.api.shell import JUSTFILES, MAKEFILES, Made, Shell

from .compose import compose_shells
from .github_steps import github_shells
from .gitlab import gitlab_shells
from .recipes import justfile_shells, makefile_shells
from .scripts import SCRIPTS, script_shells

_READERS = {
    COMPOSE_FILES: compose_shells,
    (*GITHUB_WORKFLOWS, *GITHUB_ACTIONS): github_shells,
    GITLAB_FILES: gitlab_shells,
    MAKEFILES: makefile_shells,
    JUSTFILES: justfile_shells,
    SCRIPTS: script_shells,
}
_BUILDS = re.compile(r"(?:docker|podman|buildx) build\b|build-push-action|(?m:^ +build:)")


def changed_builds(edit: Edit) -> Iterator[Withdrawn]:
    """Wakes every Dockerfile, since a build need not spell the name of the one that it uses."""
    if edit.path.endswith(".dockerignore") or _builds_an_image(edit):
        yield Withdrawn("")


def _builds_an_image(edit: Edit) -> bool:
    is_read = any(edit.path in edit.tree.paths(*patterns) for patterns in _READERS)
    return bool(is_read and edit.after and _BUILDS.search(edit.after.text))


def _shells_mentioning(truth: Truth, text: str, pattern: re.Pattern[str]) -> list[Shell]:
    shells = []
    for patterns, read in _READERS.items():
        for path in sorted(truth.mentioning(text).intersection(truth.paths(*patterns))):
            with contextlib.suppress(Unreadable):
                if (file := truth.file(path)) and pattern.search(file.text):
                    shells += read(file, truth)
    return shells


@fact
def _known_contexts(truth: Truth, path: str) -> tuple[str, ...]:
    """Empty if no build of the Dockerfile is found, or one has a context that is not known."""
    shells = _shells_mentioning(truth, "build", _BUILDS)
    builds = [build for shell in shells for build in shell.builds if path in build.dockerfiles]
    if not all(build.contexts for build in builds):
        return ()
    return tuple(dict.fromkeys(context for build in builds for context in build.contexts))


def contexts_of(truth: Truth, file: File, sources: Sequence[str]) -> tuple[tuple[str, ...], bool]:
    """The possible contexts, and whether there are grounds to hold the Dockerfile to them.

    With no build to go by, they are the folders that hold the most of what it copies.
    """
    if known := _known_contexts(truth, file.path):
        return known, True
    folders = folders_above(file.path)
    if file.folder:
        for source in sources:
            for path in truth.paths(source, f"{source}/*"):
                folders.append(f"/{path}/".partition(f"/{source}/")[0].lstrip("/"))
    best = fullest(truth, folders, sources)
    return best, not file.folder or any(truth.kind(join(best[0], source)) for source in sources)


def fullest(truth: Truth, folders: Iterable[str], sources: Sequence[str]) -> tuple[str, ...]:
    """The folders that hold the most of what a Dockerfile copies."""
    held = {f: sum(truth.kind(join(f, s)) is not None for s in sources) for f in folders}
    most = max(held.values(), default=0)
    return tuple(folder for folder, count in held.items() if count == most)


def made_for_builds(truth: Truth, name: str) -> Made:
    """What the scripts and jobs that spell a name, or that build an image, may make."""
    spelling = _shells_mentioning(truth, name, re.compile(re.escape(name)))
    building = [shell for shell in _shells_mentioning(truth, "build", _BUILDS) if shell.builds]
    return Made(
        names={name for shell in spelling for name in shell.made.names},
        filled={folder for shell in building for folder in shell.made.filled},
        scripts={script for shell in building for script in shell.made.scripts},
    )
