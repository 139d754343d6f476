"""The places in a Python file where a rule's subject is written."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factlint.model import Span
from factlint.truth.packs.identity import imported_path, spellings
from factlint.truth.packs.model import Subject, last_part
from factlint.truth.packs.patterns import Match, match_of, matches_in, spelled_words
from factlint.truth.packs.receivers import derives, is_instance, refers
from factlint.truth.python.resolution.definitions import Definition, definitions_among, own_members
from factlint.truth.python.resolution.symbols import ancestry, resolve
from factlint.truth.python.syntax.focus import N, leads_in_play, text_in_play
from factlint.truth.python.syntax.source import PythonSource, argument, last_name
from factlint.truth.truth import Truth


@dataclass(frozen=True)
class Site:
    # Which of the subject's names this is.
    old: str
    span: Span
    claim: str
    # None in a data file.
    node: ast.AST | None = None
    # The function or class that a keyword or key was given to.
    owner: str = ""
    # The keys that are set beside a key.
    beside: frozenset[str] = frozenset()


def name_sites(truth: Truth, source: PythonSource, subject: Subject, old: str) -> Iterator[Site]:
    word, new = last_part(old), subject.names[old]
    needs_call = subject.called or subject.pattern is not None
    for alias in () if needs_call else source.nodes(ast.alias):
        is_inside = f"{imported_path(truth, source, alias)}.".startswith(f"{old}.")
        if is_inside or (alias.name == word and old in spellings(truth, source, alias)):
            yield import_site(source, alias, old)
    for use in _worth_asking(truth, source, subject, source.uses(word)):
        call = source.call_of(use)
        is_apt = not needs_call or (call and has_shape(truth, source, subject, call))
        if is_apt and refers(truth, source, use, old, new) and not _is_put_back(truth, source, use):
            yield named_site(source, use, old)


def _is_put_back(truth: Truth, source: PythonSource, use: ast.expr) -> bool:
    """`np.float = float` supplies the name for code that still needs it."""
    value = source.assigned(use) if isinstance(getattr(use, "ctx", None), ast.Store) else None
    meanings = definitions_among(resolve(truth, source, value)) if value else []
    return isinstance(value, ast.Lambda) or any(m.is_class or m.is_function for m in meanings)


def named_site(source: PythonSource, node: ast.AST, old: str) -> Site:
    return Site(old, source.name_span(node), last_part(old), node)


def import_site(source: PythonSource, alias: ast.alias, old: str) -> Site:
    """At the imported name or, if that lies within the old one, at the module."""
    statement = source.parents[alias]
    module = getattr(statement, "module", None) or ""
    if alias.name != last_part(old) and last_part(old) in module.split("."):
        start = source.span(statement)
        return Site(old, source.file.find(module, start.line, start.column + 4), module, alias)
    return Site(old, source.name_span(alias), alias.name, alias)


def keyword_sites(truth: Truth, source: PythonSource, subject: Subject, old: str) -> Iterator[Site]:
    for keyword in _worth_asking(truth, source, subject, source.keywords.get(old, [])):
        is_apt = has_shape(truth, source, subject, keyword.value)
        if is_apt and (owner := _taker(truth, source, source.parents[keyword], subject.of)):
            yield replace(named_site(source, keyword, old), owner=owner)
    if subject.position is not None:
        calls = source.calls(*dict.fromkeys(map(last_part, subject.of)))
        for call in _worth_asking(truth, source, subject, calls):
            value = argument(call, subject.position)
            is_apt = value is not None and has_shape(truth, source, subject, value)
            if is_apt and (owner := _taker(truth, source, call, subject.of)):
                yield Site(old, source.name_span(call.func), last_name(call), call, owner)


def key_sites(truth: Truth, source: PythonSource, subject: Subject, old: str) -> Iterator[Site]:
    for node, value, holder, beside in _settings_named(source, old):
        if subject.pattern and not (value and has_shape(truth, source, subject, value)):
            continue
        owner = _configured(truth, source, holder, subject.of)
        if owner or (holder is source.tree and not subject.of):
            yield Site(old, source.name_span(node), old, node, owner, frozenset(beside))


def defines_sites(truth: Truth, source: PythonSource, subject: Subject, old: str) -> Iterator[Site]:
    owner, _, word = old.rpartition(".")
    for binder in source.binders.get(word, ()):
        cls = Definition(source, binder).owner
        if cls and (not owner or derives(truth, cls, owner)):
            yield named_site(source, binder, old)


def pattern_sites(truth: Truth, source: PythonSource, subject: Subject, old: str) -> Iterator[Site]:
    assert subject.pattern
    # Matching costs a second parse of the file.
    text = source.file.text if subject.within else text_in_play(truth, source)
    if all(words and not any(w in text for w in words) for words in spelled_words(subject.pattern)):
        return
    for match in matches_in(source.file, subject.pattern, list(subject.where)):
        if not _binds(truth, source, subject, match):
            continue
        node = _node_around(source, match.start, match.end)
        cls = Definition(source, node).owner
        if not subject.of or (cls and any(derives(truth, cls, base) for base in subject.of)):
            # The first line is enough to show, and the first word outlasts reformatting.
            text = source.file.text[match.start : match.end].partition("\n")[0]
            word = re.search(r"\w+", text)
            span = source.file.span(match.start, match.start + len(text))
            yield Site(old, span, word[0] if word else text, node)


def _worth_asking(truth: Truth, source: PythonSource, subject: Subject, nodes: list[N]) -> list[N]:
    """Each can cost a question to the analyser. A requirement is met wherever it stands."""
    return nodes if subject.within else leads_in_play(truth, source, nodes)


def _settings_named(
    source: PythonSource, key: str
) -> Iterator[tuple[ast.AST, ast.expr | None, ast.AST, list[str]]]:
    """Each variable, keyword or dictionary key so named: its value, holder and neighbours."""
    for binder in source.binders.get(key, ()):
        scope = source.scope(binder)
        if isinstance(scope, ast.Module | ast.ClassDef) and not isinstance(binder, ast.alias):
            yield binder, source.assigned(binder), scope, source.names_in(scope)
    for keyword in source.keywords.get(key, ()):
        if isinstance(call := source.parents[keyword], ast.Call):
            yield keyword, keyword.value, call, [other.arg or "" for other in call.keywords]
    for string in source.strings.get(key, ()):
        table = source.parents[string]
        if isinstance(table, ast.Dict) and (value := source.value_under(string)):
            keys = [source.string(other) or "" for other in table.keys]
            yield string, value, table, keys


def _configured(truth: Truth, source: PythonSource, holder: ast.AST, of: tuple[str, ...]) -> str:
    """Which of these a class body, call or dictionary is, or is given to."""
    parent, bound = source.parents.get(holder), [holder]
    if not of or parent is None:
        return ""
    if isinstance(parent, ast.Assign | ast.AnnAssign):
        bound = [*parent.targets] if isinstance(parent, ast.Assign) else [parent.target]
    for member in (Definition(source, node) for node in bound):
        for dotted in of:
            base, _, name = dotted.rpartition(".")
            if member.name == name and member.owner and derives(truth, member.owner, base):
                return dotted
    if isinstance(holder, ast.Dict):
        holder = source.parents[parent] if isinstance(parent, ast.keyword) else parent
    return _taker(truth, source, holder, of)


def _taker(truth: Truth, source: PythonSource, node: ast.AST, of: tuple[str, ...]) -> str:
    """Which of these a call calls, or a class derives from."""
    if isinstance(node, ast.ClassDef):
        return next((base for base in of if derives(truth, Definition(source, node), base)), "")
    if not isinstance(node, ast.Call):
        return ""
    if direct := next((name for name in of if refers(truth, source, node.func, name)), ""):
        return direct
    # A subclass with no constructor of its own takes its base's keywords.
    bases = [name for name in of if last_part(name)[:1].isupper()]
    if not bases:
        return ""
    for cls in resolve(truth, source, node.func):
        if isinstance(cls, Definition) and cls.is_class:
            for base in (base for base in bases if derives(truth, cls, base)):
                below = (c for c in ancestry(truth, cls).classes if derives(truth, c, base))
                if all(
                    c.name == last_part(base) or "__init__" not in own_members(c) for c in below
                ):
                    return base
    return ""


def has_shape(truth: Truth, source: PythonSource, subject: Subject, node: ast.expr) -> bool:
    if subject.pattern is None:
        return True
    start, end = source.file.offsets(source.span(node))
    match = match_of(source.file, start, end, subject.pattern, list(subject.where))
    return match is not None and _binds(truth, source, subject, match)


def _binds(truth: Truth, source: PythonSource, subject: Subject, match: Match) -> bool:
    """Whether each metavariable is one of its names, or a value of one of them."""
    for variable, offsets in match.captures.items():
        node = _node_around(source, *offsets)
        if not isinstance(node, ast.expr) or not any(
            refers(truth, source, node, name) or is_instance(truth, source, node, name)
            for name in subject.where[variable]
        ):
            return False
    return True


def _node_around(source: PythonSource, start: int, end: int) -> ast.AST:
    """The innermost node that covers a stretch of the text."""
    first, last = source.file.position(start), source.file.position(end)

    def descend(node: ast.AST) -> ast.AST | None:
        for child in ast.iter_child_nodes(node):
            if getattr(child, "end_lineno", last[0]) < last[0]:
                continue
            span = source.span(child) if hasattr(child, "lineno") else None
            if (
                span
                and (span.line, span.column) <= first
                and last <= (span.end_line, span.end_column)
            ):
                is_whole = isinstance(child, ast.JoinedStr)
                return child if is_whole else descend(child) or child
            # Parameter lists have no position, and decorators lie before their definition's.
            if (not span or getattr(child, "decorator_list", None)) and (inner := descend(child)):
                return inner
            if span and span.line > last[0] and isinstance(child, ast.stmt) and node is source.tree:
                break
        return None

    return descend(source.tree) or source.tree
