"""Groups files so that agents who work in parallel share as few facts as possible."""

from __future__ import annotations

import itertools
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from factlint.facts.gather import Gatherer
from factlint.facts.page import VERSION, fields, listed
from factlint.facts.partition import partition
from factlint.formats.wording import as_lines, counted, gaps
from factlint.model import Fact, Unchecked

# A fact from a file that nobody edits stays true, so sharing it only costs a second reading.
_FIXED = 0.1


@dataclass(frozen=True)
class Handover:
    """A fact that crosses between groups, which are numbered from 1."""

    fact: Fact
    # The group that may change it; None if its source is in none.
    owner: int | None
    users: tuple[int, ...]


@dataclass(frozen=True)
class Split:
    groups: list[list[str]]
    handovers: list[Handover]
    unchecked: tuple[Unchecked, ...]


def split(gatherer: Gatherer, paths: Sequence[str], count: int) -> Split:
    users: dict[tuple[str, int | None, str], list[str]] = {}
    facts = {}
    for path in paths:
        for fact in gatherer.relied_on(path):
            key = fact.path, fact.line, fact.name
            facts[key] = fact
            users.setdefault(key, []).append(path)
    ties: dict[str, defaultdict[str, float]] = {path: defaultdict(float) for path in paths}
    for (source, *_), relying in users.items():
        if source in ties:
            pairs, strength = [(source, user) for user in relying], 1.0
        else:
            pairs, strength = list(itertools.combinations(relying, 2)), _FIXED / len(relying)
        for one, other in pairs:
            ties[one][other] += strength
            ties[other][one] += strength
    groups = partition(ties, count)
    numbers = {path: number for number, group in enumerate(groups, 1) for path in group}
    handovers = []
    for key, relying in users.items():
        owner = numbers.get(key[0])
        others = tuple(sorted({numbers[path] for path in relying if numbers[path] != owner}))
        if len(others) > (owner is None):
            handovers.append(Handover(facts[key], owner, others))
    handovers.sort(key=lambda h: (h.owner is None, h.owner, h.users, h.fact.path, h.fact.line or 0))
    return Split(groups, handovers, tuple(gatherer.runner.unchecked))


def as_markdown(found: Split) -> str:
    lines = []
    for number, group in enumerate(found.groups, 1):
        lines += [f"## Group {number}: {counted(len(group), 'file')}"]
        lines += [*(f"- {path}" for path in group), ""]
    for (owner, users), same in itertools.groupby(found.handovers, lambda h: (h.owner, h.users)):
        takers = f"group{'s' * (len(users) > 1)} {', '.join(map(str, users))}"
        heading = f"From group {owner} to {takers}" if owner else f"Shared by {takers}"
        lines += [f"## {heading}", *listed(handover.fact for handover in same), ""]
    lines += [*gaps(found.unchecked), f"{counted(len(found.handovers), 'fact')} to hand across."]
    return as_lines(lines)


def as_json(found: Split) -> str:
    document = {
        "version": VERSION,
        "groups": found.groups,
        "handovers": [
            {**fields(each.fact), "from": each.owner, "to": each.users} for each in found.handovers
        ],
        "unchecked": [asdict(entry) for entry in found.unchecked],
    }
    return json.dumps(document, indent=2) + "\n"
