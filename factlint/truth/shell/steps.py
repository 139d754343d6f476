"""A command line as the programs that it runs. Nothing is looked up, so this is quick."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from factlint.truth.file import File
from factlint.truth.shell.arguments import Arguments, parse
from factlint.truth.shell.installers import UV_VALUED
from factlint.truth.shell.shell import program_name
from factlint.truth.shell.syntax import Place, Scope, Walker
from factlint.truth.shell.utilities import SHELLS, WRAPPERS, wrapped
from factlint.truth.snippet import HOLE, Snippet

_MANAGERS = ("uv", "poetry", "pdm", "pipenv", "hatch", "conda", "pipx")
_LAUNCHERS = {**WRAPPERS, "uvx": UV_VALUED, "npx": "-p", "xargs": "-n -I -P -L -d -a"}
_MOVES = "-C -D --chdir --directory"
_NOWHERE = File("", bytes).span(0, 0)


@dataclass(frozen=True)
class Step:
    """One program's run. A redirection comes as `cat` or `touch`."""

    program: str
    words: tuple[Snippet, ...]
    # Absolute, or `HOLE` if it is not known.
    folder: str
    # All that it does is to start the steps that follow, as `sudo` and `bash -c` do.
    is_launcher: bool = False

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    def arguments(self, valued: str = "", flags: str = "") -> Arguments:
        return parse(self.words, valued, flags)


class Steps:
    def __init__(self, command: str, folder: str) -> None:
        self.found: list[Step] = []
        # False if some of the text could not be parsed.
        self.is_whole = True
        script = Snippet(command, lambda start, end: _NOWHERE)
        try:
            self._walk(script, Scope(_place(folder)))
        except RecursionError:
            self.is_whole = False

    def _walk(self, script: Snippet, scope: Scope) -> None:
        if list(Walker(script, self._run).walk(scope)):
            self.is_whole = False

    def _run(self, words: Sequence[Snippet], scope: Scope) -> None:
        program, rest = program_name(words[0].text), tuple(words[1:])
        folder = scope.place.folders[0] if len(scope.place.folders) == 1 else HOLE
        script, launched = _script(program, rest), _launched(program, rest)
        self.found.append(Step(program, rest, folder, bool(script or launched.operands)))
        if program in ("cd", "pushd", "popd"):
            target = "".join(word.text for word in parse(rest).operands[:1])
            is_named = target and target[0] not in "~-"
            scope.place = _place(os.path.join(folder, target) if is_named else HOLE)
        elif script:
            self._walk(script, scope.copy())
        elif launched.operands:
            moves = (word.text for word in launched.values(_MOVES))
            self._run(launched.operands, Scope(_place(os.path.join(folder, *moves))))


def _place(folder: str) -> Place:
    # An uncertain place leaves `$PWD` a hole, which otherwise stands for a repository's path.
    return Place() if HOLE in folder else Place((os.path.normpath(folder),), certain=False)


def _script(program: str, words: Sequence[Snippet]) -> Snippet | None:
    """The text that a shell is given to run."""
    if program == "eval" and words:
        return Snippet.joined(words, " ")
    if program not in SHELLS:
        return None
    parsed = parse(words, "-o -O", ordered=True)
    return parsed.operands[0] if parsed.operands and parsed.has("-c") else None


def _launched(program: str, words: Sequence[Snippet]) -> Arguments:
    """A launcher's own options and, as the operands, the command that it starts."""
    if program in _LAUNCHERS:
        return wrapped(program, words, _LAUNCHERS[program])
    parsed = Arguments()
    if program in _MANAGERS:
        before = parse(words, UV_VALUED, ordered=True)
        if before.operands and before.operands[0].text == "run":
            parsed = parse(before.operands[1:], f"{UV_VALUED} -n --name", ordered=True)
            parsed.options += before.options
    elif program in ("python", "py", "pypy"):
        own = parse(words, "-W -X -c", ordered=True)
        parsed = own if own.has("-m") else parsed
    return parsed
