"""Packs and their rules, as values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from factlint.model import Evidence, Severity

PYTHON = "python"
# The rule under which every pack's rules are named: `migration/PACK/ID`.
FAMILY = "migration"
# Gravest first. A rule that names no version is `forbidden`.
Status = Literal["removed", "ignored", "forbidden", "deprecated", "review"]
VERSIONED: tuple[Status, ...] = ("removed", "ignored", "deprecated", "review")
# `spelling` is a directive's: a name that may be partial.
Kind = Literal["name", "keyword", "key", "defines", "pattern", "spelling"]
Release = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Subject:
    """What a rule is about."""

    kind: Kind
    # Each old name, with what to use in its place if anything.
    names: Mapping[str, str]
    of: tuple[str, ...] = ()
    position: int | None = None
    called: bool = False
    # An ast-grep rule, and the dotted names that its metavariables must stand for.
    pattern: Mapping[str, Any] | None = None
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    mentions: tuple[str, ...] = ()
    # For a requirement: how near it has to be.
    within: str = ""


@dataclass(frozen=True, eq=False)
class PackRule:
    name: str
    subject: Subject
    # Any one of these makes the subject acceptable.
    requires: tuple[Subject, ...] = ()
    what: str = ""
    reason: str = ""
    since: Mapping[Status, str] = field(default_factory=dict)
    until: str = ""
    severity: Severity | None = None
    paths: tuple[str, ...] = ()
    backports: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    bad: tuple[str, ...] = ()
    good: tuple[str, ...] = ()
    # Where a team wrote it; None for a built-in rule.
    origin: Evidence | None = None


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    title: str
    rules: tuple[PackRule, ...]
    # The distribution whose version switches it on, or `python`. If empty, it is always on.
    package: str = ""
    since: str = ""
    # Code that every Python example starts with.
    prelude: str = ""
    # The file in the repository; empty for a built-in pack.
    path: str = ""


@dataclass(frozen=True)
class InForce:
    """A rule that applies to this project, and why."""

    pack: Pack
    rule: PackRule
    status: Status
    severity: Severity
    # Where the project's version of the package is stated.
    because: Evidence | None = None


def release(version: str) -> Release:
    """The leading numbers, without trailing zeros: a release candidate counts as its release."""
    found = re.match(r"(?:\d+!)?v?(\d+(?:\.\d+)*)", version)
    numbers = [int(part) for part in found[1].split(".")] if found else []
    while numbers and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)


def last_part(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() for part in text.split("."))
