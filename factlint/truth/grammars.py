"""Parses text with a tree-sitter grammar, which is loaded only when it is needed."""

from __future__ import annotations

import functools
import importlib
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser


def syntax_tree(language: str, text: str) -> Node:
    """Each character is given as one byte, so that the nodes' offsets are the text's."""
    source = re.sub(r"[^\x01-\x7f]", "x", text).encode() + b"\n"
    return _parser(language).parse(source).root_node


@functools.cache
def _parser(language: str) -> Parser:
    from tree_sitter import Language, Parser

    return Parser(Language(importlib.import_module(f"tree_sitter_{language}").language()))
