"""INI as configparser reads it, but with each key's case kept and `[DEFAULT]` as a section."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator

from factlint.truth.data.node import Malformed, Node
from factlint.truth.file import File

_SPELLING = re.compile(r"(?m)^[ \t]*[#;].*|(?P<shown>\S)")
_DELIMITER = re.compile(r"\s*[=:][ \t]*")


class _NumberingParser(configparser.RawConfigParser):
    """Prefixes each key with its line number, which configparser does not otherwise tell."""

    line = 0

    def numbered(self, lines: list[str]) -> Iterator[str]:
        for line in lines:
            self.line += 1
            yield line

    def optionxform(self, optionstr: str) -> str:
        return f"{self.line} {optionstr}"


def read(file: File) -> tuple[Node, ...]:
    parser = _NumberingParser(strict=False, default_section="\n")
    try:
        parser.read_file(parser.numbered(file.lines))
    except configparser.MissingSectionHeaderError as error:
        problem = "a [section] header must come first"
        raise Malformed(file, file.offset(error.lineno), "INI", problem) from error
    except configparser.ParsingError as error:
        problem = "expected a [section] header or `key = value`"
        raise Malformed(file, file.offset(error.errors[0][0]), "INI", problem) from error
    root = Node(file, "mapping", 0, len(file.text))
    for number, line in enumerate(file.lines, 1):
        header = parser.SECTCRE.match(line.strip())
        if header and (name := header["header"]) in parser and name not in root.entries:
            key = _word(file, number, name)
            entries = [_entry(file, *item) for item in parser.items(name)]
            section = Node(file, "mapping", key.start, entries[-1][1].end if entries else key.end)
            section.entries = {entry[0].text: entry for entry in entries}
            root.entries[name] = key, section
    return (root,)


def _word(file: File, line: int, text: str) -> Node:
    start = file.text.index(text, file.offset(line))
    return Node(file, "scalar", start, start + len(text), text, text)


def _entry(file: File, numbered_key: str, text: str) -> tuple[Node, Node]:
    line, _, name = numbered_key.partition(" ")
    key = _word(file, int(line), name)
    delimiter = _DELIMITER.match(file.text, key.end)
    start = end = delimiter.end() if delimiter else key.end
    shown = (match for match in _SPELLING.finditer(file.text, start) if match["shown"])
    for _, match in zip("".join(text.split()), shown, strict=False):
        end = match.end()
    return key, Node(file, "scalar", start, end, text, text, spelling=_SPELLING)
