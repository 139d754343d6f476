"""Answers, once for every validator, whether a change introduced a fault."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from factlint.changes.snapshot import Snapshot
from factlint.engine.runner import Found, Runner, Work
from factlint.errors import Unreadable
from factlint.model import Finding
from factlint.plugins import Validator
from factlint.truth.file import File
from factlint.truth.secrets import excerpt, masked
from factlint.truth.words import words_of

_Placed = tuple[Finding, File]
_Key = Callable[[Finding, File], Hashable]


def introduced(
    runner: Runner, found: Found, before: Snapshot, after: Snapshot, owed: Iterable[Finding]
) -> Found:
    """The findings that have no counterpart in the earlier tree.

    That tree is consulted only where it spells the claim, which a new invention seldom does.
    """
    if not found:
        return found
    moved = [path for path in after.differences(before) if before.entry(path)]
    work: defaultdict[str, list[Validator]] = defaultdict(list)
    for finding, validator in found.items():
        words = _spelling(finding, _file(runner, after, finding))
        for path in {finding.span.path, *filter(validator.reads, moved)}:
            file = runner.truth(before, path).file(path)
            if file and validator not in work.get(path, ()) and _spells(file, words):
                work[path].append(validator)
    # A fault that is still where it was cannot also have moved here.
    peers: Work = {path: work[path] for path in sorted(work)}
    current = {**runner.findings(after, peers, quiet=True), **found}
    old = runner.findings(before, peers, quiet=True)
    new = _unmatched(
        [(finding, _file(runner, after, finding)) for finding in sorted(current, key=_place)],
        _less_owed([(f, _file(runner, before, f)) for f in sorted(old, key=_place)], owed),
        after,
    )
    return {f: found[f] for f in new if f in found and not _undecided(runner, f, peers)}


def _less_owed(old: list[_Placed], owed: Iterable[Finding]) -> list[_Placed]:
    """An old fault that the change still answers for excuses nothing."""

    def as_reported(finding: Finding, file: File) -> Hashable:
        line = excerpt(file.lines[finding.span.line - 1], file.path).strip()
        return file.path, finding.rule, masked(finding.claim), line

    debts = [(f.span.path, f.rule, f.claim, f.excerpt.strip()) for f in owed]
    return _surplus(old, as_reported, debts) if debts else old


def _undecided(runner: Runner, finding: Finding, peers: Work) -> bool:
    """Without the earlier tree's answer, an old fault would pass for a new one."""
    return finding.span.path in peers and finding.span.path in runner.unfinished


def _unmatched(new: list[_Placed], old: list[_Placed], after: Snapshot) -> Iterable[Finding]:
    """Pair findings off, the surest likeness first, so that each old one excuses one new one."""
    keys: list[_Key] = [
        lambda finding, file: (file.path, _lines(finding, file, around=1)),
        lambda finding, file: (file.path, _lines(finding, file)),
        lambda finding, file: _lines(finding, file),
        lambda finding, file: (file.path, finding.message),
        lambda finding, file: finding.message,
        lambda finding, file: file.path,
    ]
    for key in keys:
        new, old = _without(new, old, key), _without(old, new, key)
    # What is left of a deleted file can be anywhere, under any wording.
    deleted = [(finding, file) for finding, file in old if not after.entry(file.path)]
    return [finding for finding, _ in _without(new, deleted, lambda finding, file: None)]


def _without(ours: list[_Placed], theirs: list[_Placed], key: _Key) -> list[_Placed]:
    def identity(finding: Finding, file: File) -> Hashable:
        return finding.rule, finding.claim, key(finding, file)

    return _surplus(ours, identity, (identity(*placed) for placed in theirs))


def _surplus(findings: list[_Placed], key: _Key, excuses: Iterable[Hashable]) -> list[_Placed]:
    """What is left once each excuse has taken away one finding with that key."""
    available = Counter(excuses)
    left = []
    for placed in findings:
        available[identity := key(*placed)] -= 1
        if available[identity] < 0:
            left.append(placed)
    return left


def _lines(finding: Finding, file: File, around: int = 0) -> str:
    line = finding.span.line
    return "".join("".join(file.lines[max(0, line - 1 - around) : line + around]).split())


def _spelling(finding: Finding, file: File) -> set[bytes]:
    """The words of the claim that are written where it stands."""
    return words_of(finding.claim) & words_of(file.text_of(finding.span))


def _spells(file: File, words: set[bytes]) -> bool:
    try:
        return all(word.decode(errors="ignore") in file.text for word in words)
    except Unreadable:
        return False


def _file(runner: Runner, snapshot: Snapshot, finding: Finding) -> File:
    file = runner.truth(snapshot, finding.span.path).file(finding.span.path)
    assert file
    return file


def _place(finding: Finding) -> tuple[object, ...]:
    return finding.span, finding.rule, finding.message
