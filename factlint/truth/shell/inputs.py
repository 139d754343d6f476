"""Whether a path that is needed exists, or may have been made by then."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from dataclasses import dataclass, field

from factlint.nearest import similarity
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.path_rule import MISSING_PATH
from factlint.truth.paths import lookup_path, missing_names
from factlint.truth.shell.claims import Claim
from factlint.truth.shell.syntax import Place
from factlint.truth.snippet import HOLE, ROOT, Snippet, resolve_path
from factlint.truth.tree import join, relative_to
from factlint.truth.truth import Truth

_NAME = re.compile(rf"[\w.+*{HOLE}-]+")
_ALIKE = 0.7


@dataclass
class Made:
    """What the commands so far may have added to the checkout."""

    # Each part of each path that was written to, tested for or given to an unknown program.
    names: set[str] = field(default_factory=set)
    # Folders that received files whose names are not known.
    filled: set[str] = field(default_factory=set)
    # The repository's scripts and task files that were run.
    scripts: set[str] = field(default_factory=set)
    # A program ran whose outputs are not known.
    built: bool = False
    # Another revision was checked out.
    replaced: bool = False
    # A command such as `uv add` changed what the project declares.
    declarations: bool = False

    def note(self, text: str) -> None:
        for name in _NAME.findall(text):
            if re.search(r"\w", posixpath.splitext(re.sub(f"[*{HOLE}]", "*", name))[0]):
                self.names.update((name.replace(HOLE, "*"), posixpath.splitext(name)[0]))

    def covers(self, truth: Truth, absent: Absent) -> bool:
        missing = missing_names(absent)[0]
        if any(fnmatch.fnmatchcase(missing, name) for name in self.names):
            return True
        # That a file has just been removed outweighs what an unseen command could do.
        return not truth.existed_before(absent.name) and (
            self.replaced
            or any(f == absent.owner or absent.name.startswith(f"{f}/") for f in self.filled)
            or any(_may_write(truth, script, missing, absent.name) for script in self.scripts)
        )

    def excuses(self, truth: Truth, claim: Claim) -> bool:
        absent = claim.answer
        return (
            claim.rule is MISSING_PATH and isinstance(absent, Absent) and self.covers(truth, absent)
        )


def _may_write(truth: Truth, script: str, missing: str, path: str) -> bool:
    """A script that spells a path may make it."""
    text = truth.text(script)
    names = (re.escape(name) for name in (missing, posixpath.basename(path)))
    return all(re.search(rf"(?<![\w.-]){n}(?![\w.-])", text) for n in names)


def path_claim(truth: Truth, word: Snippet, place: Place, made: Made | None = None) -> Claim:
    """That a path exists, from one of the place's folders."""
    if word.text.startswith(ROOT):
        place, word = Place(("",)), word.meaning(word.text.removeprefix(ROOT).lstrip("/"))
    answers = {folder: _lookup(truth, folder, word) for folder in place.folders}
    absent = {folder: answer for folder, answer in answers.items() if isinstance(answer, Absent)}
    if (
        not absent
        or len(absent) < len(answers)
        or (made and any(made.covers(truth, answer) for answer in absent.values()))
        or not (place.certain or _is_meant_here(truth, word.text, absent))
    ):
        present = (answer for answer in answers.values() if isinstance(answer, Present))
        return Claim(MISSING_PATH, word.span, word.text, next(present, UNKNOWN))
    # The folder from which most of the path exists is the likeliest to be meant.
    folder, answer = max(absent.items(), key=lambda item: len(item[1].owner) - len(item[0]))
    message = f"{word.text} does not exist" + (f" in {folder}/" if folder else "")
    close = tuple(relative_to(folder, path) for path in answer.alternatives)
    return Claim(MISSING_PATH, word.span, word.text, answer, message, close)


def _lookup(truth: Truth, folder: str, word: Snippet) -> Answer[str]:
    path = resolve_path(folder, word.text) if word.is_literal else None
    answer = UNKNOWN if path is None else lookup_path(truth, path)
    return Present(path or "") if isinstance(answer, Present) else answer


def _is_meant_here(truth: Truth, written: str, absent: dict[str, Absent]) -> bool:
    """A script can be run from anywhere, even in another checkout.

    Its path is taken to be about this repository if it was there before the change, or if no
    other folder has it and it leads into a real folder or is much like a real file.
    """
    if any(truth.existed_before(answer.name) for answer in absent.values()):
        return True
    ending = re.sub(r"^(\.\./)+", "", join(written))
    if truth.paths(ending, f"{ending}/*"):
        return False
    return any(
        len(answer.owner) > len(folder) or any(is_alike(ending, a) for a in answer.alternatives)
        for folder, answer in absent.items()
    )


def is_alike(written: str, real: str) -> bool:
    ours, theirs = (posixpath.splitext(posixpath.basename(path)) for path in (written, real))
    return bool(ours[1]) and ours[1] == theirs[1] and similarity(ours[0], theirs[0]) > _ALIKE
