"""The names in generated protobuf modules, which hold them only in a serialised descriptor."""

from __future__ import annotations

import ast

from factlint.truth.python.syntax.source import sources_at
from factlint.truth.tree import fact
from factlint.truth.truth import Truth


def is_message_field(truth: Truth, name: str) -> bool:
    # Each name follows its length.
    return len(name) < 128 and bytes([len(name)]) + name.encode() in _descriptors(truth)


@fact
def _descriptors(truth: Truth) -> bytes:
    sources = sources_at(truth, truth.paths("*_pb2.py"))
    values = (node.value for source in sources for node in source.nodes(ast.Constant))
    return b"".join(value for value in values if isinstance(value, bytes))
