"""Builds packs from their files."""

from __future__ import annotations

import functools
import importlib.resources
from collections.abc import Callable, Mapping
from typing import Any

import tomli

from factlint.changes.patterns import ignore_matcher
from factlint.model import Evidence
from factlint.truth.data.documents import document
from factlint.truth.file import File
from factlint.truth.packs.mistakes import mistakes
from factlint.truth.packs.model import FAMILY, VERSIONED, Kind, Pack, PackRule, Subject
from factlint.truth.packs.patterns import as_rule
from factlint.truth.python.locations.distributions import normalise
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_NAMED_KINDS: tuple[Kind, ...] = ("name", "keyword", "key", "defines")
_Table = Mapping[str, Any]


@functools.cache
def built_in_packs() -> tuple[Pack, ...]:
    """These are validated by the tests, not on every start."""
    files = importlib.resources.files("factlint.rules").iterdir()
    texts = (file.read_text(encoding="utf-8") for file in files if file.name.endswith(".toml"))
    packs = (_pack(tomli.loads(text), "", lambda _: None) for text in texts)
    return tuple(sorted(packs, key=lambda pack: pack.name))


@fact
def pack_files(truth: Truth) -> tuple[File, ...]:
    """The files that hold the repository's own packs."""
    is_pack = ignore_matcher(truth.settings.packs)
    return tuple(
        file
        for path in truth.paths("*.toml")
        if path.startswith(".factlint/rules/") or is_pack(path)
        if (file := truth.file(path))
    )


def read_pack(file: File) -> Pack | None:
    """None if the file has mistakes. Pass this to `File.derive`."""
    if file.derive(mistakes):
        return None
    root = document(file, "toml")
    lines = {key.text: key.line for key, _ in root.pairs("rules")}
    return _pack(root.plain(), file.path, lambda id: Evidence(file.path, lines[id], "the rule"))


def _pack(table: _Table, path: str, origin: Callable[[str], Evidence | None]) -> Pack:
    name = table["name"]
    return Pack(
        name=name,
        title=table.get("title", name),
        rules=tuple(
            _rule(f"{FAMILY}/{name}/{id}", rule, origin(id)) for id, rule in table["rules"].items()
        ),
        package=normalise(table.get("package", "")),
        since=table.get("since", ""),
        prelude=table.get("prelude", ""),
        path=path,
    )


def _rule(name: str, table: _Table, origin: Evidence | None) -> PackRule:
    return PackRule(
        name=name,
        subject=_subject(table),
        requires=tuple(map(_subject, _several(table, "requires"))),
        what=table.get("what", ""),
        reason=" ".join(table.get("reason", "").split()),
        since={status: table[status] for status in VERSIONED if status in table},
        until=table.get("until", ""),
        severity=table.get("severity"),
        paths=_several(table, "paths"),
        backports=tuple(map(normalise, _several(table, "backports"))),
        supersedes=tuple(f"{FAMILY}/{old}" for old in _several(table, "supersedes")),
        bad=_several(table, "bad"),
        good=_several(table, "good"),
        origin=origin,
    )


def _subject(table: _Table) -> Subject:
    kind: Kind = next((kind for kind in _NAMED_KINDS if kind in table), "pattern")
    given = "" if kind == "pattern" else table[kind]
    if not isinstance(given, dict):
        given = dict.fromkeys([given] if isinstance(given, str) else given, "")
    where = table.get("where", {})
    return Subject(
        kind=kind,
        names={old: new or table.get("use", "") for old, new in given.items()},
        of=_several(table, "of"),
        position=table.get("position"),
        called=table.get("called", False),
        pattern=as_rule(table["pattern"]) if "pattern" in table else None,
        where={variable: _several(where, variable) for variable in where},
        mentions=_several(table, "mentions"),
        within=table.get("within", "call" if kind == "keyword" else "function"),
    )


def _several(table: _Table, key: str) -> tuple[Any, ...]:
    value = table.get(key, [])
    return tuple(value) if isinstance(value, list) else (value,)
