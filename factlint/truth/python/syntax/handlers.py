"""Whether code catches, suppresses or expects an error or a warning."""

from __future__ import annotations

import ast
import builtins
import re

from factlint.truth.python.syntax.conditions import enclosures
from factlint.truth.python.syntax.expressions import operands
from factlint.truth.python.syntax.source import Function, PythonSource, last_name

BROAD_ERRORS = {"Exception", "BaseException"}
_WARNING_AWARE = re.compile(r"(?i)\w*(warns|_warnings?|filterwarnings|deprecated)(_?regex|_call)?")
_EXPECTING = re.compile(r"(?i)suppress|raises|assertraises\w*|assert_raises\w*")
_TRIES_IMPORTS = re.compile(r"(?i)(try|optional|safe|lazy|guard|suppress)\w*import|import_?guard")


def is_handled(source: PythonSource, node: ast.AST, error: type[Exception]) -> bool:
    """Whether a handler, `suppress` or `raises` around the node names this error or a base of it.

    A broad `except Exception` counts for imports only, since agents wrap everything in one.
    """
    names = {kind.__name__ for kind in error.__mro__}
    if not issubclass(error, ImportError):
        names -= BROAD_ERRORS
    if issubclass(error, OSError):
        names |= {"IOError", "EnvironmentError"}
    for child, parent in enclosures(source, node):
        if isinstance(parent, ast.Try | ast.TryStar) and child in parent.body:
            caught = (error_names(source, handler.type) for handler in parent.handlers)
            if any(names & handled for handled in caught):
                return True
        elif isinstance(parent, ast.With | ast.AsyncWith) and child in parent.body:
            if any(_expects(source, item.context_expr, names) for item in parent.items):
                return True
        elif isinstance(parent, ast.Call) and isinstance(child, ast.Lambda):
            if _expects(source, parent, names):
                return True
        elif isinstance(parent, Function):
            takers = (source.parents[read] for read in source.reads_of(parent, parent.name))
            calls = (taker for taker in takers if isinstance(taker, ast.Call))
            return any(_expects(source, mark, names) for mark in (*parent.decorator_list, *calls))
    return False


def expects_warning(source: PythonSource, node: ast.AST) -> bool:
    """Whether a block or a decorator around the node expects warnings, or filters them."""
    for parent in source.ancestors(node):
        managers = [item.context_expr for item in getattr(parent, "items", ())]
        marks = getattr(parent, "decorator_list", ())
        if any(_WARNING_AWARE.fullmatch(last_name(mark)) for mark in (*managers, *marks)):
            return True
    return False


def error_names(source: PythonSource, errors: ast.expr | None) -> set[str]:
    if errors is None:
        return {"BaseException"}
    errors = source.value(errors)
    if isinstance(errors, ast.Tuple):
        return {last_name(error) for error in errors.elts}
    if isinstance(errors, ast.BinOp):
        return {last_name(node) for node in ast.walk(errors)}
    name = last_name(errors)
    # A missing module is the usual import error, and catching it shows the same intent.
    return {name, "ImportError"} if getattr(builtins, name, None) is ModuleNotFoundError else {name}


def _expects(source: PythonSource, call: ast.expr, names: set[str]) -> bool:
    if last_name(call) in ("xfail", "expectedFailure"):
        return True
    if "ImportError" in names and _TRIES_IMPORTS.search(last_name(call)):
        return True
    if not isinstance(call, ast.Call) or not _EXPECTING.fullmatch(last_name(call)):
        return False
    given = operands(call)
    expected = {name for error in given for name in error_names(source, error)}
    # A test that expects any error at all expects this one.
    return bool(expected & (names if last_name(call) == "suppress" else names | BROAD_ERRORS))
