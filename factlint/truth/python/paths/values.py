"""The repository paths that a Python expression stands for."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from factlint.truth.file import File
from factlint.truth.python.paths.evaluator import Frame, PathEvaluator, Texts
from factlint.truth.python.paths.path_text import CWD, HOLE, ROOT
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.syntax.source import PythonSource
from factlint.truth.tree import folders_above, join
from factlint.truth.truth import Truth

# Calls that lead to an expression, outermost first: the caller's file, the call, the function.
Calls = Sequence[tuple[PythonSource, ast.Call, Definition]]
# These take a package and the name of a file in it.
RESOURCE_READERS = re.compile(
    r"importlib[._]resources\.(read|open)_(text|binary)|pkgutil\.get_data"
    r"|pkg_resources\.resource_(string|stream)"
)
_ELSEWHERE = re.compile(rf"[/~${HOLE}]|[A-Za-z][\w+.-]*:|.*\\")


@dataclass(frozen=True)
class PathValue:
    # Normalised. From the repository's root if `is_anchored`, else from the working directory.
    # A `*` stands for each part that only the running program knows.
    path: str
    is_anchored: bool
    # The repository paths that it can mean: one if it is anchored, else one for each likely
    # working directory, the root first. None if a part is unknown.
    candidates: tuple[str, ...]
    # A parameter's or a variable's default, or one of several branches: it may never be used.
    is_default: bool
    # The string literal that spells its end, which may be in another file.
    literal: Definition | None


def path_values(
    truth: Truth, source: PythonSource, expression: ast.AST, calls: Calls = ()
) -> tuple[PathValue, ...]:
    """Each path that the expression may be. Those that start outside the repository are left out.

    With `calls`, the expression is in the last call's function, whose parameters are then known.
    """
    texts = PathEvaluator(truth).texts(_frame(source, calls), expression)
    return _located(calls[0][0] if calls else source, texts)


def resource_values(
    truth: Truth,
    source: PythonSource,
    package: ast.expr,
    names: Sequence[ast.expr],
    calls: Calls = (),
) -> tuple[PathValue, ...]:
    """The path of a file that is given as a package and names within it."""
    return _located(source, PathEvaluator(truth).resource(_frame(source, calls), package, names))


def files_named(
    truth: Truth, source: PythonSource, expression: ast.AST, calls: Calls = ()
) -> tuple[File, ...]:
    """The repository's files that the expression may name; several if it leaves a choice."""
    values = path_values(truth, source, expression, calls)
    paths = dict.fromkeys(path for value in values for path in value.candidates)
    return tuple(file for path in paths if (file := truth.file(path)))


def text_patterns(truth: Truth, source: PythonSource, expression: ast.AST) -> tuple[str, ...]:
    """Each text that the expression may be, wherever it leads, with `*` for what is unknown."""
    texts = PathEvaluator(truth).texts(Frame(source), expression)
    marks = f"(?:{ROOT}|{CWD}|{HOLE})+"
    return tuple(dict.fromkeys(re.sub(marks, "*", text.text) for text in texts))


def project_definitions(truth: Truth, source: PythonSource, node: ast.AST) -> Sequence[Definition]:
    """Where the repository defines a name, `module.name` or `self.name`. It reads no package."""
    return PathEvaluator(truth).definitions(Frame(source), node)


def _frame(source: PythonSource, calls: Calls) -> Frame:
    frame = Frame(calls[0][0] if calls else source)
    for _, call, function in calls:
        frame = frame.entering(function, call)
    return frame


def _located(source: PythonSource, texts: Texts) -> tuple[PathValue, ...]:
    values = []
    for text in texts:
        # `..` after an unknown part could lead anywhere.
        after_hole = text.text.removeprefix(ROOT).removeprefix(CWD).partition(HOLE)[2]
        if not text.text or ".." in after_hole:
            continue
        path = posixpath.normpath(text.text)
        is_anchored = f"{path}/".startswith(f"{ROOT}/")
        if is_anchored or f"{path}/".startswith(f"{CWD}/"):
            path = path[len(ROOT) + 1 :]
        if _ELSEWHERE.match(path) or not path.replace(HOLE, "").isprintable():
            continue
        folders = [""] if is_anchored else reversed(folders_above(source.path))
        paths = () if HOLE in path else dict.fromkeys(join(folder, path) for folder in folders)
        candidates = tuple(path for path in paths if not f"{path}/".startswith("../"))
        shown = path.replace(HOLE, "*")
        values.append(PathValue(shown, is_anchored, candidates, text.is_default, text.literal))
    return tuple(values)
