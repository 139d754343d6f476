"""The code and the tests that rely on a file."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from factlint.errors import Unreadable
from factlint.facts.references import meanings_of
from factlint.facts.signatures import members, top_level
from factlint.formats.wording import first_few
from factlint.model import Fact, Unchecked
from factlint.plugins import fact_source, load_plugins
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.paths import paths_ending
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.syntax.source import python_source
from factlint.truth.roles import is_test
from factlint.truth.truth import Truth

_MAX_READ = 40
_MAX_NAMES = 6
_MAX_WORDS = 2000
_FIRST = 0.6
# Each thing that one file uses of another, with the first line on which it does.
_Uses = dict[str, int]


@fact_source(files=["*"])
def dependents(file: File, truth: Truth) -> Iterator[Fact | Unchecked]:
    if file.name.endswith(PYTHON_SUFFIXES):
        defined = list(top_level(python_source(file)))
        defined += [member for cls in defined if cls.is_class for member in members(cls)]
        yield from users_of(truth, file, defined)
        stem = file.name.partition(".")[0].lstrip("_")
        for path in (
            *paths_ending(truth, f"test_{stem}.py"),
            *paths_ending(truth, f"{stem}_test.py"),
        ):
            yield Fact("test", path, f"is named after {file.name}", path, weight=_FIRST / 2)
    else:
        words = [file.name, *re.findall(r"\w{3,}", truth.text(file.path))[:_MAX_WORDS]]
        candidates = _spelling(truth, file, words)
        uses = (
            (other.path, _supplied_uses(truth, other, file)) for other in candidates[:_MAX_READ]
        )
        yield from _as_facts(uses)


def users_of(
    truth: Truth, file: File, defined: Collection[Definition]
) -> Iterator[Fact | Unchecked]:
    """One fact for each other file that uses some of a file's definitions."""
    # What imports from a module has to name it, or a package above it, or be beside it.
    stems = file.path.rpartition(".")[0].removesuffix("/__init__").split("/")
    importers = {path for stem in stems[-3:] for path in truth.mentioning(stem)}
    candidates = [
        other
        for other in _spelling(truth, file, (d.qualname for d in defined))
        if other.path in importers or other.folder.startswith(file.folder)
    ]
    naming = truth.mentioning(stems[-1])
    candidates.sort(key=lambda other: other.path not in naming)
    uses = ((other.path, _symbol_uses(truth, other, defined)) for other in candidates[:_MAX_READ])
    yield from _as_facts(uses)
    if len(candidates) > _MAX_READ:
        searched = f"{_MAX_READ} of the {len(candidates)} files that spell its names"
        yield Unchecked(file.path, f"callers were looked for in {searched}")


def _spelling(truth: Truth, file: File, names: Iterable[str]) -> list[File]:
    """The other Python files that spell the names, those with the most and the rarest first."""
    scores: Counter[str] = Counter()
    for name in sorted(set(names)):
        spelling = truth.mentioning(name)
        scores.update(dict.fromkeys(spelling, 1 + 1000 // max(1, len(spelling))))
    paths = [path for path in scores if path.endswith(".py") and path != file.path]
    ranked = sorted(paths, key=lambda path: (-scores[path], path))
    return [other for path in ranked if (other := truth.file(path))]


def _symbol_uses(truth: Truth, user: File, defined: Collection[Definition]) -> _Uses:
    truth.seconds_left()
    try:
        source = python_source(user)
    except Unreadable:
        return {}
    names, wanted = {definition.name for definition in defined}, set(defined)
    imports = [alias for alias in source.nodes(ast.alias) if alias.name in names]
    uses: _Uses = {}
    for node in (*sorted(source.uses(*sorted(names)), key=lambda use: use.lineno), *imports):
        for meaning in meanings_of(truth, source, node):
            if isinstance(meaning, Definition) and meaning in wanted:
                uses.setdefault(meaning.qualname, node.lineno)
    return uses


def _supplied_uses(truth: Truth, user: File, used: File) -> _Uses:
    truth.seconds_left()
    uses: _Uses = {}
    for plugin in load_plugins().fact_sources:
        try:
            if plugin.reads(user.path) and plugin.applies_to(user):
                for found in plugin.supply(user, truth):
                    if isinstance(found, Fact) and found.path == used.path and found.used_at:
                        uses.setdefault(found.name, found.used_at[0])
        except Unreadable:
            continue
    return uses


def _as_facts(users: Iterable[tuple[str, _Uses]]) -> Iterator[Fact]:
    """Each further caller, or test, tells less than the one before."""
    seen: Counter[str] = Counter()
    for path, uses in users:
        if uses:
            kind = "test" if is_test(path) else "caller"
            seen[kind] += 1
            text = f"uses {first_few(uses, _MAX_NAMES)}"
            yield Fact(kind, path, text, path, min(uses.values()), weight=_FIRST / seen[kind] ** 2)
