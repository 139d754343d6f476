"""Chooses the files that a change answers for: those it edited, and those it may have stranded."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from factlint.changes.change import Change
from factlint.changes.patterns import ignore_matcher
from factlint.changes.snapshot import Snapshot
from factlint.engine.runner import Runner
from factlint.errors import Unreadable
from factlint.plugins import Validator
from factlint.truth.edits import Edit, Stranding, Withdrawn
from factlint.truth.file import File
from factlint.truth.truth import Focus, Truth


@dataclass
class Selection:
    edited: dict[str, list[Validator]] = field(default_factory=dict)
    dependent: dict[str, list[Validator]] = field(default_factory=dict)
    # For each file that spells a withdrawn fact: the edited path, and the fact.
    causes: defaultdict[str, list[tuple[str, Withdrawn]]] = field(
        default_factory=lambda: defaultdict(list)
    )


def edited_paths(runner: Runner, change: Change, limits: Sequence[str]) -> list[str]:
    """The files to check in their own right."""
    excluded = ignore_matcher(runner.run.settings.exclude)
    return [
        path
        for path in sorted(_changed(change) | change.revisit | change.faulty)
        if _is_within(path, limits) and not excluded(path) and change.after.entry(path)
    ]


def select(
    runner: Runner, change: Change, validators: Sequence[Validator], limits: Sequence[str]
) -> Selection:
    """With limits, only files within them, and files that their edits may have stranded."""
    before, excluded = _before(change), ignore_matcher(runner.run.settings.exclude)
    # Those that wait for outside work come last, to give it time.
    validators = sorted(validators, key=lambda each: (bool(each.prepare), -each.priority))
    selection = Selection()
    for path in edited_paths(runner, change, limits):
        if readers := [each for each in validators if each.reads(path)]:
            selection.edited[path] = readers
    if before is None:
        return selection
    runner.prepare(change.after, selection.edited)
    interested: defaultdict[Stranding, list[Validator]] = defaultdict(list)
    for validator in validators:
        for stranding in validator.stranded_by:
            interested[stranding].append(validator)
    claims = (*change.standing, *(owed.claim for owed in change.owed))
    standing = frozenset(w for claim in claims for w in re.findall(r"\w+", claim.lower()) or [""])
    gone: set[str] = set()
    for path in sorted(_changed(change)):
        truth = runner.truth(change.after, path)
        edit = Edit(path, runner.truth(before, path).file(path), truth.file(path), truth)
        for stranding, readers in interested.items():
            with runner.guard(readers[0], path, quiet=True):
                for withdrawn in dict.fromkeys(stranding(edit)):
                    if any(reader.reads("any.py") for reader in readers):
                        gone.add(withdrawn.word.lower())
                    for user, woken in _users(truth, withdrawn, readers):
                        is_asked_for = _is_within(path, limits) or _is_within(user, limits)
                        if user != path and not excluded(user) and is_asked_for:
                            selection.causes[user].append((path, withdrawn))
                            _wake(selection, user, woken)
    for path in selection.edited.keys() - change.revisit if change.parents else ():
        if earlier := runner.truth(before, path).file(path):
            runner.run.focus[change.after, path] = Focus(earlier, frozenset(gone), standing)
    selection.dependent = dict(sorted(selection.dependent.items()))
    return selection


def _before(change: Change) -> Snapshot | None:
    return change.since or next(iter(change.parents), None)


def _changed(change: Change) -> set[str]:
    before = _before(change)
    return change.after.differences(before) if before else set(change.after.paths())


def _is_within(path: str, limits: Sequence[str]) -> bool:
    return not limits or any(f"{path}/".startswith(f"{limit}/") or not limit for limit in limits)


def _wake(selection: Selection, path: str, validators: list[Validator]) -> None:
    if path not in selection.edited:
        known = selection.dependent.setdefault(path, [])
        known += [validator for validator in validators if validator not in known]


def _users(
    truth: Truth, withdrawn: Withdrawn, validators: list[Validator]
) -> Iterable[tuple[str, list[Validator]]]:
    if withdrawn.word:
        paths: Iterable[str] = truth.mentioning(withdrawn.word)
    else:
        paths = {path for validator in validators for path in truth.paths(*validator.files)}
    for path in paths:
        readers = [validator for validator in validators if validator.reads(path)]
        if readers and (file := truth.file(path)) and _matches(file, withdrawn.usage):
            yield path, readers


def _matches(file: File, usage: str) -> bool:
    """A usage describes Python; in any other file the word alone has to do."""
    try:
        return not usage or not file.name.endswith(".py") or bool(re.search(usage, file.text))
    except Unreadable:
        return False
