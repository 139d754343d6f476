"""What an edit takes away from Django's derived names."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator

from factlint.errors import Unreadable
from factlint.truth.edits import Edit, Withdrawn
from factlint.truth.file import File
from factlint.truth.frameworks.django.urlconf import read_urlconf
from factlint.truth.python.members.removals import stays_in_functions
from factlint.truth.python.resolution.definitions import classes_in, own_members
from factlint.truth.python.syntax.source import python_source
from factlint.truth.texts import python_mentioning

# Each name that a file offers, with what it depends on; then its line.
_Offers = dict[tuple[str, str], int]
_RELATED_NAME = re.compile(r"""related_(?:query_)?name\s*=\s*["'](\w+)""")
_RELATION = re.compile(r"(?:Key|OneToOneField|ManyToManyField)\(\s*([^,)]*)")


def removed_model_names(edit: Edit) -> Iterator[Withdrawn]:
    """Members, models and reverse relations that went, under every spelling that derives."""
    if edit.path.endswith(".py") and stays_in_functions(edit):
        return
    for name, line in _lost(edit, "models", _model_offers):
        for word in (name, f"{name}_id", f"get_{name}_display"):
            yield Withdrawn(word, line)
        # The word index holds `author__name` whole, so paths are found by a search.
        yield from (Withdrawn(path, line) for path in _paths_through(edit, name))


def removed_url_names(edit: Edit) -> Iterator[Withdrawn]:
    """Names and namespaces that went. A new `app_name` moves all of a module's names."""
    for name, line in _lost(edit, "urlpatterns", _url_offers):
        yield Withdrawn(name, line)


def _lost(edit: Edit, mark: str, offers: Callable[[File], _Offers]) -> list[tuple[str, int]]:
    with contextlib.suppress(Unreadable):
        if edit.before and edit.path.endswith(".py") and mark in edit.before.text:
            return [(name, line) for (name, _), line in edit.lost(offers).items()]
    return []


def _model_offers(file: File) -> _Offers:
    offers: _Offers = {}
    source = python_source(file)
    if "models" not in file.path and "models.Model" not in file.text:
        return offers
    for cls in classes_in(source):
        offers[cls.name, ""] = cls.line
        for name, nodes in own_members(cls).items():
            value = source.assigned(nodes[0])
            text = file.text_of(source.span(value)) if value else ""
            line = getattr(nodes[0], "lineno", cls.line)
            offers[name, f"{cls.name} {'choices' in text}"] = line
            if relation := _RELATION.search(text):
                lowered = cls.name.lower()
                for reverse in _RELATED_NAME.findall(text) or (lowered, f"{lowered}_set"):
                    offers[reverse, f"{cls.name} {relation[1]}"] = line
    return offers


def _paths_through(edit: Edit, name: str) -> set[str]:
    words = (
        word for file in python_mentioning(edit.tree, "import") for word in file.derive(_paths)
    )
    return {word for word in words if name in word.split("__")}


def _paths(file: File) -> set[str]:
    return set(re.findall(r"\b[^\W_]\w*__\w+", file.text))


def _url_offers(file: File) -> _Offers:
    conf = file.derive(read_urlconf)
    offers = {(name, str(conf.app_name)): urls[0].line for name, urls in conf.literal.items()}
    for include in conf.includes:
        offers |= {(namespace, ""): include.target.lineno for namespace in include.namespaces}
    return offers | {(base.replace("\\", ""), ""): 1 for base in conf.basenames if base}
