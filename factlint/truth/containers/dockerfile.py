"""A Dockerfile's stages and instructions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.grammars import syntax_tree
from factlint.truth.snippet import HOLE, Snippet

_NAMES = ("Dockerfile", "dockerfile", "Containerfile")
DOCKERFILES = tuple(pattern for name in _NAMES for pattern in (name, f"*.{name}", f"{name}[._-]*"))
# Templates, and files that are only named after Dockerfiles.
_OTHER_SUFFIX = re.compile(
    r"\.(dockerignore|j2|jinja2?|in|tmpl|tpl|template|md|rst|txt|pyi?|[jt]s|go|rs|sh|json|ya?ml)$"
)
_WORD = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+"""
_PYTHON_IMAGE = r"(?:(?:^|/)python:|(?:^|/)pypy:|astral-sh/uv:\S*python)(\d\.\d+)"


@dataclass(frozen=True)
class Instruction:
    # In upper case.
    keyword: str
    # The leading `--name=value` options.
    options: tuple[tuple[str, Snippet], ...]
    # All after the options, with continued lines joined.
    rest: Snippet

    def values(self, option: str) -> list[Snippet]:
        return [value for name, value in self.options if name == option]

    @property
    def is_list(self) -> bool:
        """It is in the JSON form, which no shell reads."""
        return bool(re.fullmatch(r'(?s)\[\s*".*"\s*\]\s*', self.rest.text))

    @property
    def words(self) -> list[Snippet]:
        if self.is_list:
            return self.rest.find_all(r'"((?:\\.|[^"\\])*)"')
        return [word.sub("[\"']", "") for word in self.rest.find_all(_WORD)]

    @property
    def assignments(self) -> list[tuple[Snippet, Snippet | None]]:
        """The names and values of an `ARG` or an `ENV`."""
        words = self.words
        if self.keyword == "ENV" and words[1:] and "=" not in words[0].text:
            return [(words[0], words[1] if len(words) == 2 else None)]
        pairs = ((word, *word.partition("=")) for word in words)
        return [(name, value if "=" in word.text else None) for word, name, value in pairs]


@dataclass
class Stage:
    # The image or stage that it starts from, with the defaults of `ARG`s filled in.
    base: Snippet
    # In lower case; empty if it has none.
    name: str
    instructions: list[Instruction] = field(default_factory=list)

    @property
    def python(self) -> Snippet | None:
        return image_python(self.base)


@dataclass
class Dockerfile:
    stages: list[Stage] = field(default_factory=list)
    # Each name that an `ARG` or an `ENV` defines.
    variables: list[Snippet] = field(default_factory=list)


def image_python(image: Snippet) -> Snippet | None:
    """The `3.12` of `python:3.12-slim`."""
    return next(iter(image.find_all(_PYTHON_IMAGE)), None)


def expand(word: Snippet, variables: Mapping[str, str]) -> Snippet:
    """Fills in `$NAME` and `${NAME}`. Anything else that starts with `$` becomes a hole."""
    reference = r"\$(?:\{(\w+)\}|(\w+)|\{[^}]*\}+)"
    return word.sub(reference, lambda match: variables.get(match[1] or match[2], HOLE))


def dockerfile(file: File) -> Dockerfile:
    """A template, or a file that only has such a name, has no stages. Raises `Unreadable`."""
    return file.derive(_read)


def _read(file: File) -> Dockerfile:
    found = Dockerfile()
    defaults: dict[str, str] = {}
    if _OTHER_SUFFIX.search(file.name):
        return found
    for instruction in _instructions(file):
        if instruction.keyword in ("ARG", "ENV"):
            found.variables += [name for name, _ in instruction.assignments]
        if instruction.keyword == "FROM" and (words := instruction.words):
            name = words[2].text.lower() if len(words) > 2 else ""
            found.stages.append(Stage(expand(words[0], defaults), name))
        elif found.stages:
            found.stages[-1].instructions.append(instruction)
        elif instruction.keyword == "ARG":
            for key, value in instruction.assignments:
                defaults[key.text] = expand(value, defaults).text if value else HOLE
    return found


def _instructions(file: File) -> list[Instruction]:
    instructions = []
    for node in syntax_tree("containerfile", file.text).named_children:
        if node.is_error:
            line = node.start_point[0] + 1
            raise Unreadable(file.path, f"cannot be parsed as a Dockerfile from line {line}")
        if node.type.endswith("_instruction"):
            text = Snippet.of(file, node.start_byte, node.end_byte)
            instructions.append(_instruction(text.sub(r"[\\`][ \t]*\n(?:[ \t]*(?:#.*)?\n)*", "")))
    return instructions


def _instruction(text: Snippet) -> Instruction:
    match = re.match(r"\s*(\w*)\s*((?:--\S+\s+)*)", text.text)
    assert match
    pairs = (option.partition("=") for option in text.cut(*match.span(2)).find_all())
    options = tuple((name.text.removeprefix("--"), value) for name, value in pairs)
    return Instruction(match[1].upper(), options, text.cut(match.end()))
