"""Runs a pack's own bad and good examples, as files that exist only in memory."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, replace
from typing import Literal

from factlint.changes.snapshot import Entry, Snapshot, blob_id
from factlint.engine.runner import Runner
from factlint.errors import Unreadable
from factlint.truth.data.documents import documents, format_of
from factlint.truth.packs.breaches import RuleIndex, breaches
from factlint.truth.packs.model import InForce, Pack, PackRule
from factlint.truth.python.syntax.source import python_source
from factlint.truth.truth import Truth


@dataclass(frozen=True)
class Example:
    rule: PackRule
    kind: Literal["bad", "good"]
    # From 1, among the rule's examples of this kind.
    number: int
    text: str
    # Why it does not show what it is meant to; empty if it does.
    failure: str = ""


def run_examples(runner: Runner, tree: Snapshot, pack: Pack) -> list[Example]:
    """A bad example must break its own rule, and a good one no rule of the pack.

    Versions and path limits are set aside, so that a pack can be tried before the upgrade.
    """
    examples = [
        Example(rule, kind, number, text)
        for rule in pack.rules
        for kind, texts in _texts(rule).items()
        for number, text in enumerate(texts, 1)
    ]
    paths = [f"factlint_example_{n}{_suffix(example.rule)}" for n, example in enumerate(examples)]
    entries = {}
    for path, example in zip(paths, examples, strict=True):
        prelude = f"{pack.prelude}\n" if path.endswith(".py") else ""
        data = f"{prelude}{example.text}\n".encode()
        entries[path] = Entry("file", blob_id(data, tree.listing.git.hash_name), data)
    truth = runner.truth(tree.updated(entries), pack.path)
    index = RuleIndex(
        InForce(pack, replace(rule, paths=()), next(iter(rule.since), "forbidden"), "error")
        for rule in pack.rules
    )
    return [
        replace(example, failure=_failure(truth, path, example, index))
        for path, example in zip(paths, examples, strict=True)
    ]


def _texts(rule: PackRule) -> dict[Literal["bad", "good"], tuple[str, ...]]:
    return {"bad": rule.bad, "good": rule.good}


def _suffix(rule: PackRule) -> str:
    """An example of a file's key is written in the language of the rule's first path."""
    if rule.subject.kind != "key" or rule.subject.of or rule.paths[0].endswith(".py"):
        return ".py"
    return posixpath.splitext(rule.paths[0])[1] if format_of(rule.paths[0]) else ".yaml"


def _failure(truth: Truth, path: str, example: Example, index: RuleIndex) -> str:
    file = truth.file(path)
    assert file
    try:
        (python_source if path.endswith(".py") else documents)(file)
        rules = [breach.broken for breach in breaches(truth, file, index)]
    except Unreadable as error:
        return f"it {error.cause}"
    # What another rule only marks for review is no fault in an example of this one.
    broken = [
        each.rule.name
        for each in rules
        if each.status != "review" or each.rule.name == example.rule.name
    ]
    if example.kind == "good":
        return f"it breaks {broken[0]}" if broken else ""
    if example.rule.name in broken:
        return ""
    hint = "does it import what it uses, and is each receiver's class known?"
    return f"it breaks only {broken[0]}" if broken else f"it breaks no rule; {hint}"
