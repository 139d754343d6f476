"""A Markdown file's links, code, headings and prose, each with its place in the text."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from factlint.errors import Unreadable
from factlint.model import Span
from factlint.truth.file import File

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MARKDOWN_FILES = ("*.md", "*.markdown", "*.mdc")
MAX_MARKDOWN_CHARACTERS = 1_000_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:[\w#\"'].*\n)(?:.*\n)*?)---[ \t]*(?:\n|$)")


@dataclass(frozen=True)
class Piece:
    """A code span's content, a run of plain text, or where a link leads."""

    text: str
    span: Span


@dataclass
class Passage:
    """A paragraph, a heading, a table's row or a block of HTML."""

    line: int
    code: list[Piece] = field(default_factory=list)
    prose: list[Piece] = field(default_factory=list)
    links: list[Piece] = field(default_factory=list)
    # From 1 to 6 for a heading.
    level: int = 0
    # As it is shown, without markup.
    text: str = ""


@dataclass(frozen=True)
class Fence:
    language: str
    # Without the indentation or the `>` marks of the blocks around it.
    text: str
    # The line of its first line of code.
    line: int


class Markdown:
    def __init__(self, file: File) -> None:
        if len(file.text) > MAX_MARKDOWN_CHARACTERS:
            limit = f"is over the limit of {MAX_MARKDOWN_CHARACTERS:,} characters"
            raise Unreadable(file.path, limit)
        self.file = file
        self.passages: list[Passage] = []
        self.fences: list[Fence] = []
        # The `id` and `name` attributes of its HTML.
        self.html_ids: set[str] = set()
        header = _FRONT_MATTER.match(file.text)
        self.front_matter = header[1] if header else ""
        self._cursor = self._end = 0
        self._definitions: dict[str, Piece] = {}
        skipped = header[0] if header else ""
        self._read(_parser().parse("\n" * skipped.count("\n") + file.text[len(skipped) :]))

    @property
    def links(self) -> list[Piece]:
        """Of links and images. One that is made by reference is placed at its definition."""
        return list(dict.fromkeys(link for passage in self.passages for link in passage.links))

    @property
    def headings(self) -> list[Passage]:
        return [passage for passage in self.passages if passage.level]

    def _read(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.type == "definition":
                self._enter(token)
                self._locate("]:")
                self._definitions.setdefault(token.meta["id"], self._locate(token.meta["url"]))
        for token in tokens:
            if token.type in ("paragraph_open", "heading_open", "tr_open", "html_block"):
                level = int(token.tag[1]) if token.type == "heading_open" else 0
                self.passages.append(Passage(self._enter(token), level=level))
            if token.type == "fence":
                language = re.match(r"[\w+-]*", token.info.strip())
                name = language[0].lower() if language else ""
                self.fences.append(Fence(name, token.content, self._enter(token) + 1))
            elif token.type == "code_block":
                self.fences.append(Fence("", token.content, self._enter(token)))
            elif token.type == "html_block":
                self._read_html(token.content)
            elif token.type == "inline":
                self._read_inline(token.children or [])

    def _read_inline(self, tokens: list[Token]) -> None:
        passage = self.passages[-1]
        opened: list[Token] = []
        for token in tokens:
            if token.type == "code_inline":
                self._locate(token.markup)
                passage.code.append(self._locate(token.content))
                self._locate(token.markup)
            elif token.type == "text" and token.content.strip():
                passage.prose.append(self._locate(token.content))
            elif token.type == "html_inline":
                self._read_html(token.content)
            elif token.type == "link_open":
                opened.append(token)
            elif token.type in ("link_close", "image"):
                self._read_link(opened.pop() if token.type == "link_close" else token)
            if token.type in ("text", "code_inline", "softbreak"):
                passage.text += token.content or " " * (token.type == "softbreak")

    def _read_link(self, token: Token) -> None:
        if label := token.meta.get("label"):
            # A footnote of one word looks like a link's definition.
            if not label.startswith("^"):
                self.passages[-1].links.append(self._definitions[label])
        elif token.markup != "autolink":
            self._locate("](")
            target = token.attrs.get("href") or token.attrs.get("src") or ""
            self.passages[-1].links.append(self._locate(str(target)))

    def _read_html(self, text: str) -> None:
        for name, value in _html_attributes(text):
            if name in ("id", "name"):
                self.html_ids.add(value)
            elif name in ("href", "src"):
                self.passages[-1].links.append(self._locate(value))

    def _enter(self, block: Token) -> int:
        assert block.map
        first, last = block.map[0] + 1, min(block.map[1], len(self.file.lines))
        self._cursor = self.file.offset(first)
        self._end = self.file.offset(last) + len(self.file.lines[last - 1])
        return first

    def _locate(self, text: str) -> Piece:
        """The parser places blocks only, so what is in one is looked for in order."""
        start = self.file.text.find(text, self._cursor, self._end)
        end = start + len(text)
        if start < 0:
            # It was unescaped, or joined from two lines.
            pattern = "".join(r"[\s>]+" if c == " " else rf"\\?{re.escape(c)}" for c in text[:200])
            found = re.compile(pattern).search(self.file.text, self._cursor, self._end)
            start, end = found.span() if found else (self._cursor, self._cursor)
        self._cursor = end
        return Piece(text, self.file.span(start, end))


def markdown(file: File) -> Markdown:
    """Raises `Unreadable` if the file is not text, or is too long."""
    return file.derive(Markdown)


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    class Verbatim(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return url

    options = {"store_labels": True, "inline_definitions": True}
    return Verbatim("commonmark", options).enable(["table", "strikethrough"])


def _html_attributes(text: str) -> list[tuple[str, str]]:
    from html.parser import HTMLParser

    found: list[tuple[str, str]] = []

    class Collector(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            found.extend((name, value) for name, value in attrs if value)

    # Before Python 3.13 it fails an assertion on a marked section that it does not know.
    Collector().feed(text.replace("<![", "<!"))
    return found
