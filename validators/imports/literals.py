"""The text of an expression that is built from constants."""

import ast

from factlint.api import Truth
from factlint.api.paths import text_patterns
from factlint.api.python import PythonSource


def text_of(truth: Truth, source: PythonSource, expression: ast.expr) -> str | None:
    """None unless it is a string whose whole value is known, such as `f"{MODULE}.today"`."""
    if not isinstance(source.value(expression), ast.JoinedStr | ast.BinOp):
        return source.string(expression)
    texts = text_patterns(truth, source, expression)
    return texts[0] if len(texts) == 1 and "*" not in texts[0] else None
