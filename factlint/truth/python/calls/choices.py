"""The strings that a `Literal` annotation allows, and whether the code behind it knows others."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from factlint.errors import Unreadable
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.edits import Edit, Withdrawn
from factlint.truth.file import File
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.members.protocols import is_protocol
from factlint.truth.python.members.removals import stays_in_functions
from factlint.truth.python.resolution.definitions import Definition, string_constants
from factlint.truth.python.resolution.symbols import ancestry, find_symbols, resolve
from factlint.truth.python.syntax.expressions import items_of
from factlint.truth.python.syntax.source import (
    Function,
    PythonSource,
    last_name,
    python_source,
    sources_at,
)
from factlint.truth.python.words.installed_words import LIBRARY, STDLIB, installed_words
from factlint.truth.python.words.vocabulary import package_of
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_WRAPPERS = {"Optional", "Union", "Required", "NotRequired", "ReadOnly", "Final"}
_NO_STRINGS = {"Callable", "List", "Dict", "Set", "Tuple", "Type", "Mapping"}
_NOTES = {"Field", "Doc"}
_CASES = {"lower", "upper", "casefold"}
_MAX_DEPTH = 12
# Annotations, docstrings and comments name the choices without acting on them.
_INERT = re.compile(r'Literal\[[^\]]*\]|""".*?"""|\s# [^\n]*', re.DOTALL)
_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,60})["'])""")


def literal_choices(
    truth: Truth, source: PythonSource, annotation: ast.expr | None, depth: int = 0
) -> list[str] | None:
    """None where any string may do."""
    if annotation is None or depth > _MAX_DEPTH:
        return None
    parts: list[tuple[PythonSource, ast.expr]] = []
    match annotation:
        case ast.Constant(None):
            return []
        case ast.BinOp(left, ast.BitOr(), right):
            parts = [(source, left), (source, right)]
        case ast.Subscript(_, inside) if last_name(annotation) == "Literal":
            is_plain = all(isinstance(item, ast.Constant) for item in items_of(inside))
            return [text for text, _ in string_constants(inside)] if is_plain else None
        case ast.Subscript(_, inside) if last_name(annotation) in _WRAPPERS:
            parts = [(source, item) for item in items_of(inside)]
        case ast.Subscript(_, inside) if last_name(annotation) == "Annotated":
            # A validator among the rest may turn another string into a choice.
            inner, *notes = items_of(inside)
            if not all(isinstance(n, ast.Constant) or last_name(n) in _NOTES for n in notes):
                return None
            parts = [(source, inner)]
        case _ if last_name(annotation) in _NO_STRINGS:
            return []
        case ast.Subscript(generic):
            parts = [(source, generic)]
        case _:
            meanings = resolve(truth, source, annotation)
            for meaning in meanings or (None,):
                if not isinstance(meaning, Definition):
                    return None
                if meaning.value:
                    parts.append((meaning.source, meaning.value))
                elif not meaning.is_class or _may_be_a_string(truth, meaning):
                    return None
    found = [literal_choices(truth, home, part, depth + 1) for home, part in parts]
    return None if None in found else [text for some in found for text in some or ()]


def _may_be_a_string(truth: Truth, cls: Definition) -> bool:
    """`str` or a base of it, a protocol, or an enum into which a model turns a string."""
    lineage = ancestry(truth, cls)
    names = {base.name for base in lineage.classes}
    strings = (s for s in find_symbols(truth, "builtins.str", "/") if isinstance(s, Definition))
    return (
        bool(names & {"str", "Enum", "Any", "object"})
        or is_protocol(cls)
        or any(cls in ancestry(truth, string).classes for string in strings)
    )


def lookup_choice(
    truth: Truth, owner: Definition, choices: Sequence[str], value: str
) -> Answer[None]:
    """Annotations lag behind code, so the files that act on the choices have the last word.

    Unknown if none does, as in a client that only sends the value on, or if others may do as well.
    """
    wanted = {choice.lower() for choice in choices}
    if value.lower() in wanted:
        return Present(None)
    acting = []
    for path, quoted in _strings_beside(truth, owner, choices):
        if len(quoted & wanted) >= min(len(wanted) / 2, 4):
            if value.lower() in quoted:
                return Present(None)
            # One string in common with another file may be chance.
            if path == owner.path or len(quoted & wanted) > 1:
                acting.append(path)
    is_sent_on = f'"{owner.name}": {owner.name},' in owner.source.file.text
    # Compiled code behind a stub may take abbreviations, as Tk does.
    is_short = owner.path.endswith(".pyi") and any(choice.startswith(value) for choice in choices)
    if not acting or is_sent_on or is_short or _is_reworked(owner):
        return UNKNOWN
    is_refused = is_installed(owner.path) or any(
        _refuses_others(source, choices) for source in sources_at(truth, acting)
    )
    return Absent(value, owner.name, (), tuple(choices)) if is_refused else UNKNOWN


def _is_reworked(owner: Definition) -> bool:
    """Whether the function goes by a part of the string: `unit.rstrip("s")`, `mode[0]`."""
    source = owner.source
    reads = source.reads_of(owner.node, owner.name) if isinstance(owner.node, ast.arg) else ()
    holders = ((read, source.parents[read]) for read in reads)
    return any(
        isinstance(holder, ast.Attribute | ast.Subscript)
        and holder.value is read
        and getattr(holder, "attr", "") not in _CASES
        for read, holder in holders
    )


def _refuses_others(source: PythonSource, choices: Sequence[str]) -> bool:
    """Whether the choices index a table, or are tested where another value is an error. Code
    that merely branches on them has a last branch for the rest."""
    for node in (node for choice in choices for node in source.strings.get(choice, ())):
        table = source.parents[node]
        holder = source.parents[table]
        names = [last_name(name) for name in getattr(holder, "targets", ())]
        names += [last_name(holder.target)] if isinstance(holder, ast.AnnAssign) else []
        for use in (table, *source.uses(*names)):
            user = source.parents[use]
            if (
                isinstance(table, ast.Dict)
                and isinstance(user, ast.Subscript)
                and user.value is use
            ):
                return True
            is_test = isinstance(use, ast.Compare | ast.MatchValue) or isinstance(user, ast.Compare)
            if is_test and _can_fail(source, use):
                return True
    return False


def _can_fail(source: PythonSource, test: ast.AST) -> bool:
    """Whether a refusal is in the statement that holds the test, or ends its function."""
    steps = [*ast.walk(source.enclosing(test, ast.stmt) or test)]
    if isinstance(scope := source.scope(test), Function):
        steps += [scope.body[-1], getattr(scope.body[-1], "value", None) or test]
    return any(
        isinstance(step, ast.Raise | ast.Assert) or last_name(step) == "assert_never"
        for step in steps
    )


def _strings_beside(
    truth: Truth, owner: Definition, choices: Sequence[str]
) -> Iterator[tuple[str, set[str]]]:
    """The strings, in lower case, of each file near the owner that spells one of the choices."""
    if package := package_of(truth, owner.path):
        needles = [f"{choice}{quote}".encode() for choice in choices for quote in "'\""]
        for path, data in installed_words(truth).sources(LIBRARY if package == STDLIB else package):
            if any(needle in data for needle in needles):
                code = _INERT.sub("", data.decode(errors="replace"))
                yield path, set(_QUOTED.findall(code.lower()))
        return
    paths = {path for choice in choices for path in truth.mentioning(choice)}
    for path in sorted(path for path in paths if path.endswith(".py")):
        if (path == owner.path or purpose_of(truth, path) != "test") and (file := truth.file(path)):
            yield path, file.derive(_strings_acted_on)


def _strings_acted_on(file: File) -> set[str]:
    """Not those that the file only passes on, as the call in question does."""
    try:
        source = python_source(file)
    except Unreadable:
        return set()
    listed = _listed(file)
    return {
        text.lower()
        for text, nodes in source.strings.items()
        for node in nodes
        if node.lineno != listed.get(text)
        and not isinstance(source.parents[node], ast.Call | ast.keyword | ast.arguments)
    }


def removed_choices(edit: Edit) -> Iterator[Withdrawn]:
    """Strings that went from a `Literal`, or from the values of an enum."""
    if edit.path.endswith(".py") and edit.before and not stays_in_functions(edit):
        for text, line in edit.lost(_listed).items():
            yield Withdrawn(text, line, rf"""[(,=]\s*["']{re.escape(text)}["']""")


def _listed(file: File) -> dict[str, int]:
    if "Literal" not in file.text and "Enum" not in file.text:
        return {}
    source = python_source(file)
    lists: list[ast.AST] = [source.parents[use] for use in source.uses("Literal")]
    enums = (c for c in source.nodes(ast.ClassDef) if any("Enum" in last_name(b) for b in c.bases))
    lists += [step for cls in enums for step in cls.body if isinstance(step, ast.Assign)]
    return {text: node.lineno for each in lists for text, node in string_constants(each) if text}
