"""Walks a script in the order that it runs, and gives each simple command its words and folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from factlint.truth.grammars import syntax_tree
from factlint.truth.snippet import HOLE, ROOT, Snippet

if TYPE_CHECKING:
    from tree_sitter import Node

_BRANCHES = {"if_statement", "elif_clause", "else_clause", "case_item", "do_group"}
_SUBSHELLS = {"subshell", "command_substitution", "process_substitution"}
_GIVES_UP = re.compile(r"\b(?:exit|return|false|die|fail\w*|abort|error)\b")
_MAX_VALUE = 4000


@dataclass(frozen=True)
class Place:
    """The folders that a command may run in. With none, nothing is known."""

    folders: tuple[str, ...] = ()
    # False if the folders are only the likely ones, as for a script that anyone can call.
    certain: bool = True

    def __or__(self, other: Place) -> Place:
        if not self.folders or not other.folders:
            return Place()
        folders = tuple(dict.fromkeys(self.folders + other.folders))
        return Place(folders, self.certain and other.certain) if len(folders) < 30 else Place()


@dataclass
class Scope:
    place: Place
    variables: dict[str, str] = field(default_factory=dict)
    # The places that `popd` and `cd -` return to.
    history: tuple[Place, ...] = ()
    # The script carries on if this command fails.
    tolerant: bool = False

    def copy(self) -> Scope:
        return replace(self, variables=dict(self.variables))

    def merge(self, branch: Scope) -> None:
        self.place |= branch.place
        for name, value in branch.variables.items():
            if self.variables.get(name) != value:
                self.variables[name] = HOLE


Run = Callable[[Sequence[Snippet], Scope], None]


class Walker:
    """Calls `run` with each command. A redirection comes as `cat` or `touch`."""

    def __init__(self, script: Snippet, run: Run) -> None:
        self._script = script
        self._run = run
        self._functions: dict[str, Node] = {}
        self._called: set[str] = set()

    def walk(self, scope: Scope) -> Iterator[Snippet]:
        """Yields what cannot be parsed: a statement or, if its end is not clear, all the rest."""
        root = syntax_tree("bash", self._script.text)
        if root.is_error:
            yield self._script
            return
        for node in root.children:
            if node.is_error:
                yield self._script.cut(min(node.start_byte, len(self._script.text)))
                return
            if node.has_error:
                yield self._script.cut(node.start_byte, node.end_byte)
            else:
                self._visit(node, scope)
        for name, body in list(self._functions.items()):
            if name not in self._called:
                self._visit(body, replace(scope.copy(), place=Place(scope.place.folders, False)))

    def _text(self, node: Node) -> str:
        return self._script.text[node.start_byte : node.end_byte]

    def _visit(self, node: Node, scope: Scope) -> None:
        if node.type == "command":
            self._command(node, scope)
        elif node.type == "function_definition":
            self._functions[self._text(node.named_children[0])] = node.named_children[-1]
        elif node.type in ("variable_assignment", "for_statement"):
            self._assign(node, scope)
        elif node.type == "file_redirect" and (target := node.child_by_field_name("destination")):
            program = "touch" if ">" in self._text(node) else "cat"
            self._run_as(program, self._words(target, scope), scope)
        elif node.type == "test_command":
            self._run_as("test", self._tested(node, scope), scope)
        elif node.type == "list" and node.children[1].type == "||":
            self._alternatives(node.children[0], node.children[-1], scope)
        elif node.type in _SUBSHELLS:
            self._visit_all(node.named_children, scope.copy())
        elif node.type in _BRANCHES:
            self._visit_all(node.named_children, branch := scope.copy())
            scope.merge(branch)
        else:
            self._visit_all(node.named_children, scope)

    def _visit_all(self, nodes: Sequence[Node], scope: Scope) -> None:
        start = scope.copy() if any(node.type.endswith("_clause") for node in nodes) else scope
        for node in nodes:
            if node.type.endswith("_clause"):
                self._visit(node, branch := start.copy())
                scope.merge(branch)
            else:
                self._visit(node, scope)

    def _alternatives(self, first: Node, second: Node, scope: Scope) -> None:
        was, branch = scope.tolerant, scope.copy()
        gives_up = bool(_GIVES_UP.search(self._text(second)))
        scope.tolerant = was or not gives_up
        self._visit(first, scope)
        scope.tolerant, branch.tolerant = was, True
        self._visit(second, branch)
        if not gives_up:
            scope.merge(branch)

    def _assign(self, node: Node, scope: Scope) -> None:
        name, *rest = node.named_children
        if node.type == "for_statement":
            scope.variables[self._text(name)] = HOLE
            self._visit_all(rest, scope)
            return
        value = "".join(self._value(part, scope) for part in rest)
        plain = node.children[1].type == "=" and len(value) < _MAX_VALUE
        scope.variables[self._text(name)] = value if plain else HOLE

    def _tested(self, node: Node, scope: Scope) -> list[Snippet]:
        if node.type.endswith(("_expression", "test_command")):
            return [word for child in node.named_children for word in self._tested(child, scope)]
        return self._words(node, scope)

    def _run_as(self, program: str, words: list[Snippet], scope: Scope) -> None:
        if words:
            self._run([words[0].meaning(program), *words], scope)

    def _command(self, node: Node, scope: Scope) -> None:
        for words in self._lines(node, scope):
            name = words[0].text
            if name not in self._functions:
                self._run(words, scope)
                continue
            # A function may write to any path that it is given.
            self._run_as("touch", words[1:], scope)
            if name not in self._called:
                self._called.add(name)
                self._visit(self._functions[name], scope)
            elif re.search(r"\bcd\s", self._text(self._functions[name])):
                scope.place = Place()

    def _lines(self, node: Node, scope: Scope) -> list[list[Snippet]]:
        """The parser sometimes runs a command on into the next line, and splits some words."""
        lines: list[list[Snippet]] = [[]]
        end = node.start_byte
        for child in node.children:
            gap = self._script.text[end : child.start_byte].replace("\\\n", "")
            if "\n" in gap:
                lines.append([])
            if child.type in ("variable_assignment", "file_redirect"):
                self._visit(child, scope.copy())
            elif lines[-1] and not gap:
                lines[-1][-1] = lines[-1][-1].meaning(HOLE)
            else:
                lines[-1] += self._words(child, scope)
            end = child.end_byte
        return [words for words in lines if words]

    def _words(self, node: Node, scope: Scope) -> list[Snippet]:
        written = self._script.cut(node.start_byte, node.end_byte)
        value = self._value(node, scope)
        splits = written.text.startswith("$") and not re.search("['\"]", written.text)
        return [written.meaning(word) for word in (value.split() if splits else [value])]

    def _value(self, node: Node, scope: Scope) -> str:
        text = self._text(node)
        match node.type:
            case "word" | "number" | "test_operator":
                return re.sub(r"\\(.)", r"\1", text) if not re.search(r"\\\w", text) else HOLE
            case "raw_string":
                return text[1:-1]
            case "string":
                value, end = "", node.start_byte + 1
                for part in node.named_children:
                    if part.type != "string_content":
                        value += self._script.text[end : part.start_byte] + self._value(part, scope)
                        end = part.end_byte
                return (value + self._script.text[end : node.end_byte - 1]).replace('\\"', '"')
            case "concatenation" | "command_name":
                return "".join(self._value(part, scope) for part in node.children)
            case "simple_expansion" | "expansion":
                return _expand(text.strip(), scope.variables, scope.place)
            case "command_substitution":
                return self._output(node, scope.copy())
        self._visit(node, scope)
        return HOLE

    def _output(self, node: Node, scope: Scope) -> str:
        """What a substitution prints, for the idioms that find a script's folder."""
        *first, last = node.named_children or [node]
        while last.type == "list":
            first, last = [*first, last.children[0]], last.children[-1]
        self._visit_all(first, scope)
        if last.type != "command":
            self._visit_all(last.named_children if last == node else [last], scope)
            return HOLE
        words = [word for line in self._lines(last, scope) for word in line]
        match [word.text for word in words if not word.text.startswith("-")]:
            case ["pwd"]:
                return _expand("$PWD", {}, scope.place)
            case ["dirname", path] if path.startswith(f"{ROOT}/") and HOLE not in path:
                return posixpath.dirname(posixpath.normpath(path))
            case ["realpath" | "readlink", path] if path.startswith(ROOT):
                return path
            case ["git", "rev-parse"] if words[-1].text == "--show-toplevel":
                return ROOT if scope.place.folders else HOLE
            case [_, *_]:
                self._run(words, scope)
        return HOLE


def _expand(text: str, variables: Mapping[str, str], place: Place) -> str:
    match = re.fullmatch(r"\$\{?(\w+)(?:\[0\])?(%/\*|:?[-?].*?)?\}?", text)
    if match and match[1] == "PWD" and len(place.folders) == 1 and place.certain:
        return f"{ROOT}/{place.folders[0]}".rstrip("/")
    value = variables.get(match[1], HOLE) if match else HOLE
    return (posixpath.dirname(value) or HOLE) if match and match[2] == "%/*" else value or HOLE
