"""Values in data files that name something else."""

from __future__ import annotations

from factlint.model import Evidence
from factlint.truth.answer import Absent, Answer, Present
from factlint.truth.data.node import Node
from factlint.truth.snippet import Snippet


def snippet_of(node: Node) -> Snippet:
    return Snippet(node.text, node.span_of)


def snippets(node: Node, *path: str) -> list[Snippet]:
    """The strings that `Node.strings` finds."""
    return [snippet_of(found) for found in node.strings(*path) if isinstance(found.value, str)]


def lookup_key(root: Node, table: tuple[str, ...], name: str) -> Answer[Node]:
    """Whether the mapping under the keys `table` has this key."""
    node = root.get(*table)
    if node and (found := node.get(name)):
        return Present(found)
    note = f"lists the {table[-1]}" if node else f"has no {table[-1]}"
    evidence = Evidence(root.file.path, node.line if node else None, note)
    return Absent(name, root.file.path, (evidence,), tuple(node.entries if node else ()))
