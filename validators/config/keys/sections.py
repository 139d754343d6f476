"""The part of a config file that an expression holds."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from factlint.api import File, Unreadable
from factlint.api.data import Format, Node, document
from factlint.api.python import Definition, pairs_of

# The step into every item of a list or value of a mapping.
ANY = "*"
INI_DEFAULTS = "DEFAULT"
Keys = tuple[str, ...]


@dataclass(frozen=True)
class Section:
    """Each node is one thing that the value may be, or one layer that was merged into it."""

    nodes: tuple[Node, ...] = ()
    # The files' top levels. Without any, the nodes are only dictionaries written in Python.
    roots: tuple[Node, ...] = ()
    keys: Keys = ()
    # The variables that the value passed through, each with the keys that lead from it to here.
    holders: tuple[tuple[Definition, Keys], ...] = ()
    is_default: bool = False
    is_partial: bool = False
    is_ini: bool = False
    # Its keys are also read as attributes.
    has_attributes: bool = False

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for node in self.nodes for name in self._entries(node)))

    @property
    def is_closed(self) -> bool:
        """Whether `names` are all the keys that the files give it."""
        filled = [node for node in self.nodes if node.kind != "scalar" or node.value or node.tag]
        is_loaded = any(node.file is root.file for node in filled for root in self.roots)
        return is_loaded and all(node.kind == "mapping" and not node.tag for node in filled)

    def label(self, *below: str) -> str:
        return ".".join((*self.keys, *below))

    def child(self, key: str) -> Section:
        if key == ANY:
            found = [child for node in self.nodes for child in node.children()]
        else:
            found = [
                value
                for node in self.nodes
                for name, (_, value) in self._entries(node).items()
                if name == key or self._folds_to(name, key)
            ]
        # What lies below a custom tag, or below a computed default, is anyone's guess.
        found += [node for node in self.nodes if node.tag]
        holders = tuple((holder, (*keys, key)) for holder, keys in self.holders)
        nodes = tuple(dict.fromkeys(found))
        return replace(self, nodes=nodes, keys=(*self.keys, key), holders=holders)

    def _entries(self, node: Node) -> dict[str, tuple[Node, Node]]:
        if not self.is_ini:
            return node.entries
        if not self.keys:
            return {INI_DEFAULTS: (node, Node(node.file, "mapping", 0, 0)), **node.entries}
        defaults = (pair for root in self.roots for pair in root.pairs(INI_DEFAULTS))
        return {key.text: (key, value) for key, value in defaults} | node.entries

    def _folds_to(self, name: str, key: str) -> bool:
        return self.is_ini and bool(self.keys) and name.lower() == key.lower()


def merged(sections: Iterable[Section | None]) -> Section | None:
    """All of the sections at once. None, which is an unknown value, absorbs the others."""
    known: list[Section] = []
    for section in sections:
        if section is None:
            return None
        known.append(section)
    return Section(
        nodes=tuple(dict.fromkeys(node for section in known for node in section.nodes)),
        roots=tuple(dict.fromkeys(root for section in known for root in section.roots)),
        keys=next((section.keys for section in known if section.roots), ()),
        holders=tuple(dict.fromkeys(holder for section in known for holder in section.holders)),
        is_default=any(section.is_default for section in known),
        is_partial=any(section.is_partial for section in known),
        is_ini=any(section.is_ini for section in known),
        has_attributes=any(section.has_attributes for section in known),
    )


def loaded(files: Sequence[File], format: Format | None) -> Section | None:
    try:
        roots = tuple(document(file, format) for file in files)
    except Unreadable:
        return None
    return Section(roots, roots, is_ini=format == "ini") if roots else None


def literal_node(file: File, expression: ast.expr) -> Node:
    """A Python literal as a node. What is computed gets a tag, as if YAML could not read it."""
    start = file.offset(getattr(expression, "lineno", 1))
    node = Node(file, "scalar", start, start)
    if isinstance(expression, ast.Dict):
        node.kind = "mapping"
        for key, value in pairs_of(expression):
            if isinstance(key, ast.Constant):
                node.entries[str(key.value)] = literal_node(file, key), literal_node(file, value)
            elif key is not None:
                node.tag = "computed"
    elif not isinstance(expression, ast.Constant) and getattr(expression, "elts", None) != []:
        node.tag = "computed"
    return node
