"""Attribute names that join a declared name to another word."""

from __future__ import annotations

import ast
import re

from factlint.truth.file import File
from factlint.truth.python.syntax.source import source_at
from factlint.truth.texts import python_mentioning
from factlint.truth.truth import Truth

_HOOK = re.compile(r"(?m)^( +)def __getattr__\(.*((?:\n+\1 .*)*)")
_PREFIX_TEST = re.compile(r"""\.startswith\(["']([a-z]\w+)["']""")


def is_grouped_option(truth: Truth, name: str) -> bool:
    """`task_acks_late`, where a table of settings has `task=Group(acks_late=Option())`."""
    splits = ((name[: joint.start()], name[joint.end() :]) for joint in re.finditer("_", name))
    return any(
        isinstance(option.value, ast.Call)
        and isinstance(outer := source.parents[source.parents[option]], ast.keyword)
        and outer.arg == group
        for group, rest in splits
        for path, text in truth.texts_mentioning(f"{group} {rest}")
        if path.endswith(".py") and f"{group}=" in text and f"{rest}=" in text
        if (source := source_at(truth, path))
        for option in source.keywords.get(rest, ())
    )


def is_key_column(truth: Truth, name: str) -> bool:
    """`owner_id`, which peewee and Tortoise make for `owner = ForeignKeyField(...)`."""
    field = name.removesuffix("_id")
    declared = re.compile(rf"(?m)^ +{field}\b[^(]{{0,120}}= [\w.]*ForeignKeyField\(")
    files = python_mentioning(truth, f"{field} ForeignKeyField") if field != name else ()
    return any(declared.search(file.text) for file in files)


def is_served_by_prefix(truth: Truth, name: str) -> bool:
    """`do_fetch`, where a `__getattr__` of the repository looks for `do_`."""
    files = python_mentioning(truth, "__getattr__ startswith")
    return any(name.startswith(file.derive(_hook_prefixes)) for file in files)


def _hook_prefixes(file: File) -> tuple[str, ...]:
    bodies = (body for _, body in _HOOK.findall(file.text))
    return tuple(prefix for body in bodies for prefix in _PREFIX_TEST.findall(body))
