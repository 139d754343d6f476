"""The real names that an invented member may stand for, when its receiver is not known."""

from __future__ import annotations

import ast
import itertools

from factlint.nearest import name_parts, nearest, similarity
from factlint.truth.python.source import PythonSource, last_name
from factlint.truth.python.vocabulary import BUILTIN_MEMBERS, is_known_name
from factlint.truth.truth import Truth

_SHORTLIST = 12
_MIN_SIMILARITY = 0.5


def likely_members(truth: Truth, source: PythonSource, use: ast.Attribute) -> tuple[str, ...]:
    """Known names that are near in spelling, with a lead for those that this file uses."""
    name = use.attr
    candidates = {
        *nearest(name, truth.words_near(name), _SHORTLIST),
        *nearest(name, [*source.attributes, *BUILTIN_MEMBERS], _SHORTLIST),
        *_respellings(name),
    }

    def score(candidate: str) -> float:
        uses = source.attributes.get(candidate, ())
        on_same_receiver = any(last_name(other.value) == last_name(use.value) for other in uses)
        lead = 0.04 * (bool(uses) + on_same_receiver + (candidate in BUILTIN_MEMBERS))
        return similarity(name, candidate) + lead

    ranked = sorted((-score(candidate), candidate) for candidate in candidates - {name})
    close = (candidate for score, candidate in ranked if -score >= _MIN_SIMILARITY)
    known = (candidate for candidate in close if is_known_name(truth, source, candidate))
    return tuple(itertools.islice(known, 3))


def _respellings(name: str) -> set[str]:
    """The name with a word dropped, in another style or in another number."""
    parts = name_parts(name)
    lists = [parts, *(parts[:index] + parts[index + 1 :] for index in range(len(parts)))]
    lead = name[: len(name) - len(name.lstrip("_"))]
    spellings = {name.removesuffix("s"), f"{name}s"}
    for words in filter(None, lists):
        camel = words[0] + "".join(word.title() for word in words[1:])
        styles = ("_".join(words), "".join(words), camel, camel[0].upper() + camel[1:])
        spellings.update(lead + (style.upper() if name.isupper() else style) for style in styles)
    return spellings
