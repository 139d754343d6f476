"""One command, and what the code that knows its program can say about it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from factlint.model import Rule
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.shell.claims import Claim, name_claim
from factlint.truth.shell.inputs import Made, is_alike, path_claim
from factlint.truth.shell.syntax import Place, Scope
from factlint.truth.snippet import ROOT, Snippet, resolve_path
from factlint.truth.tasks.projects import project_folders
from factlint.truth.truth import Truth

# People write these; a build seldom does.
_HAND_WRITTEN = re.compile(r"\.(?:py|sh|bash|toml|cfg|ini|in|example|sample)$|Dockerfile")


@dataclass(frozen=True)
class Build:
    """An image build: the Dockerfiles and contexts that it may use. None listed means unknown."""

    dockerfiles: tuple[str, ...]
    contexts: tuple[str, ...]


class Session(Protocol):
    truth: Truth
    made: Made
    claims: list[Claim]
    builds: list[Build]

    def run_in(self, script: Snippet, scope: Scope) -> None: ...
    def execute(self, words: Sequence[Snippet], scope: Scope) -> None: ...


@dataclass
class Call:
    shell: Session
    scope: Scope
    program: str
    words: Sequence[Snippet]

    @property
    def truth(self) -> Truth:
        return self.shell.truth

    def need(self, word: Snippet) -> str | None:
        """Claim a file that only a person would have written. Returns its path if it exists."""
        claim = path_claim(self.truth, word, self.scope.place, self.shell.made)
        self.record(claim)
        return str(claim.answer.value) if isinstance(claim.answer, Present) else None

    def read(self, words: Iterable[Snippet]) -> None:
        """Claim inputs that, for all that is known, an earlier build could have made."""
        for word in words:
            if not self.shell.made.built or _HAND_WRITTEN.search(word.text) or self._is_slip(word):
                self.need(word)
            else:
                self.mention([word])

    def mention(self, words: Iterable[Snippet]) -> None:
        """Words that may be paths at all are claims if they were paths before the change."""
        for word in words:
            if self._is_known_path(word):
                self.need(word)

    def pass_on(self, words: Iterable[Snippet]) -> None:
        """Words for an unknown program: inputs if they are, or were, paths; otherwise outputs."""
        for word in words:
            if not self._is_known_path(word):
                self.may_write([word])
            # A bare word is likelier a subcommand or a package than a folder.
            elif re.search("[./]", word.text):
                self.need(word)

    def _is_known_path(self, word: Snippet) -> bool:
        paths = self.paths(word) if word.is_literal else []
        return any(self.truth.kind(path) or self.truth.existed_before(path) for path in paths)

    def _is_slip(self, word: Snippet) -> bool:
        """Whether it is much like a file in the same folder, and nothing else spells its name."""
        claim = path_claim(self.truth, word, self.scope.place, self.shell.made)
        if not isinstance(absent := claim.answer, Absent):
            return False
        folder, name = posixpath.split(absent.name)
        beside = (path for path in absent.alternatives if posixpath.dirname(path) == folder)
        if not any(is_alike(name, path) for path in beside):
            return False
        stem = posixpath.splitext(name)[0]
        return sum(self.truth.text(path).count(stem) for path in self.truth.mentioning(stem)) < 2

    def is_missing(self, word: Snippet) -> bool:
        claim = path_claim(self.truth, word, self.scope.place, self.shell.made)
        return isinstance(claim.answer, Absent)

    def run_script(self, word: Snippet) -> None:
        if path := self.need(word):
            self.shell.made.scripts.add(path)

    def may_write(self, words: Iterable[Snippet]) -> None:
        for word in words:
            self.shell.made.note(word.text)

    def fill(self, folder: Snippet | None = None) -> None:
        """Files with unknown names arrive in a folder; by default, the working one."""
        self.may_write([folder] if folder else [])
        self.shell.made.filled.update(self.paths(folder) if folder else self.scope.place.folders)

    def finish(self, words: Iterable[Snippet] = ()) -> None:
        """The program can write anything, and is likeliest to write what these words name."""
        self.may_write(word for word in words if not self._is_known_path(word))
        self.shell.made.built = True

    def paths(self, word: Snippet) -> list[str]:
        folders = ("",) if word.text.startswith(ROOT) else self.scope.place.folders
        paths = (resolve_path(folder, word.text) for folder in folders)
        return [path for path in paths if path is not None]

    def place_of(self, folder: Snippet) -> Place:
        """Where a change into the folder leads."""
        self.read([folder])
        place, paths = self.scope.place, self.paths(folder)
        found = tuple(path for path in paths if self.truth.kind(path) == "folder")
        if folder.text.startswith(ROOT):
            return Place(found)
        # A folder that is missing here is one that was made, or lies outside.
        return Place(found, place.certain)

    def inside(self, folders: Iterable[Snippet]) -> Call:
        """This call after options such as `-C` have moved it."""
        call = replace(self, scope=self.scope.copy())
        for folder in folders:
            call.scope.place = call.place_of(folder)
        return call

    def name(
        self, rule: Rule, name: Snippet, noun: str, lookup: Callable[[str], Answer[object] | None]
    ) -> None:
        """Claim a name. `lookup` answers for one working folder; None if the tool fails there."""
        if not name.is_literal:
            return
        place = self.scope.place
        answers = [answer for folder in place.folders if (answer := lookup(folder))]
        if answers and not place.certain and all(isinstance(a, Absent) for a in answers):
            answers += filter(None, map(lookup, project_folders(self.truth)))
        # The surest answer in the claim's favour stands.
        answers.sort(key=lambda answer: (isinstance(answer, Absent), answer == UNKNOWN))
        self.record(name_claim(rule, name, noun, answers[0] if answers else UNKNOWN))

    def record(self, claim: Claim) -> None:
        excused = self.scope.tolerant and isinstance(claim.answer, Absent)
        self.shell.claims.append(replace(claim, answer=UNKNOWN) if excused else claim)


Program = Callable[[Call], None]
