"""Attribute names that the repository puts together at run time."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.python.resolution.definitions import string_constants
from factlint.truth.python.syntax.source import PythonSource, argument, last_name
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_COMPUTED_NAME = re.compile(
    r"""(?:setattr\([^,]*,|add_to_class\(|dest ?=)\s*(?!["']\w+["']\s*[,)])\S"""
    r"|\((?:type|\w*Meta)\):"
)
_Shapes = set[tuple[str, bool]]
_ASSEMBLERS = (
    "setattr",
    "add_to_class",
    "dest add_argument",
    "dest add_subparsers",
    "__new__ bases",
)


def is_assembled(truth: Truth, name: str) -> bool:
    """`setattr(x, f"get_{kind}", ...)` or `setattr(x, kind.upper(), ...)`, for a known `kind`."""
    for pattern, changes_case in _assembled_names(truth):
        if match := re.fullmatch(pattern, name):
            parts = [part.swapcase() if changes_case else part for part in match.groups()]
            # Beside fixed text, a lowered part may come from a name in any case.
            if (changes_case and pattern != "(.+)") or all(map(truth.mentioning, parts)):
                return True
    return False


@fact
def _assembled_names(truth: Truth) -> frozenset[tuple[str, bool]]:
    # These are small and dear, so they outlast the sweeps that drop what files have derived.
    kept: dict[str, tuple[int, _Shapes]] = truth.resources.get(_assembled_names, dict)
    shapes: _Shapes = set()
    for file in python_mentioning(truth, *_ASSEMBLERS):
        if file.path not in kept or kept[file.path][0] != hash(file.text):
            truth.seconds_left()
            kept[file.path] = hash(file.text), _shapes_in(file)
        shapes |= kept[file.path][1]
    return frozenset(shapes)


def _shapes_in(file: File) -> _Shapes:
    """A pattern for each computed name that is set, and whether its case is changed."""
    try:
        if not _COMPUTED_NAME.search(file.text):
            return set()
        # These files are spread over the whole repository, so their syntax trees are not kept.
        source = PythonSource(file)
    except Unreadable:
        return set()
    names = [argument(call, 1) for call in source.calls("setattr")]
    names += [argument(call, 0) for call in source.calls("add_to_class")]
    names += [keyword.value for keyword in source.nodes(ast.keyword) if keyword.arg == "dest"]
    # A metaclass fills the namespace that its `__new__` is given.
    spaces = [a for new in source.functions if new.name == "__new__" for a in new.args.args[3:4]]
    stores = (item for item in source.nodes(ast.Subscript) if isinstance(item.ctx, ast.Store))
    names += [item.slice for item in stores if set(spaces) & set(source.bindings(item.value))]
    shapes = set()
    for value in (source.value(name) for name in names if name):
        pattern = "".join(_shape(value))
        changes_case = any(last_name(node) in ("upper", "lower") for node in ast.walk(value))
        if "(" in pattern and (changes_case or pattern.replace("(.+)", "").strip("_")):
            shapes.add((pattern, changes_case))
        elif pattern == "_(.+)":
            # That would fit any private name, so it is held to the names that the file gives.
            given = (*source.strings, *(parameter.arg for parameter in source.nodes(ast.arg)))
            words = "|".join(sorted({word for word in given if word.isidentifier()}))
            shapes.add((f"_(?:{words})", False))
    return shapes


def _shape(expression: ast.expr) -> Iterator[str]:
    match expression:
        case ast.Constant(value=str(text)):
            yield "(.+)".join(map(re.escape, re.split(r"%s|\{\w*\}", text)))
        case ast.JoinedStr(values=parts):
            yield from (piece for part in parts for piece in _shape(part))
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            yield from (*_shape(left), *_shape(right))
        case ast.BinOp(left=text, op=ast.Mod()) | ast.Call(func=ast.Attribute(text, "format")):
            yield from _shape(text)
        case ast.Call(func=ast.Attribute(ast.Constant(str(glue)), "join"), args=[parts]):
            last = [re.escape(glue + text) for text, _ in string_constants(parts)][-1:]
            yield from ("(.+)", *last)
        case _:
            yield "(.+)"
