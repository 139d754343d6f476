"""The strings that Python writes out."""

import ast
from collections.abc import Iterator

from factlint.api import Truth
from factlint.api.paths import text_patterns
from factlint.api.python import PythonSource, items_of


def text_of(truth: Truth, source: PythonSource, expression: ast.expr) -> str | None:
    """None unless it is a string whose whole value is known, such as `f"{MODULE}.today"`."""
    if not isinstance(source.value(expression), ast.JoinedStr | ast.BinOp):
        return source.string(expression)
    texts = text_patterns(truth, source, expression)
    return texts[0] if len(texts) == 1 and "*" not in texts[0] else None


def listed_strings(source: PythonSource, variable: str) -> Iterator[tuple[ast.expr, str]]:
    """The strings that a module-level variable is given or extended with."""
    for binder in source.bound_in(source.tree, variable):
        if not (value := getattr(source.parents[binder], "value", None)):
            continue
        for item in items_of(value):
            if isinstance(item, ast.Constant) and isinstance(item.value, str):
                yield item, item.value
