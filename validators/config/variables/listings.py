"""The files that list environment variables. Their values are never kept."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from factlint.api import DOTENV_FILES, File, Truth, Unreadable, fact, is_test
from factlint.api.ci import (
    GITHUB_WORKFLOWS,
    GITLAB_ROOT,
    configuration,
    pipeline_variables,
    workflow_variables,
)
from factlint.api.containers import DOCKERFILES, all_compose_files, dockerfile, service_variables
from factlint.api.data import Node, document
from factlint.api.shell import Snippet

_NOT_DOTENV = re.compile(r"\.(py|[jt]s|md|rst|json|ya?ml|toml|enc|gpg|vault)$")
_COMMENTED_OUT = re.compile(r"(?m)^[ \t]*#+(?=[ \t]*(?:export +)?[A-Z][A-Z0-9_]+=)")


@dataclass(frozen=True, eq=False)
class Listing:
    """The variables that are set together: in one file, or for one service."""

    file: File
    entries: dict[str, Snippet]
    is_dotenv: bool = False
    # They are for the project's code, rather than for a tool or somebody else's image.
    is_own: bool = False


@fact
def listings(truth: Truth) -> tuple[Listing, ...]:
    files = truth.files(*DOTENV_FILES)
    found = [listing for file in files if (listing := _readable(file, dotenv_listing))]
    found += [listing for root in all_compose_files(truth) for listing in _services(root)]
    for patterns, read in _OTHER_FILES:
        found += filter(None, (_readable(file, read) for file in truth.files(*patterns)))
    return tuple(listing for listing in found if not is_test(listing.file.path))


@fact
def dotenv_names(truth: Truth) -> dict[str, tuple[str, ...]]:
    return {found.file.path: tuple(found.entries) for found in listings(truth) if found.is_dotenv}


def dotenv_listing(file: File) -> Listing:
    """An entry that is commented out counts: it shows a variable that may be set."""
    from dotenv.parser import parse_stream

    entries: dict[str, Snippet] = {}
    text = _COMMENTED_OUT.sub(lambda match: " " * len(match[0]), file.text)
    offset = 0
    if _NOT_DOTENV.search(file.name):
        return Listing(file, {}, is_dotenv=True, is_own=True)
    for binding in parse_stream(io.StringIO(text)):
        if binding.key and re.fullmatch(r"\w+", binding.key):
            start = text.index(binding.key, offset)
            entries.setdefault(binding.key, Snippet.of(file, start, start + len(binding.key)))
        offset += len(binding.original.string)
    return Listing(file, entries, is_dotenv=True, is_own=True)


def _services(root: Node) -> Iterator[Listing]:
    names = service_variables(root)
    for service in root.select("services", "*"):
        tables = service.select("environment")
        own = [name for name in names if any(name.span.overlaps(t.span) for t in tables)]
        yield Listing(root.file, _by_name(own), is_own=service.get("build") is not None)


def _by_name(names: list[Snippet]) -> dict[str, Snippet]:
    return {name.text: name for name in reversed(names)}


def _image(file: File) -> Listing:
    return Listing(file, _by_name(dockerfile(file).variables))


def _workflow(file: File) -> Listing:
    return Listing(file, _by_name(workflow_variables(document(file))))


def _pipeline(file: File) -> Listing:
    return Listing(file, _by_name(pipeline_variables(configuration(file))))


_OTHER_FILES = ((DOCKERFILES, _image), (GITHUB_WORKFLOWS, _workflow), ((GITLAB_ROOT,), _pipeline))


def _readable(file: File, read: Callable[[File], Listing]) -> Listing | None:
    try:
        return file.derive(read)
    except Unreadable:
        return None
