"""What the two checks of calls share."""

import ast

from factlint.api import Span, Truth
from factlint.api.python import PythonSource, diagnostics, is_guarded, is_handled, leads_in_play


class ValidationError(ValueError):
    """Stands for the error of that name by which a model refuses its arguments."""


def doubted_calls(truth: Truth, source: PythonSource) -> set[ast.Call]:
    """The calls that the analyser could not bind, and those that a doubted argument is in."""
    by_line: dict[int, list[Span]] = {}
    for lead in diagnostics(truth, source.file):
        if lead.suspicion == "call":
            by_line.setdefault(lead.span.line, []).append(lead.span)
    return {
        call
        for call in leads_in_play(truth, source, source.nodes(ast.Call) if by_line else ())
        for line in range(call.lineno, (call.end_lineno or call.lineno) + 1)
        if any(source.span(call).overlaps(span) for span in by_line.get(line, ()))
    }


def is_expected_to_fail(truth: Truth, source: PythonSource, call: ast.Call) -> bool:
    return is_guarded(truth, source, call, TypeError, portable=True) or (
        is_handled(source, call, ValidationError) and source.enclosing(call, ast.Try) is None
    )


def expects_refusal(source: PythonSource, call: ast.Call) -> bool:
    return is_handled(source, call, ValidationError)
