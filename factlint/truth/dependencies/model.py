"""What one file declares."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from factlint.model import Span
from factlint.truth.data.node import Node
from factlint.truth.python.locations.distributions import normalise

Role = Literal["runtime", "extra", "development", "build", "constraint"]
_LINE = re.compile(r"(?m)^[ \t]*([^#\s](?:\\\n|.)*?)(?:[ \t]+#.*)?$")
_OPTIONS = re.compile(r"\s+--?[a-zA-Z].*")
# With no name given, an address goes by its repository's or its archive's.
_BARE_URL = re.compile(
    r"(?:-e )?[\w+]+://[^/\s]+/(?:\S*/(?=[\w.]+-\d[^/\s]*\.whl)|[^/\s]+/)"
    r"([A-Za-z](?:\w|-(?!\d))*)"
)
_EGG = re.compile(r"[#&]egg=([\w.-]+)")


@dataclass(frozen=True)
class Stated:
    """A text, and where it is written."""

    text: str
    span: Span


@dataclass(frozen=True)
class Dependency:
    # Normalised: `pyyaml`, `python-dotenv`.
    name: str
    span: Span
    role: Role = "runtime"
    # The name of its extra, group or environment.
    group: str = ""
    # In PEP 440 form, whichever tool's syntax it was written in. Empty allows any version.
    specifier: str = ""
    extras: frozenset[str] = frozenset()
    marker: str = ""
    # A URL, a path, or the name of a special source; empty if it comes from the usual index.
    origin: str = ""


@dataclass(frozen=True)
class Manifest:
    path: str
    # The project's own normalised name.
    name: str = ""
    dependencies: tuple[Dependency, ...] = ()
    # It states what the project needs to run, be that nothing.
    declares_runtime: bool = False
    # Some dependencies are computed, so that reading does not show them all.
    is_partial: bool = False
    # Requirements files that it takes in, relative to its folder.
    includes: tuple[str, ...] = ()
    requires_python: Stated | None = None
    classifiers: tuple[Stated, ...] = ()
    # The URL that replaces the default index, and other places that packages may come from.
    index: str = ""
    extra_indexes: tuple[str, ...] = ()


def parse_requirement(text: str, span: Span, role: Role, group: str = "") -> Iterator[Dependency]:
    """The dependency in a PEP 508 string or a line of pip's; none if it names no distribution."""
    from packaging.requirements import InvalidRequirement, Requirement

    text = text.replace("\\\n", " ").strip()
    if named := _EGG.search(text) or _BARE_URL.match(text):
        yield Dependency(normalise(named[1]), span, role, group, origin=text)
        return
    try:
        parsed = Requirement(_OPTIONS.sub("", text.removeprefix("-e ")))
    except InvalidRequirement:
        return
    is_archive = parsed.name.endswith((".whl", ".zip", ".tar.gz"))
    yield Dependency(
        normalise(parsed.name.partition("-")[0] if is_archive else parsed.name),
        span,
        role,
        group,
        str(parsed.specifier),
        frozenset(map(normalise, parsed.extras)),
        str(parsed.marker or ""),
        parsed.url or (text if is_archive or text.startswith("-e ") else ""),
    )


def logical_lines(text: str) -> Iterator[tuple[str, int, int]]:
    """Each line without its comment, continuations included, and where it starts and ends."""
    return ((line[1], *line.span(1)) for line in _LINE.finditer(text))


def listed(nodes: list[Node], role: Role, group: str = "") -> Iterator[Dependency]:
    """The dependencies in strings that each hold one, or one on each line."""
    for node in nodes:
        for line, start, end in logical_lines(node.text):
            yield from parse_requirement(line, node.span_of(start, end), role, group)


def stated(nodes: list[Node]) -> tuple[Stated, ...]:
    """Each line of these strings."""
    return tuple(
        Stated(line, node.span_of(start, end))
        for node in nodes
        for line, start, end in logical_lines(node.text)
    )
