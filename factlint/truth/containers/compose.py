"""Compose files, and which of them are used together."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from factlint.changes.patterns import matcher
from factlint.truth.answer import Absent, Answer, either
from factlint.truth.data.documents import document_at
from factlint.truth.data.node import Node
from factlint.truth.data.references import lookup_key, snippet_of, snippets
from factlint.truth.snippet import Snippet, resolve_path
from factlint.truth.tree import Tree, fact, folders_above, join

_DEFAULT_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
COMPOSE_FILES = tuple(
    f"{stem}.{suffix}"
    for stem in ("*compose*", "compose/*", "docker/*", "local", "production")
    for suffix in ("yml", "yaml")
)


def is_compose(root: Node) -> bool:
    """Other tools have a `services` key too, but not with such settings below it."""
    keys = {key.text for key, _ in root.pairs("services", "*")}
    named = matcher(("*compose*",))(root.file.path) and bool(keys or root.get("include"))
    is_other = any(root.get(key) for key in ("jobs", "stages", "steps", "pipelines", "kind"))
    return not is_other and (named or bool(keys & {"image", "build"}))


@fact
def all_compose_files(tree: Tree) -> tuple[Node, ...]:
    paths = sorted(tree.mentioning("services") & {*tree.paths(*COMPOSE_FILES)})
    roots = (document_at(tree, path) for path in paths)
    return tuple(root for root in roots if root and is_compose(root))


def is_default_name(name: str) -> bool:
    return name in _DEFAULT_NAMES


def default_files(tree: Tree, folder: str) -> list[str]:
    """What `docker compose` reads when it is run in a folder with no `-f`."""
    for place in (folder, *folders_above(folder)):
        if found := [path for name in _DEFAULT_NAMES if tree.file(path := join(place, name))]:
            overrides = (name.replace(".", ".override.") for name in _DEFAULT_NAMES)
            return found + [path for name in overrides if tree.file(path := join(place, name))]
    return []


def with_includes(tree: Tree, paths: Iterable[str]) -> list[Node] | None:
    """The files and all that they include; None if one of them cannot be read."""
    pending: list[str | None] = list(paths)
    found: dict[str, Node] = {}
    while pending:
        path = pending.pop(0)
        root = document_at(tree, path, "yaml") if path else None
        if path is None or root is None:
            return None
        if path not in found:
            found[path] = root
            named = [*snippets(root, "include"), *snippets(root, "include", "*", "path")]
            pending += [resolve_path(root.file.folder, word.text) for word in named]
    return list(found.values())


def lookup_section(roots: list[Node] | None, section: str, name: str) -> Answer[Node]:
    """Whether any of the files defines the name among its `services`, `volumes`..."""
    answer = either([lookup_key(root, (section,), name) for root in roots or ()])
    if not isinstance(answer, Absent):
        return answer
    services = (pair for root in roots or () for pair in root.pairs(section))
    meant = [key.text for key, value in services if value.text_at("container_name") == name]
    return replace(answer, alternatives=tuple(dict.fromkeys(meant))) if meant else answer


def service_variables(root: Node) -> list[Snippet]:
    """The environment variables and build arguments that a file's services are given."""
    tables = [*root.select("services", "*", "environment")]
    tables += root.select("services", "*", "build", "args")
    keyed = [snippet_of(key) for table in tables for key, _ in table.pairs()]
    listed = [item.partition("=")[0] for table in tables for item in snippets(table)]
    return keyed + listed
