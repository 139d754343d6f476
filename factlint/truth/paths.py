"""Whether a path is in the repository."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from factlint.model import Evidence
from factlint.nearest import nearest
from factlint.storage import text_on_disk
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.tree import Kind, Tree, fact, folders_above, is_installed, join, observed

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# No file system takes a longer one, so such text is something else.
_MAX_PATH = 1024


def lookup_path(tree: Tree, path: str) -> Answer[Kind]:
    """Letter case counts. A path outside the repository, or one that git ignores, is unknown.

    An absent path's alternatives are the likeliest real paths, best first.
    """
    path = join(path)
    kind = "opaque" if is_installed(path) or len(path) > _MAX_PATH else tree.kind(path)
    if kind == "opaque":
        return UNKNOWN
    if kind:
        return Present(kind)
    if is_ignored(tree, path) or _is_only_on_disk(tree, path):
        return UNKNOWN
    folder = next(above for above in folders_above(path) if tree.kind(above) == "folder")
    missing, _, rest = path[len(folder) :].lstrip("/").partition("/")
    siblings = [join(folder, name, rest) for name in nearest(missing, tree.children(folder))]
    same_name = nearest(path, paths_ending(tree, posixpath.basename(path)), threshold=0)
    alternatives = dict.fromkeys([*same_name, *filter(tree.kind, siblings)])
    if not alternatives and _may_be_left_out(tree, path):
        return UNKNOWN
    evidence = Evidence(folder or ".", None, f"has no {missing}")
    return Absent(path, folder, (evidence,), tuple(alternatives)[:3])


def absences(tree: Tree, paths: Iterable[str]) -> list[Absent]:
    """For a claim that may mean any of these paths: nothing, unless every one is absent."""
    answers = [lookup_path(tree, path) for path in paths]
    absent = [answer for answer in answers if isinstance(answer, Absent)]
    return absent if len(absent) == len(answers) else []


def missing_names(absent: Absent) -> list[str]:
    """The names of an absent path that lie below its last real folder."""
    return absent.name[len(absent.owner) :].strip("/").split("/")


def nearest_file(tree: Tree, folder: str, *names: str) -> str | None:
    """The first file of one of these names in a folder or, failing that, in a folder above."""
    paths = (join(place, name) for place in (folder, *folders_above(folder)) for name in names)
    return next(filter(tree.file, paths), None)


def is_ignored(tree: Tree, path: str) -> bool:
    """Whether git ignores the path, as a file or as a folder."""
    if path.partition("/")[0] == ".git":
        return True
    for folder in folders_above(path):
        spec, relative = _ignore_rules(tree, folder), path[len(folder) :].lstrip("/")
        if not spec:
            continue
        for spelling in (relative, f"{relative}/"):
            if (verdict := spec.check_file(spelling).include) is not None:
                return verdict
    return False


@fact
def paths_ending(tree: Tree, tail: str) -> tuple[str, ...]:
    """The files whose paths end with these whole names."""
    named = _paths_by_name(tree).get(posixpath.basename(tail), ())
    return tuple(path for path in named if f"/{path}".endswith(f"/{tail}"))


@fact
def _paths_by_name(tree: Tree) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for path in tree.paths("*"):
        by_name.setdefault(path.rpartition("/")[2], []).append(path)
    return by_name


@observed
def _may_be_left_out(tree: Tree, path: str) -> bool:
    """A source distribution omits much of its repository, such as tests and pictures."""
    listing = tree.snapshot.listing
    was_here = path in listing.entries or path in listing.folders
    return not was_here and tree.snapshot.entry("PKG-INFO") is not None


@observed
def _is_only_on_disk(tree: Tree, path: str) -> bool:
    """Git sees neither empty folders nor what an environment inside the repository holds."""
    if path not in tree.snapshot.listing.folders and os.path.isdir(tree.root / path):
        return True
    return any(os.path.exists(tree.root / above / "pyvenv.cfg") for above in folders_above(path))


@fact
def _ignore_rules(tree: Tree, folder: str) -> GitIgnoreSpec | None:
    file = tree.file(join(folder, ".gitignore"))
    lines = [*(() if folder else _local_excludes(tree)), *(file.lines if file else ())]
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    def valid(line: str) -> bool:
        with contextlib.suppress(ValueError, re.error):
            return GitIgnoreSpec.from_lines([line]) is not None
        return False

    return GitIgnoreSpec.from_lines(filter(valid, lines))


@observed
def _local_excludes(tree: Tree) -> tuple[str, ...]:
    texts = map(text_on_disk, tree.repository.local_excludes)
    return tuple(line for text in texts for line in text.splitlines())
