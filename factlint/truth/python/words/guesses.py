"""The real names that an invented member may stand for."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from factlint.nearest import name_parts, nearest, similarity
from factlint.truth.python.syntax.source import PythonSource, last_name
from factlint.truth.python.words.vocabulary import BUILTIN_MEMBERS, is_known_to_sources
from factlint.truth.truth import Truth

_SHORTLIST = 10
_MIN_SIMILARITY = 0.42
_COMMON_FILES = 40


def likely_members(
    truth: Truth, source: PythonSource, use: ast.Attribute, members: Iterable[str] = ()
) -> tuple[str, ...]:
    """The nearest of a known receiver's members or, given none, of all known names.

    A name that the code already uses as it uses this one has a lead.
    """
    name = use.attr
    if members:
        # A mixin's host, or a subclass, has members that the declared class does not show.
        beside = [
            other
            for other in _respellings(name)
            if _is_used_alike(source, use, other) and _is_real(truth, source, other)
        ]
        candidates = set(nearest(name, [*members, *beside], _SHORTLIST, _MIN_SIMILARITY))
    else:
        everywhere = (*truth.words_near(name), *source.attributes, *BUILTIN_MEMBERS)
        lists = (everywhere, _respellings(name))
        close = {
            near for names in lists for near in nearest(name, names, _SHORTLIST, _MIN_SIMILARITY)
        }
        # `UserValue` is a class somewhere, and no answer to `user_value`.
        cased = (other for other in close if other[0].isupper() == name[0].isupper())
        candidates = {other for other in cased if _is_real(truth, source, other)}
    is_called = source.call_of(use) is not None

    def score(candidate: str) -> float:
        uses = source.attributes.get(candidate, ())
        alike = [other for other in uses if (source.call_of(other) is not None) == is_called]
        same_receiver = any(last_name(other.value) == last_name(use.value) for other in alike)
        spellings = (f".{candidate}(", f"def {candidate}(") if is_called else (f".{candidate}",)
        paths = truth.mentioning(candidate)
        is_common = bool(alike) or len(paths) > _COMMON_FILES
        in_use = is_common or any(part in truth.text(path) for path in paths for part in spellings)
        return similarity(name, candidate) + 0.12 * in_use + 0.04 * (bool(alike) + same_receiver)

    return tuple(sorted(candidates, key=lambda candidate: (-score(candidate), candidate))[:3])


def _is_real(truth: Truth, source: PythonSource, name: str) -> bool:
    """A common word is judged from a sample, since its files may be most of the repository."""
    paths = sorted(truth.mentioning(name))
    if len(paths) <= _COMMON_FILES:
        return is_known_to_sources(truth, source, name)
    sample = paths[:: len(paths) // _COMMON_FILES]
    return name in source.attributes or any(f".{name}" in truth.text(path) for path in sample)


def _is_used_alike(source: PythonSource, use: ast.Attribute, name: str) -> bool:
    """Whether the same class, or else the file, reads this name on the same receiver."""
    home, receiver = source.enclosing(use, ast.ClassDef), ast.dump(use.value)
    return any(
        ast.dump(other.value) == receiver and source.enclosing(other, ast.ClassDef) is home
        for other in source.attributes.get(name, ())
    )


def _respellings(name: str) -> set[str]:
    """The name with a word dropped, in another style or in another number."""
    parts = name_parts(name)
    lists = [
        parts,
        parts[::-1],
        *(parts[:index] + parts[index + 1 :] for index in range(len(parts))),
    ]
    lead = name[: len(name) - len(name.lstrip("_"))]
    spellings = {
        name.removesuffix("s"),
        f"{name}s",
        name.partition("_")[2],
        name.rpartition("_")[0],
    } - {""}
    for words in filter(None, lists):
        camel = words[0] + "".join(word.title() for word in words[1:])
        styles = ("_".join(words), "".join(words), camel, camel[0].upper() + camel[1:])
        spellings.update(lead + (style.upper() if name.isupper() else style) for style in styles)
    return spellings
