"""Edits a user's YAML as text, so that its comments, order and line ends survive."""

from __future__ import annotations

import importlib.resources
import textwrap
from pathlib import Path
from typing import Any

import yaml

from factlint.errors import UsageError


def template(name: str, **values: str) -> str:
    text = importlib.resources.files("factlint.hooks").joinpath(name).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"<{key}>", value)
    return text


def load(text: str) -> Any:
    """Structure only, so that GitLab's own tags, such as `!reference`, are no obstacle."""
    return yaml.load(text, yaml.BaseLoader)


class Document:
    """A YAML file that holds a mapping, or does not exist yet."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self._path = root / name
        try:
            self.text = self._path.read_bytes().decode() if self._path.exists() else ""
            self.data = load(self.text) or {}
        except (UnicodeError, yaml.YAMLError) as error:
            raise UsageError(f"{name} was left alone: it is not YAML in UTF-8: {error}") from error
        if not isinstance(self.data, dict):
            raise UsageError(f"{name} was left alone: it does not hold a mapping")

    def entry(self, key: str) -> tuple[yaml.Node, yaml.Node]:
        """The nodes of a top-level key and its value."""
        root = yaml.compose(self.text, yaml.BaseLoader)
        assert root
        return next((name, value) for name, value in root.value if name.value == key)

    def with_block(self, block: str, after: yaml.Node | None = None, indent: int = 0) -> str:
        """The text with a block put below a node, or at the end."""
        newline = "\r\n" if "\r\n" in self.text else "\n"
        cut = self._end_of(after) if after else len(self.text)
        head = self.text[:cut]
        head += newline if head and not head.endswith("\n") else ""
        return head + textwrap.indent(block, " " * indent).replace("\n", newline) + self.text[cut:]

    def without(self, first: yaml.Node, last: yaml.Node) -> str:
        """The text less the lines from one node to another."""
        start = self.text.rfind("\n", 0, first.start_mark.index) + 1
        return self.text[:start] + self.text[self._end_of(last) :]

    def save(self, text: str, expected: dict[str, Any], otherwise: str) -> None:
        """Write the text only if it means what was intended. An emptied file is deleted."""
        try:
            intended = (load(text) or {}) == expected
        except yaml.YAMLError:
            intended = False
        if not intended:
            raise UsageError(f"{self.name} has a layout that cannot be edited safely; {otherwise}")
        if text.strip():
            self._path.write_bytes(text.encode())
        else:
            self._path.unlink()

    def _end_of(self, node: yaml.Node) -> int:
        """The end of the node's last line. A block's own end lies past the comments below it."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        return self.text.find("\n", node.end_mark.index - 1) + 1 or len(self.text)
