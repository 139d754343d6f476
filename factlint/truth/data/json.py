"""JSON, with comments and trailing commas allowed. The standard library judges the syntax."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.truth.data.node import MAX_DEPTH, TOO_DEEP, Malformed, Node, string_node
from factlint.truth.file import File

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(?P<extra>//.*|/\*(?s:.*?)(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(?P<extra>,)(?=\s*[\]}}])")
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]|[^\s\[\]{{}},:]+")


def read(file: File) -> tuple[Node, ...]:
    text = _blank(_TRAILING_COMMA, _blank(_COMMENT, file.text))
    if not text.strip():
        return ()
    _check_syntax(file, text)
    tokens = _TOKEN.finditer(text)
    return (_value(file, next(tokens), tokens, 0),)


def check_plain_json(file: File) -> None:
    """Raises `Malformed` unless the file is JSON without comments or trailing commas."""
    _check_syntax(file, file.text)


def _check_syntax(file: File, text: str) -> None:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise Malformed(file, error.pos, "JSON", error.msg.removesuffix(" at")) from error
    except RecursionError:
        raise Unreadable(file.path, TOO_DEEP) from None
    except ValueError as error:
        raise Unreadable(file.path, "has a number that is too long") from error


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]) if match["extra"] else match[0], text)


def _value(file: File, token: re.Match[str], tokens: Iterator[re.Match[str]], depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise Unreadable(file.path, TOO_DEEP)
    written, (start, end) = token[0], token.span()
    if written.startswith('"'):
        text = json.loads(written) if "\\" in written else written[1:-1]
        return string_node(file, start, end, text)
    if written not in "[{":
        return Node(file, "scalar", start, end, written, json.loads(written))
    children = []
    while (token := next(tokens))[0] not in "]}":
        children.append(_value(file, token, tokens, depth + 1))
    if written == "[":
        return Node(file, "sequence", start, token.end(), items=children)
    pairs = zip(children[::2], children[1::2], strict=True)
    entries = {key.text: (key, value) for key, value in pairs}
    return Node(file, "mapping", start, token.end(), entries=entries)
