"""Rewrites syntax newer than this interpreter into older syntax, without moving anything."""

from __future__ import annotations

import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Node, Parser

_NOT_LINE_BREAK = re.compile(rb"[^\n]")
_LAZY_IMPORT = re.compile(rb"(?m)^([ \t]*)lazy[ ](import|from)\b")

Rewrite = tuple[int, bytes]


def lower_new_syntax(text: str) -> str:
    """Every byte offset survives, so positions in the result are positions in the original."""
    code = bytearray(_LAZY_IMPORT.sub(rb"\1\2     ", text.encode()))
    pending = [Parser(Language(tree_sitter_python.language())).parse(bytes(code)).root_node]
    while pending:
        node = pending.pop()
        for start, replacement in _rewrites(node, code):
            code[start : start + len(replacement)] = replacement
        if node.type != "string":
            pending += node.children
    return code.decode(errors="replace")


def _rewrites(node: Node, code: bytearray) -> Iterator[Rewrite]:
    if node.type in ("function_definition", "class_definition"):
        name = node.child_by_field_name("name")
        if name and code[name.end_byte : name.end_byte + 1] == b"[":
            yield name.end_byte, _blank(code[name.end_byte : _closing(code, name.end_byte)])
    elif node.type == "type_alias_statement":
        # `type A[T] = B` becomes `A = B`.
        match = re.compile(rb"type\s+([^\s=\[(]+)").match(code, node.start_byte)
        if match:
            generic = code[match.end() : match.end() + 1] == b"["
            end = _closing(code, match.end()) if generic else match.end()
            yield node.start_byte, match[1] + _blank(code[node.start_byte + len(match[1]) : end])
    elif node.type == "except_clause":
        # `except A, B:` becomes `except A| B:`.
        yield from ((child.start_byte, b"|") for child in node.children if child.type == ",")
    elif node.type == "string":
        yield from _string_rewrites(node, code)


def _string_rewrites(node: Node, code: bytearray) -> Iterator[Rewrite]:
    opening = bytes(code[node.start_byte : node.children[0].end_byte])
    yield node.start_byte, opening.replace(b"t", b"f").replace(b"T", b"f")
    quote = opening.lstrip(b"fFrRtT")
    for field in node.children:
        inside = bytes(code[field.start_byte : field.end_byte])
        breaks = (quote, b"\\", b"#", b"\n" if len(quote) == 1 else quote)
        if field.type == "interpolation" and any(part in inside for part in breaks):
            # The claims in this field are lost, but the rest of the file is read.
            yield field.start_byte, b"{0}" + _blank(inside[3:])


def _closing(code: bytearray, start: int) -> int:
    depth = 0
    for bracket in re.compile(rb"[\[\]]").finditer(code, start):
        depth += 1 if bracket[0] == b"[" else -1
        if not depth:
            return bracket.end()
    return start


def _blank(code: bytes | bytearray) -> bytes:
    """Spaces, with each line continued by a backslash."""
    return _NOT_LINE_BREAK.sub(b" ", code).replace(b" \n", b"\\\n")
