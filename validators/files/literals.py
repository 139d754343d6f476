"""Strings that named one of the repository's files before the change, whatever reads them."""

import ast
import posixpath
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    Evidence,
    File,
    Finding,
    Truth,
    fact,
    is_test,
    join,
    lookup_path,
    paths_ending,
    removed_paths,
    validator,
)
from factlint.api.history import before_change, path_removal
from factlint.api.paths import MISSING_PATH, path_values
from factlint.api.python import PythonSource, is_handled, last_name, python_source, source_at

from .excuses import is_probed, is_written

_FILE_NAME = re.compile(r"(?:[\w.-]+/)*[\w-][\w.-]*\.[a-z]\w{0,7}")
# Any project has these, so code that spells one seldom means its own.
_COMMON = re.compile(
    r"(?i)(__\w+__|conftest|setup|main|app|readme|index|license|changelog|requirements|pyproject"
    r"|package|manifest|config|settings|test|file|data)\.\w+"
)
_JOINING = ("join", "joinpath", "Path", "with_name")


@validator(MISSING_PATH, files=["*.py"], stranded_by=[removed_paths], priority=-1)
def renamed_files(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    loose = [text for text in file.derive(_file_names) if not paths_ending(truth, join(text))]
    if not loose or not any(before_change(truth, _was_otherwise, file.path, tuple(loose))):
        return
    for earlier in before_change(truth, _references, file.path):
        for node in (node for text in loose for node in source.strings[text]):
            if finding := _finding(truth, source, node, earlier):
                yield finding


def _file_names(file: File) -> list[str]:
    texts = python_source(file).strings
    return [text for text in texts if "." in text[-9:] and _FILE_NAME.fullmatch(text[:300])]


def _was_otherwise(then: Truth, path: str, loose: tuple[str, ...]) -> bool:
    """Whether one of the strings named a file or was not yet written, told without parsing."""
    old = then.text(path)
    return any(
        paths_ending(then, join(text)) or not (f'"{text}"' in old or f"'{text}'" in old)
        for text in loose
    )


@fact
def _references(truth: Truth, path: str) -> dict[str, tuple[str, PythonSource]]:
    """Each string that can only mean one file of the repository, and that file."""
    if not (source := source_at(truth, path)):
        return {}
    found = {}
    for text in source.file.derive(_file_names):
        meant = paths_ending(truth, join(text))
        joins = (source.parents[node] for node in source.strings[text] if meant)
        values = (v for j in joins if _is_join(j) for v in path_values(truth, source, j))
        if exact := [value.path for value in values if value.is_anchored and value.path in meant]:
            found[text] = exact[0], source
        elif len(meant) == 1 and _is_distinctive(path, text, meant[0]):
            found[text] = meant[0], source
    return found


def _is_join(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) or (
        isinstance(node, ast.Call) and last_name(node) in _JOINING
    )


def _is_distinctive(user: str, text: str, meant: str) -> bool:
    if "/" in text:
        return True
    if _COMMON.fullmatch(text):
        return False
    if "/" not in meant:
        return "/" not in user and not is_test(user)
    # Tests write modules of their own, so a script counts only if it is kept near its user.
    return not text.endswith(".py") or meant.startswith(f"{posixpath.dirname(user)}/")


def _finding(
    truth: Truth,
    source: PythonSource,
    node: ast.Constant,
    earlier: dict[str, tuple[str, PythonSource]],
) -> Finding | None:
    text = str(node.value)
    was = text if text in earlier else _replaced(source, node, earlier)
    if not was or not _is_used_as_path(truth, source, node):
        return None
    old = earlier[was][0]
    path = join(old.removesuffix(join(was)), text)
    absent = lookup_path(truth, path)
    if not isinstance(absent, Absent) or is_written(truth, source, path, posixpath.basename(path)):
        return None
    is_asked_after = is_probed(truth, source, text, was_there=True)
    if is_asked_after or is_handled(source, node, FileNotFoundError):
        return None
    removal = path_removal(truth, old) if was == text else None
    evidence = removal.evidence() if removal else Evidence(old, None, "is what this line named")
    likeliest = removal.successor if removal else old
    close = filter(None, dict.fromkeys([likeliest, *absent.alternatives]))
    # A deleted file's bare name may be meant for some other file by now.
    is_proven = not removal or removal.successor or "/" in text
    message = f"{path} does not exist"
    return MISSING_PATH.at(
        source.span(node), text, message, [evidence], close, "error" if is_proven else "warning"
    )


def _replaced(
    source: PythonSource, node: ast.Constant, earlier: dict[str, tuple[str, PythonSource]]
) -> str | None:
    """The file's name that stood in this string's place, in code that is otherwise the same."""
    text = str(node.value)
    for was, (_, old) in earlier.items():
        is_fewer = len(source.strings.get(was, ())) < len(old.strings[was])
        is_alike = posixpath.splitext(was)[1] == posixpath.splitext(text)[1]
        if is_fewer and is_alike and text not in old.strings:
            here = _setting(source, node).replace(text, was)
            if any(_setting(old, then) == here for then in old.strings[was]):
                return was
    return None


def _setting(source: PythonSource, node: ast.AST) -> str:
    parent = source.parents[node]
    return ast.dump(source.parents[parent] if isinstance(parent, ast.keyword) else parent)


def _is_used_as_path(truth: Truth, source: PythonSource, node: ast.Constant) -> bool:
    """Not if it is only compared with, or is put under a folder that is not the repository's."""
    parent = source.parents[node]
    if isinstance(parent, ast.JoinedStr) or source.enclosing(node, ast.Compare, ast.Assert):
        return False
    if isinstance(parent, ast.Dict):
        return node not in parent.keys
    if isinstance(parent, ast.Call) and last_name(parent).startswith(("assert", "endswith")):
        return False
    if _is_join(parent):
        return any(value.candidates for value in path_values(truth, source, parent))
    return True
