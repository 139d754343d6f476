"""What the framework validators share in making a finding."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Absent, Finding, Rule, Span, Truth
from factlint.api.python import (
    PythonSource,
    conditions,
    definitions_among,
    find_symbols,
    is_guarded,
    is_set_by_repository,
    last_name,
)

NOT_RENDERED = re.compile(r"(?s)\{#[^\n]*?#\}|\{%\s*(comment|verbatim)\b.*?\{%\s*end\1\b")


def report(rule: Rule, span: Span, absent: Absent, message: str) -> Finding:
    close = absent.closest
    return rule.at(span, absent.name, message, absent.evidence, close)


def part_span(source: PythonSource, node: ast.AST, part: str, offset: int = 0) -> Span:
    """The span of a part of a string or keyword, which starts at least `offset` into it."""
    whole = source.span(node)
    found = source.file.find(part, whole.line, whole.column + offset)
    return found if found.overlaps(whole) else whole


def literal_strings(node: ast.expr | None) -> Iterator[tuple[str, ast.Constant]]:
    """The strings that are written in a list, a tuple or a set, however nested or joined."""
    match node:
        case ast.Constant(str(text)):
            yield text, node
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            yield from (pair for item in items for pair in literal_strings(item))
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            lists = (
                side for side in (left, right) if isinstance(side, ast.List | ast.Tuple | ast.BinOp)
            )
            yield from (pair for side in lists for pair in literal_strings(side))


def is_assigned_to(truth: Truth, dotted_class: str, name: str) -> bool:
    """Whether code sets the attribute on something that may be of a library's class."""
    classes = definitions_among(find_symbols(truth, dotted_class, "/"))
    return any(is_set_by_repository(truth, cls, name) for cls in classes)


def is_excused(truth: Truth, source: PythonSource, node: ast.Attribute) -> bool:
    """Whether a read is guarded, or follows a test of its receiver's class."""
    receiver = ast.unparse(node.value)
    return is_guarded(truth, source, node, AttributeError) or any(
        isinstance(call, ast.Call)
        and last_name(call) in ("isinstance", "issubclass", "type")
        and any(ast.unparse(given) == receiver for given in call.args[:1])
        for test in conditions(source, node)
        for call in ast.walk(test)
    )
