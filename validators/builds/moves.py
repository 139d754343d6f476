"""Paths that a change broke, whatever reads them: the file moved, or its name was rewritten."""

import posixpath
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Truth,
    join,
    lookup_path,
    relative_to,
    removed_paths,
    validator,
)
from factlint.api.ci import GITHUB_ACTIONS, GITHUB_WORKFLOWS, GITLAB_ROOT
from factlint.api.containers import DOCKERFILES
from factlint.api.history import before_change, is_spelled_elsewhere, path_removal, rewritten_from
from factlint.api.paths import MISSING_PATH
from factlint.api.shell import JUSTFILES, MAKEFILES, Snippet, resolve_path

_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "package.json", ".pre-commit-config.yaml")
_OTHERS = (GITLAB_ROOT, "*compose*.y*ml", "*.sh", "MANIFEST.in", ".coveragerc", "*ruff.toml")
_FILES = (
    *GITHUB_WORKFLOWS,
    *GITHUB_ACTIONS,
    *DOCKERFILES,
    *MAKEFILES,
    *JUSTFILES,
    *_SETTINGS,
    *_OTHERS,
)
_PATH = r"(?<![\w./:@$}*-])[\w./-]*\w\.[A-Za-z]\w*(?![\w/*-]|\.\w)"
_PROSE = r"(?m)(?:^|\s)#.*|(?<![\w-])(?:echo|printf|name:|description:|rm) .*"
# What stands before a path that is written to or tested for.
_NOT_READ = re.compile(
    r"(?i)(?:>|\s-[oefs]|\b(?:out|dest|target|touch|tee|exists)[\w-]*)[\s=:(\"']*$"
    r"|\b(?:cp|mv|ln|copy|add|install)\s+(?:-\S+\s+)*[^-\s]\S*\s"
)


@validator(MISSING_PATH, files=_FILES, stranded_by=[removed_paths], priority=-1)
def broken_paths(file: File, truth: Truth) -> Iterator[Finding]:
    earlier = before_change(truth, Truth.text, file.path)
    if not earlier:
        return
    for word in Snippet.of(file).sub(_PROSE, " ").find_all(_PATH):
        for folder in dict.fromkeys((file.folder, "")):
            path = resolve_path(folder, word.text)
            if path and not truth.kind(path):
                if truth.existed_before(path):
                    yield from _moved(truth, file, word, folder, path)
                else:
                    yield from _rewritten(truth, file, word, folder)


def _absence(truth: Truth, word: Snippet, folder: str) -> Absent | None:
    """From another folder, the same spelling can still be right."""
    answer = lookup_path(truth, join(folder, word.text))
    is_elsewhere = truth.paths(re.sub(r"^(\.\.?/)+", "", word.text))
    return answer if isinstance(answer, Absent) and not is_elsewhere else None


def _moved(truth: Truth, file: File, word: Snippet, folder: str, path: str) -> Iterator[Finding]:
    removal = path_removal(truth, path) if _absence(truth, word, folder) else None
    if removal and removal.successor:
        moved = relative_to(folder, removal.successor)
        # A file that knows both names may be giving the old one to a copy.
        if not _spells(file.text, moved):
            message = f"{word.text} was moved to {moved}"
            yield MISSING_PATH.at(word.span, word.text, message, [removal.evidence()], [moved])


def _rewritten(truth: Truth, file: File, word: Snippet, folder: str) -> Iterator[Finding]:
    """The line named a real file, and now differs only in naming one that nothing else knows."""
    span = word.span
    names = rewritten_from(truth, file, span)
    real = [name for name in names if truth.kind(join(folder, name)) == "file"]
    is_read = real and not _NOT_READ.search(file.lines[span.line - 1][: span.column - 1])
    absent = _absence(truth, word, folder) if is_read else None
    if absent and not is_spelled_elsewhere(truth, span, posixpath.basename(word.text)):
        message = f"{word.text} does not exist; this line named {real[0]}, which does"
        yield MISSING_PATH.at(span, word.text, message, absent.evidence, real[:1])


def _spells(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", text))
