"""What the two checks of calls share."""

import ast

from factlint.api import Truth
from factlint.api.python import PythonSource, diagnostics, is_guarded, is_handled


class ValidationError(ValueError):
    """Stands for the error of that name by which a model refuses its arguments."""


def doubted_calls(truth: Truth, source: PythonSource) -> set[ast.Call]:
    """The calls that the analyser could not bind, and those that a doubted argument is in."""
    spans = [lead.span for lead in diagnostics(truth, source.file) if lead.suspicion == "call"]
    lines = {span.line for span in spans}
    return {
        call
        for call in (source.nodes(ast.Call) if spans else ())
        if not lines.isdisjoint(range(call.lineno, (call.end_lineno or call.lineno) + 1))
        and any(source.span(call).overlaps(span) for span in spans)
    }


def is_expected_to_fail(truth: Truth, source: PythonSource, call: ast.Call) -> bool:
    return is_guarded(truth, source, call, TypeError, portable=True) or (
        is_handled(source, call, ValidationError) and source.enclosing(call, ast.Try) is None
    )


def expects_refusal(source: PythonSource, call: ast.Call) -> bool:
    return is_handled(source, call, ValidationError)
