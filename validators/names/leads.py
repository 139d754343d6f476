"""What the checks that start from the analyser's leads share."""

import ast
from typing import TypeVar

from factlint.api import Span, Truth
from factlint.api.python import (
    PythonSource,
    all_leads_in_play,
    diagnostics,
    is_guarded,
    is_handled,
    last_name,
)

N = TypeVar("N", bound=ast.expr)


class ValidationError(ValueError):
    """Stands for the error of that name by which a model refuses its arguments."""


def doubted_calls(truth: Truth, source: PythonSource) -> set[ast.Call]:
    """The calls that the analyser could not bind, and those that a doubted argument is in."""
    return set(doubted_nodes(truth, source, ast.Call, "call", "submodule"))


def doubted_nodes(truth: Truth, source: PythonSource, kind: type[N], *suspicions: str) -> list[N]:
    """The nodes of a class that overlap one of the analyser's leads."""
    by_line: dict[int, list[Span]] = {}
    for lead in diagnostics(truth, source.file):
        if lead.suspicion in suspicions:
            by_line.setdefault(lead.span.line, []).append(lead.span)
    return [
        node
        for node in (all_leads_in_play(truth, source, kind) if by_line else ())
        if any(
            source.span(node).overlaps(span)
            for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
            for span in by_line.get(line, ())
        )
    ]


def is_provoked(
    truth: Truth, source: PythonSource, node: ast.AST, *errors: type[Exception]
) -> bool:
    """Whether the fault is guarded, or a test expects an error, which code may have turned into
    one of its own."""
    items = (item for above in source.ancestors(node) for item in getattr(above, "items", ()))
    expects_error = any("raises" in last_name(item.context_expr).lower() for item in items)
    return expects_error or any(is_guarded(truth, source, node, e, portable=True) for e in errors)


def is_expected_to_fail(truth: Truth, source: PythonSource, call: ast.Call) -> bool:
    return is_guarded(truth, source, call, TypeError, portable=True) or (
        is_handled(source, call, ValidationError) and source.enclosing(call, ast.Try) is None
    )


def expects_refusal(source: PythonSource, call: ast.Call) -> bool:
    return is_handled(source, call, ValidationError)
