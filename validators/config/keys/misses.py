"""The real key that a missing one was meant to be."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from factlint.api import File, Span, Truth, nearest
from factlint.api.history import is_spelled_elsewhere, rewritten_from
from factlint.api.python import Function, PythonSource, source_at

from ..likeness import is_respelling, is_rewording, is_variation
from ..places import code_mentioning
from .sections import ANY, Keys, Section

_MAX_READERS = 20


def meant_keys(truth: Truth, source: PythonSource, at: ast.AST, section: Section, key: str) -> Keys:
    """The keys that leave no doubt: this one under another spelling, or at another level."""
    # Code that names both on purpose is reading an old name, or an override.
    beside = _strings_beside(source, at)
    names = [name for name in section.names if name not in beside]
    found = [name for name in names if is_respelling(key, name)]
    found = found or [n for n in names if is_variation(key, n) and not _is_read(truth, n)]
    if not found and (reworded := [name for name in names if is_rewording(key, name)]):
        unread = [name for name in section.names if not _is_read(truth, name)]
        is_only_gap = len(unread) == 1 and len(section.names) > 1
        found = unread if is_only_gap and unread[0] in reworded else []
    if found or beside.count(key) > 1:
        return nearest(key, found, threshold=0)
    places = [keys for keys in elsewhere(section, key) if _is_misplaced(truth, section, keys)]
    return (".".join(places[0]),) if len(places) == 1 else ()


def abandoned_keys(truth: Truth, file: File, span: Span, section: Section, key: str) -> Keys:
    """The real key that the same line read, if the change only put a new variation in its place."""
    earlier = (old for old in rewritten_from(truth, file, span) if old in section.names)
    found = tuple(old for old in earlier if is_variation(key, old) or is_respelling(key, old))
    return () if found and is_spelled_elsewhere(truth, span, key) else found


def elsewhere(section: Section, key: str) -> list[Keys]:
    """The other places at which the files have this key, also as `db.host` for `db_host`."""
    found: dict[Keys, None] = {}
    for root in section.roots:
        for path, _ in root.walk():
            keys = tuple(step if isinstance(step, str) else ANY for step in path)
            below = keys[len(section.keys) :] if keys[: len(section.keys)] == section.keys else ()
            if keys[-1:] == (key,) or key in ("_".join(below), ".".join(below)):
                found[keys] = None
    return list(found)


def _is_misplaced(truth: Truth, section: Section, keys: Keys) -> bool:
    """A section's like may have a key that is optional here, so that alone proves nothing."""
    here, there = section.keys, keys[:-1]
    if ANY in keys or ANY in here or here == there:
        return False
    if there[: len(here)] == here:
        return True
    others = (node for root in section.roots for node in root.select(*there))
    if any(name in node.entries for node in others for name in section.names):
        return False
    return here[: len(there)] == there or sum(1 for _ in _spellings(truth, keys[-1])) <= 1


def _is_read(truth: Truth, name: str) -> bool:
    if len(code_mentioning(truth, name)) > _MAX_READERS:
        return True
    return any(_spellings(truth, name))


def _spellings(truth: Truth, name: str) -> Iterator[ast.AST]:
    for path in code_mentioning(truth, name)[:_MAX_READERS]:
        if source := source_at(truth, path):
            for text, constants in source.strings.items():
                if name in text and name in (text, *text.split(".")):
                    yield from constants
            for attribute in source.attributes.get(name, ()):
                if type(attribute.ctx) is ast.Load and not source.imported_name(attribute):
                    yield attribute
            yield from (b for b in source.binders.get(name, ()) if _is_field(source, b))


def _is_field(source: PythonSource, binder: ast.AST) -> bool:
    return isinstance(source.scope(binder), ast.ClassDef)


def _strings_beside(source: PythonSource, node: ast.AST) -> list[str]:
    """The keys that are looked up in the same function or, at the top level, statement."""
    around = [node, *source.ancestors(node)]
    unit = next((above for above in around if isinstance(above, Function)), around[-2])
    constants = (node for node in ast.walk(unit) if isinstance(node, ast.Constant))
    keys = (c for c in constants if isinstance(source.parents[c], ast.Subscript | ast.Call))
    return [constant.value for constant in keys if isinstance(constant.value, str)]
