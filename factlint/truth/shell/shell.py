"""Reads scripts one after another, as the steps of one job would run."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from factlint.truth.shell import containers, installers, python, runners, utilities
from factlint.truth.shell.call import Build, Call, Program
from factlint.truth.shell.claims import Claim
from factlint.truth.shell.inputs import Made
from factlint.truth.shell.syntax import Place, Scope, Walker
from factlint.truth.snippet import HOLE, ROOT, Snippet
from factlint.truth.tree import name_of
from factlint.truth.truth import Truth

_PROGRAMS: dict[str, Program] = {
    name: program
    for module in (utilities, python, installers, runners, containers)
    for name, program in module.PROGRAMS.items()
}
# To a shell, `<name>` would be two redirections.
_PLACEHOLDER = r"(?<!<)<[A-Za-z][\w .:/|-]*(?<! )>"


class Shell:
    """Collects claims. What one script may have made is known to those that follow it."""

    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        self.made = Made()
        self.claims: list[Claim] = []
        self.builds: list[Build] = []
        # The parts of scripts that could not be parsed.
        self.unread: list[Snippet] = []

    def run(
        self, script: Snippet, place: Place, variables: Mapping[str, str] | None = None
    ) -> None:
        self.run_in(script, Scope(place, dict(variables or {})))

    def run_in(self, script: Snippet, scope: Scope) -> None:
        """For scripts that share one shell, and so its folder and variables."""
        for rest in Walker(script.sub(_PLACEHOLDER, HOLE), self.execute).walk(scope):
            self.unread.append(rest)
            self.made.note(rest.text)
            self.made.built = True
            scope.variables.update(dict.fromkeys(re.findall(r"(\w+)=", rest.text), HOLE))
            if re.search(r"\b(?:cd|pushd|popd)\b", rest.text):
                scope.place = Place()

    def at(self, scope: Scope) -> Call:
        """For claiming the paths that a tool's settings name, as a command would."""
        return Call(self, scope, "", ())

    def execute(self, words: Sequence[Snippet], scope: Scope) -> None:
        """One command whose words are already split."""
        if not words:
            return
        first, *rest = words
        call = Call(self, scope, program_name(first.text), rest)
        is_path = "/" in first.text.removeprefix(ROOT[0]) or first.text.startswith(ROOT)
        is_script = first.text.endswith((".sh", ".py", ".bash"))
        own = is_path and any(map(self.truth.file, call.paths(first)))
        if call.program in _PROGRAMS and not own:
            _PROGRAMS[call.program](call)
        elif first.text == HOLE and rest:
            self._run_through_variable(call)
        else:
            if own or (is_path and is_script):
                call.run_script(first)
                python.management_command(call, words)
            elif is_path and not re.search(r"env|node_modules", first.text):
                call.read([first])
            utilities.unknown(call)

    def _run_through_variable(self, call: Call) -> None:
        """`$PYTHON -m x`, `$PYTHON x.py` and `$RUN pytest` show what the variable stands for."""
        second = call.words[0].text
        if second == "-m" or second.endswith(".py"):
            _PROGRAMS["python"](call)
        elif program_name(second) in python.PROGRAMS:
            # The variable may hold `docker run`, which has a working folder of its own.
            inner = call.scope.copy()
            inner.place = Place(inner.place.folders, certain=False)
            self.execute(call.words, inner)
        else:
            utilities.unknown(call)


def program_name(word: str) -> str:
    name = name_of(word).removesuffix(".exe")
    return re.sub(rf"^(python|pypy|pip)[\d.{HOLE}]*t?$", r"\1", name)
