"""Whatever reads it, a path in a build file must follow its file when that moves."""

import posixpath
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Truth, lookup_path, removed_paths, validator
from factlint.api.ci import GITHUB_ACTIONS, GITHUB_WORKFLOWS, GITLAB_ROOT
from factlint.api.containers import DOCKERFILES
from factlint.api.history import path_removal
from factlint.api.shell import JUSTFILES, MAKEFILES, MISSING_PATH, Snippet, resolve_path

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "package.json", ".pre-commit-config.yaml")
_OTHERS = (GITLAB_ROOT, "*compose*.y*ml", "*.sh", "MANIFEST.in", ".coveragerc", "*ruff.toml")
_PATH = r"(?<![\w./:@$}*-])[\w./-]*\w\.[A-Za-z]\w*(?![\w/*-]|\.\w)"
_PROSE = r"(?m)(?:^|\s)#.*|\b(?:echo|printf|name:|description:|rm) .*"


@validator(
    MISSING_PATH,
    files=[
        *GITHUB_WORKFLOWS,
        *GITHUB_ACTIONS,
        *DOCKERFILES,
        *MAKEFILES,
        *JUSTFILES,
        *_SETTINGS,
        *_OTHERS,
    ],
    stranded_by=[removed_paths],
    priority=-1,
)
def moved_files(file: File, truth: Truth) -> Iterator[Finding]:
    for word in Snippet.of(file).sub(_PROSE, " ").find_all(_PATH):
        for folder in dict.fromkeys((file.folder, "")):
            path = resolve_path(folder, word.text)
            if path and truth.existed_before(path) and not truth.kind(path):
                yield from _stale(truth, file, word, folder, path)
                break


def _stale(truth: Truth, file: File, word: Snippet, folder: str, path: str) -> Iterator[Finding]:
    # From another folder, the same spelling can still be right.
    if truth.paths(re.sub(r"^(\.\.?/)+", "", word.text)):
        return
    removal = path_removal(truth, path) if isinstance(lookup_path(truth, path), Absent) else None
    if removal and removal.successor:
        moved = posixpath.relpath(f"/{removal.successor}", f"/{folder}")
        # A file that knows both names may be giving the old one to a copy.
        if not re.search(rf"(?<![\w.-]){re.escape(moved)}(?![\w.-])", file.text):
            message = f"{word.text} was moved to {moved}"
            yield MISSING_PATH.at(word.span, word.text, message, [removal.evidence()], [moved])
