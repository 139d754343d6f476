"""Renames real references on one side, and reports the share that blocks for each kind.

python benchmarks/seeded_references.py CLONE... [-n 40] [--seed 0] [--kind KIND]... [--misses]

Each reference is broken twice: where it is used, and where it is defined. A rename counts as
caught if an error stands on a line that spells the broken name. The clone is not written to.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import posixpath
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from references import Reference, Texts, holder, references

from factlint.changes.change import Change
from factlint.changes.snapshot import Entry, Snapshot, blob_id
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace
from factlint.errors import Unreadable

# A path in the prose of an instruction file blocks only if it once existed, so a warning counts.
KINDS = ("path", "prose path", "key", "variable", "target")
_ENDINGS = ("s", "_v2", "_new", "_base", "_main")


@dataclass(frozen=True)
class Trial:
    reference: Reference
    side: str
    line: int
    blocked: bool


def renamed(name: str, ending: str) -> str:
    folder, base = posixpath.split(name)
    stem, suffix = posixpath.splitext(base)
    return posixpath.join(folder, stem + (ending.upper() if stem.isupper() else ending) + suffix)


def break_use(head: Snapshot, texts: Texts, reference: Reference, ending: str) -> Snapshot:
    text, start = texts[reference.user], reference.offset
    broken = text[:start] + renamed(reference.name, ending) + text[start + len(reference.name) :]
    return head.updated({reference.user: _entry(head, broken)})


def break_definition(head: Snapshot, texts: Texts, reference: Reference, ending: str) -> Snapshot:
    path = reference.definer
    if not reference.definition:
        return head.updated({path: None, renamed(path, ending): head.entry(path)})
    broken = re.sub(reference.definition, renamed(reference.name, ending), texts[path])
    return head.updated({path: _entry(head, broken)})


def _entry(head: Snapshot, text: str) -> Entry:
    data = text.encode()
    return Entry("file", blob_id(data, head.listing.git.hash_name), data)


def _texts(head: Snapshot) -> Texts:
    texts = {path: "" for path, entry in head.listing.entries.items() if entry.kind == "file"}
    for path in texts:
        with contextlib.suppress(Unreadable, UnicodeError):
            texts[path] = head.read(path).decode()
    return texts


def _sample(found: list[Reference], count: int, chance: random.Random) -> list[Reference]:
    """One use of each thing, and each kind of file in turn, so that none fills the sample."""
    chance.shuffle(found)
    by_holder = defaultdict(list)
    for reference in {(r.definer, r.definition): r for r in found}.values():
        by_holder[holder(reference.user)].append(reference)
    turns = itertools.chain.from_iterable(itertools.zip_longest(*by_holder.values()))
    return list(filter(None, turns))[:count]


def trials(
    clone: Path, kinds: list[str], count: int, seed: int, options: Options
) -> Iterator[Trial]:
    chance = random.Random(seed)
    with Workspace(clone) as workspace:
        head = workspace.repository.head()
        texts = _texts(head)
        found = references(texts)
        for kind in kinds:
            for reference in _sample([r for r in found if r.kind == kind], count, chance):
                ending = chance.choice(_ENDINGS)
                line = texts[reference.user].count("\n", 0, reference.offset) + 1
                stem = posixpath.splitext(posixpath.basename(reference.name))[0]
                for side, breaker in (("use", break_use), ("definition", break_definition)):
                    change = Change(breaker(head, texts, reference, ending), (head,))
                    report = check(workspace, change, options)
                    errors = report.findings if kind == "prose path" else report.errors
                    blocked = any(stem in error.excerpt + error.claim for error in errors)
                    yield Trial(reference, side, line, blocked)
                    workspace.trim()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("-n", type=int, default=40, help="references of each kind in each clone")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kind", action="append", choices=KINDS, help="seed only these kinds")
    parser.add_argument("--python", type=Path, help="the environment, if it is not found unaided")
    parser.add_argument("--misses", action="store_true", help="list what did not block")
    given = parser.parse_args()
    kinds = given.kind or list(KINDS)
    options = Options(python=str(given.python.absolute()) if given.python else "")

    groups: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for clone in given.clones:
        for trial in trials(clone, kinds, given.n, given.seed, options):
            reference = trial.reference
            for group in ("", f"at the {trial.side}", f"in {holder(reference.user)}"):
                groups[reference.kind, group].append(trial.blocked)
            if given.misses and not trial.blocked:
                place = f"{clone.name}/{reference.user}:{trial.line}"
                print(f"missed {reference.kind} at the {trial.side}: {place} {reference.name}")
    for kind in kinds:
        if (kind, "") not in groups:
            print(f"{kind}: no references found")
        for (_, group), results in sorted(item for item in groups.items() if item[0][0] == kind):
            label = f"  {group}" if group else kind
            print(
                f"{label:22}{sum(results):4} of {len(results):<4}{sum(results) / len(results):5.0%}"
            )


if __name__ == "__main__":
    main()
