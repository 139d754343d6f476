"""Normalises a shell command, and tells what kind of work it is."""

from __future__ import annotations

import functools
import os
import re
import shlex

from factlint.session.ledger import Category
from factlint.truth.shell.python import CHECKERS
from factlint.truth.shell.steps import Step, Steps
from factlint.truth.snippet import HOLE, ROOT
from factlint.working_set.activity import Action, Window
from factlint.working_set.printers import windows_after

# A command is of the first kind that any of its steps is.
_PRECEDENCE: tuple[Category, ...] = ("modify", "other", "test", "search", "inspect")
_PROGRAMS: dict[Category, str] = {
    "inspect": "cat head tail nl sed ls tree wc stat file du diff cmp jq cut sort uniq tr which "
    "realpath basename dirname test [ date sleep",
    "search": "rg grep egrep fgrep ag ack find fd",
    "test": f"pytest py.test unittest tox nox jest vitest ctest {' '.join(CHECKERS)}",
    "modify": "touch tee cp mv rm rmdir mkdir ln chmod patch apply_patch truncate black isort",
}
_BY_PROGRAM = {name: kind for kind, names in _PROGRAMS.items() for name in names.split()}
_GIT: dict[Category, str] = {
    "inspect": "status diff log show blame rev-parse describe shortlog cat-file",
    "search": "grep ls-files",
    "modify": "add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore "
    "revert rm stash switch",
}
_BY_GIT_COMMAND = {name: kind for kind, names in _GIT.items() for name in names.split()}
_TASK_RUNNERS = ("make", "just", "npm", "pnpm", "yarn", "cargo", "go")
_IDLE = ("cd", "pushd", "popd", "echo", "printf", "pwd", "true", ":")
_FILTERS = ("head", "tail", "sort", "uniq", "wc", "cut")
# The options with which a program that otherwise only looks will write, or run another.
_WRITING_OPTION = {
    "sed": r"-[a-zA-Z]*i.*|--in-place.*",
    "find": r"-delete|-exec\w*|-ok\w*|-f(?:print\w*|ls)",
    "fd": r"-[xX]|--exec.*",
    "sort": r"-o.*|--output.*",
    "git": r"--output.*",
    "ruff": r"format|--fix.*",
}
_SINK = re.compile(r"/dev/(?:null|stdout|stderr)|[12-]")
_ASSIGNMENT = re.compile(r"(?<!\S)[A-Z_]+=\S*")
_UNKNOWN_WORD = re.compile(f"{HOLE}|{ROOT}")


@functools.lru_cache(maxsize=8)
def steps_of(command: str, folder: str) -> Steps:
    """The hooks before and after a call share the work."""
    return Steps(command, folder)


def understand(command: str, folder: str, root: str) -> Action:
    steps = steps_of(command, folder)
    working = [step for step in steps.found if not (step.is_launcher or _is_idle(step))]
    kinds: set[Category] = {*map(_category, working), "inspect" if steps.is_whole else "other"}
    category = min(kinds, key=_PRECEDENCE.index)
    words = (text for step in steps.found for text in (step.program, step.folder, *step.texts))
    is_literal = steps.is_whole and not any(map(_UNKNOWN_WORD.search, words))
    text = _normalised(command, steps, root) if is_literal and working else command.strip()
    windows, is_pure = _windows(working)
    if category == "search":
        places = (os.path.join(s.folder, word) for s in working for word in (".", *s.texts))
        is_pure = all(_category(s) == "search" or s.program in _FILTERS for s in working)
        return Action(category, text, windows, is_literal, is_pure, tuple(places))
    return Action(category, text, windows, is_literal, is_pure)


def _is_idle(step: Step) -> bool:
    is_sink = step.program == "touch" and all(map(_SINK.fullmatch, step.texts))
    return is_sink or step.program in _IDLE


def _category(step: Step) -> Category:
    writing = _WRITING_OPTION.get(step.program)
    if writing and any(re.fullmatch(writing, text) for text in step.texts):
        return "modify"
    if step.program == "git" or step.program in _TASK_RUNNERS:
        operands = [word.text for word in step.arguments("-C -c").operands if word.text != "run"]
        task = "".join(operands[:1])
        if step.program == "git":
            return _BY_GIT_COMMAND.get(task, "other")
        return "test" if re.fullmatch(r"(?:tests?|check|lint)(?:[:-].*)?", task) else "other"
    return _BY_PROGRAM.get(step.program, "other")


def _windows(steps: list[Step]) -> tuple[tuple[Window, ...], bool]:
    """What the steps print of files, and whether that is all that they do."""
    windows: list[Window] = []
    is_pure = True
    for step in steps:
        after = windows_after(step, windows)
        is_pure &= after is not None
        windows = windows if after is None else after
    return tuple(windows), is_pure


def _normalised(command: str, steps: Steps, root: str) -> str:
    """Without its quoting, shell wrappers and discarded streams, and with its folder."""
    parts, folder = _ASSIGNMENT.findall(command), os.path.normpath(root)
    for step in steps.found:
        # `timeout 5 pytest` and `uv run --python 3.11 pytest` may end otherwise than `pytest`.
        is_shell = step.is_launcher and step.program.endswith("sh")
        if is_shell or (_is_idle(step) and step.program not in ("echo", "printf")):
            continue
        if step.folder != folder:
            folder = step.folder
            parts.append(shlex.join(["cd", folder.removeprefix(root + os.sep)]))
        words = [re.sub(r"^\./(?=\w)", "", text) for text in step.texts]
        parts.append(shlex.join([step.program, *words]))
    return "; ".join(parts)
