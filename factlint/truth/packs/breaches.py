"""Where a file breaks rules."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from factlint.changes.patterns import ignore_matcher
from factlint.model import Span
from factlint.truth.data.documents import documents
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.packs import sites
from factlint.truth.packs.identity import module_named, spellings
from factlint.truth.packs.loose import spelling_sites
from factlint.truth.packs.model import InForce, Subject, last_part
from factlint.truth.packs.patterns import spelled_words
from factlint.truth.packs.sites import Site
from factlint.truth.python.resolution.guards import is_guarded
from factlint.truth.python.syntax.expressions import root_of
from factlint.truth.python.syntax.handlers import expects_warning
from factlint.truth.python.syntax.source import PythonSource, argument, python_source
from factlint.truth.truth import Truth

_FINDERS = {
    "name": sites.name_sites,
    "keyword": sites.keyword_sites,
    "key": sites.key_sites,
    "defines": sites.defines_sites,
    "pattern": sites.pattern_sites,
    "spelling": spelling_sites,
}
_SCOPES: dict[str, tuple[type[ast.AST], ...]] = {
    "function": (ast.FunctionDef, ast.AsyncFunctionDef),
    "class": (ast.ClassDef,),
}
_ERRORS: dict[type, type[Exception]] = {ast.alias: ImportError, ast.Attribute: AttributeError}


@dataclass(frozen=True)
class Breach:
    broken: InForce
    site: Site


class RuleIndex:
    """Rules by the word that a breach has to spell, so that a file pays only for its own words."""

    def __init__(self, rules: Iterable[InForce]) -> None:
        self.rules = tuple(rules)
        self._by_word: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._shapes: list[tuple[int, list[set[str]]]] = []
        self._file_keys: list[InForce] = []
        for rank, each in enumerate(self.rules):
            subject = each.rule.subject
            if subject.kind == "pattern":
                self._shapes.append((rank, spelled_words(subject.pattern or {})))
                continue
            if subject.kind == "key" and not subject.of:
                self._file_keys.append(each)
            callees = subject.of if subject.position is not None else ()
            for old in subject.names:
                for word in {last_part(name) for name in (old, *callees)}:
                    self._by_word[word].append((rank, old))

    def candidates(self, file: File) -> list[tuple[InForce, str]]:
        """The rules, each with one of its names, that the file could break; earliest first."""
        if file.path.endswith(PYTHON_SUFFIXES):
            words = self._by_word.keys() & file.derive(_names_spelled)
            ranked = {entry for word in words for entry in self._by_word[word]}
            for rank, choices in self._shapes:
                if any(all(map(file.holds, choice)) for choice in choices):
                    ranked.add((rank, ""))
            found = [(self.rules[rank], old) for rank, old in sorted(ranked)]
        else:
            keys = ((each, old) for each in self._file_keys for old in each.rule.subject.names)
            found = [(each, old) for each, old in keys if covers(each, file.path)]
        return [(each, old) for each, old in found if _is_mentioned(file, each.rule.subject)]


def covers(each: InForce, path: str) -> bool:
    return not each.rule.paths or ignore_matcher(each.rule.paths)(path)


def breaches(truth: Truth, file: File, index: RuleIndex) -> list[Breach]:
    """Of the rules that one piece of text breaks, only the earliest is named."""
    found: dict[Span, Breach] = {}
    for each, old in index.candidates(file):
        if not file.path.endswith(PYTHON_SUFFIXES):
            places = _in_data(file, each, old)
        elif covers(each, file.path) and not _is_shadowed(truth, file, each, old):
            places = _in_python(truth, python_source(file), each, old)
        else:
            continue
        for site in places:
            # Code for two versions sets both keys, and each version ignores the other's.
            if each.status != "ignored" or each.rule.subject.names[old] not in site.beside:
                found.setdefault(site.span, Breach(each, site))
    return _without_echoes(file, list(found.values()))


def _names_spelled(file: File) -> set[str]:
    source = python_source(file)
    names = {*source.attributes, *source.reads, *source.binders, *source.strings, *source.keywords}
    for alias in source.nodes(ast.alias):
        names.update(alias.name.split("."))
    for statement in source.nodes(ast.ImportFrom):
        names.update((statement.module or "").split("."))
    return names


def _is_mentioned(file: File, subject: Subject) -> bool:
    return not subject.mentions or any(map(file.holds, subject.mentions))


def _is_shadowed(truth: Truth, file: File, each: InForce, old: str) -> bool:
    """A built-in pack is about a library, not about the repository's module of the same name."""
    subject = each.rule.subject
    if each.rule.origin or not (subject.of or subject.kind in ("name", "defines")):
        return False
    module = module_named(truth, next(iter(subject.of), old).partition(".")[0], file.path)
    return module is not None and module.is_first_party


def _in_python(truth: Truth, source: PythonSource, each: InForce, old: str) -> Iterator[Site]:
    rule = each.rule
    # An edit anywhere in the file can take away what a site requires.
    subject = replace(rule.subject, within="file") if rule.requires else rule.subject
    for site in _FINDERS[subject.kind](truth, source, subject, old):
        assert site.node
        if rule.requires and isinstance(site.node, ast.alias):
            continue
        if any(_is_met(truth, source, needed, site) for needed in rule.requires):
            continue
        if not _is_expected(truth, source, site.node):
            yield site


def _is_expected(truth: Truth, source: PythonSource, node: ast.AST) -> bool:
    error = _ERRORS.get(type(node), TypeError)
    return (
        expects_warning(source, node)
        or is_guarded(truth, source, node, error)
        or _is_never_evaluated(source, node)
    )


def _is_never_evaluated(source: PythonSource, node: ast.AST) -> bool:
    """A local variable's annotation, which may name what only some versions have."""
    statement = source.enclosing(node, ast.AnnAssign)
    if statement is None or not isinstance(source.scope(statement), _SCOPES["function"]):
        return False
    return statement.annotation in (node, *source.ancestors(node))


def _is_met(truth: Truth, source: PythonSource, needed: Subject, site: Site) -> bool:
    """Whether a requirement holds around a site. What cannot be told counts as holding."""
    assert site.node
    if needed.kind == "key" and not site.beside.isdisjoint(needed.names):
        return True
    scope: ast.AST | None
    if needed.within == "call":
        holder = source.parents[site.node] if isinstance(site.node, ast.keyword) else site.node
        scope = holder if isinstance(holder, ast.Call) else source.call_of(holder)
        if scope is None:
            # A function that is passed on may get the argument later; a decorator cannot.
            return site.node not in getattr(source.parents[site.node], "decorator_list", ())
        if needed.kind == "keyword":
            return any(_is_passed(truth, source, needed, scope, name) for name in needed.names)
    else:
        scope = source.enclosing(site.node, *_SCOPES.get(needed.within, ())) or source.tree
    nodes: list[ast.AST | None] = []
    for name in needed.names:
        nodes += [found.node for found in _FINDERS[needed.kind](truth, source, needed, name)]
        if needed.kind == "name":
            members = source.attributes.get(last_part(name), ())
            nodes += [use for use in members if not spellings(truth, source, use)]
            if needed.within != "file":
                nodes = [node for node in nodes if not isinstance(node, ast.alias)]
    return any(node and scope in (node, *source.ancestors(node)) for node in nodes)


def _is_passed(
    truth: Truth, source: PythonSource, needed: Subject, call: ast.Call, name: str
) -> bool:
    if any(keyword.arg is None for keyword in call.keywords):
        return True
    if needed.position is not None and any(isinstance(a, ast.Starred) for a in call.args):
        return True
    value = argument(call, needed.position, name)
    return value is not None and sites.has_shape(truth, source, needed, value)


def _in_data(file: File, each: InForce, old: str) -> Iterator[Site]:
    """A dotted key matches the end of a key's path. Lists are no step of it."""
    if last_part(old) not in file.text:
        return
    for root in documents(file):
        for path, node in root.walk():
            steps = "".join(f".{step}" for step in path if isinstance(step, str))
            for name, (key, _) in node.entries.items():
                needed = {last_part(n) for subject in each.rule.requires for n in subject.names}
                if f"{steps}.{name}".endswith(f".{old}") and needed.isdisjoint(node.entries):
                    yield Site(old, key.span, name, beside=frozenset(node.entries))


def _without_echoes(file: File, found: list[Breach]) -> list[Breach]:
    """One import and its uses are one fault, reported where it does its harm.

    A module, or a name that is gone, fails at the import. Any other name is wrong where it is used.
    """
    imports = [breach for breach in found if isinstance(breach.site.node, ast.alias)]
    if not imports:
        return found
    source = python_source(file)
    echoes: set[Span] = set()
    for breach in imports:
        alias = breach.site.node
        assert isinstance(alias, ast.alias)
        takes_name = isinstance(source.parents[alias], ast.ImportFrom)
        takes_name &= alias.name == breach.site.claim
        uses = [other for other in found if _is_use(source, other.site, alias, breach.site.old)]
        if breach.broken.status == "removed" or not takes_name:
            echoes.update(use.site.span for use in uses)
        elif (alias.asname or alias.name) in source.reads:
            echoes.add(breach.site.span)
    return [breach for breach in found if breach.site.span not in echoes]


def _is_use(source: PythonSource, site: Site, alias: ast.alias, old: str) -> bool:
    node = site.node and root_of(site.node)
    return site.old == old and isinstance(node, ast.Name) and alias in source.bindings(node)
