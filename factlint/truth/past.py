"""What the repository once had. Ask only about what is missing now: the first answer is slow."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from factlint.changes.history import definition_pattern
from factlint.changes.snapshot import Snapshot, blob_id
from factlint.errors import Unreadable
from factlint.model import Evidence, Span
from factlint.truth.file import File
from factlint.truth.tree import Tree, fact, name_of, observed
from factlint.truth.truth import Truth

T = TypeVar("T")


@dataclass(frozen=True)
class Removal:
    # What was removed or, for a definition, the file that held it.
    path: str
    # Empty if the removal is not committed yet.
    commit: str
    # Where it was moved to, if that still exists.
    successor: str = ""

    def evidence(self, name: str = "") -> Evidence:
        cause = f"commit {self.commit[:9]}" if self.commit else "this change"
        deed = f"moved it to {self.successor}" if self.successor else f"removed {name or 'it'}"
        return Evidence(self.path, None, f"{cause} {deed}")


@observed
def path_removal(tree: Tree, path: str) -> Removal | None:
    """How a file or folder that is missing went, if the repository ever had it."""
    snapshot, history = tree.snapshot, tree.repository.history
    for old, commit in _deletions(tree):
        if old == path or old.startswith(f"{path}/"):
            moved = history.renames(commit).get(old, "") if commit else _moved(snapshot, old)
            inside = old[len(path) :]
            is_whole = snapshot.entry(moved) and moved.endswith(inside)
            return Removal(path, commit, moved.removesuffix(inside) if is_whole else "")
    return None


def first_removal(tree: Tree, paths: Iterable[str]) -> Removal | None:
    """How the first of these paths that the repository ever had went."""
    return next(filter(None, (path_removal(tree, path) for path in paths)), None)


@observed
def removed_paths_ending(tree: Tree, tail: str) -> tuple[str, ...]:
    """The files and folders, once in the repository, whose paths end with these whole names."""
    found = (f"/{old}/".partition(f"/{tail}/") for old, _ in _deletions(tree) if tail in old)
    return tuple(dict.fromkeys(f"{head}/{tail}"[1:] for head, matched, _ in found if matched))


@observed
def definition_removals(tree: Tree, names: frozenset[str]) -> dict[str, Removal]:
    """How each of these Python functions, classes or constants went, if it ever was."""
    if not names:
        return {}
    snapshot = tree.snapshot
    removals: dict[str, Removal] = {}
    committed = Snapshot(snapshot.listing)
    definition = re.compile(f"(?m)^(?:{definition_pattern(*names)})")
    for path in snapshot.overlay:
        if path.endswith(".py") and committed.entry(path):
            then, now = (_defined(side, path, definition) for side in (committed, snapshot))
            removals |= dict.fromkeys(then - now, Removal(path, ""))
    if (tip := snapshot.listing.commit) and (rest := names.difference(removals)):
        older = tree.repository.history.removed_definitions(tip, rest)
        removals |= {name: Removal(path, commit) for name, (commit, path) in older.items()}
    return removals


@observed
def stood_around(tree: Tree, removal: Removal, path: str, line: str) -> tuple[bool, bool]:
    """Whether a file held a line just before a removal, and just after it."""
    history, tip = tree.repository.history, tree.snapshot.listing.commit
    before = history.parent(removal.commit) if removal.commit else tip
    after = not removal.commit or _holds(tree, removal.commit, path, line)
    return _holds(tree, before, path, line), after


@observed
def while_it_stood(
    truth: Truth, path: str, line: str, ask: Callable[..., T], *arguments: Hashable
) -> tuple[T, ...]:
    """A fact's answers when this line of a file was written, and before the change."""
    tip, repository = truth.snapshot.listing.commit, truth.repository
    earlier = [then for then in map(truth.of, truth.run.parents) if _has(then, path, line)]
    if tip and _holds(truth, tip, path, line):
        commit = repository.history.first_wrote(tip, path, line.strip())
        earlier += [truth.of(repository.commit(commit))] if commit else []
    return tuple(ask(then, *arguments) for then in earlier)


@observed
def before_change(truth: Truth, ask: Callable[..., T], *arguments: Hashable) -> tuple[T, ...]:
    """A fact's answer on each earlier side of the change. With `--all` there is none."""
    earlier = map(truth.of, truth.run.parents)
    return tuple(ask(then, *arguments) for then in earlier)


@observed
def predates_change(truth: Truth, path: str, line: str) -> bool:
    """Whether this is the changed tree, and each earlier side has the file's line too."""
    parents = truth.run.parents
    is_changed = bool(parents) and truth.snapshot not in parents
    return is_changed and all(_has(truth.of(parent), path, line) for parent in parents)


def rewritten_from(truth: Truth, file: File, span: Span) -> list[str]:
    """What stood in a span's place, in lines that the change left the same in all else."""
    line = file.lines[span.line - 1]
    head, tail = line[: span.column - 1], line[span.end_column - 1 :]
    replaced = _replaced_lines(truth, file) if span.line == span.end_line else ()
    alike = (old for old in replaced if old.startswith(head) and old.endswith(tail))
    return list(filter(None, (old[len(head) : len(old) - len(tail)] for old in alike)))


@fact
def _replaced_lines(truth: Truth, file: File) -> list[str]:
    kept = Counter(file.lines)
    earlier = before_change(truth, Truth.text, file.path)
    return sorted({line for text in earlier for line in Counter(text.split("\n")) - kept})


def is_spelled_elsewhere(tree: Tree, span: Span, name: str) -> bool:
    """Whether any line of the repository but the span's has the whole name."""
    whole = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)")
    return any(
        whole.search(line) and (path, number) != (span.path, span.line)
        for path in tree.mentioning(name)
        for number, line in enumerate(tree.text(path).split("\n"), 1)
    )


def _deletions(tree: Tree) -> Iterable[tuple[str, str]]:
    """Each deleted file and its commit, newest first."""
    snapshot = tree.snapshot
    yield from ((path, "") for path, entry in snapshot.overlay.items() if entry is None)
    if tip := snapshot.listing.commit:
        yield from tree.repository.history.deleted_paths(tip).items()


def _moved(snapshot: Snapshot, old: str) -> str:
    """The new file with a deleted one's name or content."""
    entries = snapshot.listing.entries
    added = {path: new for path, new in snapshot.overlay.items() if new and path not in entries}
    name = f"/{name_of(old)}"
    # All empty files are alike.
    is_empty = entries[old].version == blob_id(b"", snapshot.listing.git.hash_name)
    likeness = {
        p: (new == entries[old] and not is_empty) + f"/{p}".endswith(name)
        for p, new in added.items()
    }
    return max(filter(likeness.get, likeness), key=likeness.__getitem__, default="")


def _defined(snapshot: Snapshot, path: str, definition: re.Pattern[str]) -> set[str]:
    with contextlib.suppress(Unreadable):
        text = snapshot.read(path).decode(errors="replace")
        return {found[1] or found[2] for found in definition.finditer(text)}
    return set()


def _holds(tree: Tree, commit: str | None, path: str, line: str) -> bool:
    return commit is not None and _is_in(line, tree.repository.history.text(commit, path))


def _has(tree: Tree, path: str, line: str) -> bool:
    return _is_in(line, tree.text(path))


def _is_in(line: str, text: str) -> bool:
    return " ".join(line.split()) in " ".join(text.split())
