"""Records each action, and answers one that repeats work whose result the agent still holds."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection

from factlint.formats.agent import clipped
from factlint.formats.wording import as_lines, counted
from factlint.roots import path_in_tree
from factlint.session.ledger import Ledger, Ran, Read, ReadState
from factlint.truth.secrets import excerpt
from factlint.truth.tree import Tree
from factlint.working_set import reads
from factlint.working_set.activity import Action, Activity

_MAX_COMMANDS = 200
_MAX_WINDOWS = 30


def denial(ledger: Ledger, tree: Tree, action: Action) -> str:
    """Before a call, with `reuse` on. The same result is never pointed to twice."""
    earlier = None
    if action.category == "search" and action.is_pure and _stays_in(tree, action):
        earlier = _same_run(ledger, action, ledger.compacted_at)
    elif action.category == "inspect":
        wanted = [reads.as_read(tree, w, ledger.step) for w in action.windows[:_MAX_WINDOWS]]
        earlier = _same_lines(ledger, action, wanted, "current")
    key = _digest(action.text)
    if earlier is None or ledger.denied.get(key) == earlier:
        return ""
    ledger.denied[key] = earlier
    ledger.tally.denied += 1
    pointer = _pointer(ledger, earlier)
    again = "Use that result. If you no longer have it, ask again and this will run."
    return as_lines([f"factlint: not run: already read, unchanged since {pointer}.", again])


def note(ledger: Ledger, tree: Tree, activity: Activity, unsteady: Collection[str]) -> str:
    """After a call, whose step is the next. Returns a nudge, if one is due.

    `unsteady` holds the files that changed while it ran.
    """
    action, step = activity.action, ledger.step + 1
    assert action
    windows = () if activity.failed else action.windows[:_MAX_WINDOWS]
    found = (reads.as_read(tree, window, step, activity.output) for window in windows)
    seen = [read if read and read.path not in unsteady else None for read in found]
    # A search prints its matches in any order, and a test its timings.
    lines = () if action.category == "test" else sorted((activity.output or "").split("\n"))
    key, output = _digest(action.text), _digest("\n".join(lines))
    nudge = "" if activity.failed else _nudge(ledger, action, seen, output)
    for read in filter(None, seen):
        reads.record(ledger, read)
    ran = Ran(step, action.category, excerpt(action.text, "command"), key, output)
    ran.key = "" if activity.failed else key
    ledger.commands = [*ledger.commands[1 - _MAX_COMMANDS :], ran]
    # A command may change what the tree does not show: packages, a database, ignored files.
    ledger.changed_at = step if action.may_write or unsteady else ledger.changed_at
    return "" if key in ledger.denied else nudge


def _nudge(ledger: Ledger, action: Action, seen: list[Read | None], output: str) -> str:
    ran = _same_run(ledger, action, ledger.compacted_at, output)
    if action.category == "test":
        text = "factlint: this ran {}, and no file in the repository has changed since."
        return as_lines([text.format(_ago(ledger, ran))]) if ran else ""
    is_read = any(os.path.isfile(window.path) for window in action.windows)
    if action.may_write or not (is_read or action.category == "search"):
        return ""
    ledger.tally.fetches += 1
    if earlier := _same_lines(ledger, action, seen, "current") or ran:
        ledger.tally.repeats += 1
        return as_lines([f"factlint: already read, unchanged since {_pointer(ledger, earlier)}."])
    if _same_lines(ledger, action, seen, "void") or _same_run(ledger, action, 0, output):
        ledger.tally.after_compaction += 1
    return ""


def _same_lines(
    ledger: Ledger, action: Action, wanted: list[Read | None], state: ReadState
) -> int | None:
    """The step by which the agent had all that the action prints."""
    if not (action.is_pure and action.is_literal) or len(wanted) < len(action.windows):
        return None
    held = [reads.covering(ledger, read, state) if read else [] for read in wanted]
    return max(read.step for group in held for read in group) if held and all(held) else None


def _same_run(ledger: Ledger, action: Action, since: int, output: str | None = None) -> int | None:
    """The step at which the same command first ran on the tree as it is now."""
    key, start = _digest(action.text), max(since, ledger.changed_at)
    same = (r for r in ledger.commands if r.key == key and output in (None, r.output))
    return next((r.step for r in same if r.step > start), None) if action.is_literal else None


def _stays_in(tree: Tree, action: Action) -> bool:
    """A change to an ignored file, or to one elsewhere, would go unnoticed."""
    root = str(tree.root)

    def is_watched(place: str) -> bool:
        path = path_in_tree(root, place)
        return tree.kind(path) in ("file", "folder") if path else os.path.realpath(place) == root

    is_expanded = any(os.sep + "~" in place or "*/" in place for place in action.places)
    return not is_expanded and all(map(is_watched, filter(os.path.lexists, action.places)))


def _pointer(ledger: Ledger, step: int) -> str:
    command = next((ran.text for ran in ledger.commands if ran.step == step), "")
    return f"`{clipped(command)}`, {_ago(ledger, step)}" if command else _ago(ledger, step)


def _ago(ledger: Ledger, step: int) -> str:
    return f"{counted(ledger.step + 1 - step, 'call')} ago"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
