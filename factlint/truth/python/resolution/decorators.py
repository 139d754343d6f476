"""What a decorator does to the keywords that a function takes."""

from __future__ import annotations

import ast

from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.resolution.definitions import Definition, definitions_among
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.source import Function, last_name
from factlint.truth.truth import Truth

# These make something else of a function: a value, a dispatcher or a partly applied call.
_RESHAPING = {"property", "cached_property", "singledispatch", "singledispatchmethod", "patch"}
_KEEPING = {"overload", "override", "final", "deprecated", "staticmethod", "classmethod"}


def wrappers(truth: Truth, function: Definition) -> list[Definition | None]:
    """What a call goes through before it reaches the function; None for what cannot be read.

    Decorators that return the function itself, or keep its signature, add nothing.
    """
    assert isinstance(function.node, Function)
    found: list[Definition | None] = []
    for written in function.node.decorator_list:
        name = callee_of(written)
        if last_name(name) in _KEEPING:
            continue
        meanings = resolve(truth, function.source, name)
        decorators = definitions_among(meanings)
        if not decorators or last_name(name) in _RESHAPING or "patch" in ast.unparse(name):
            found.append(None)
        elif not is_stdlib_stub(decorators[-1].path):
            found += _made_by(truth, decorators[-1], isinstance(written, ast.Call))
    return found


def _made_by(truth: Truth, decorator: Definition, has_arguments: bool) -> list[Definition | None]:
    results = returned_values(decorator)
    found: list[Definition | None] = [] if results else [None]
    for result in results:
        # `wraps(f)(inner)`, `update_wrapper(inner, f)` and `cast(F, inner)` all give `inner`.
        while (
            isinstance(result, ast.Call)
            and result.args
            and last_name(result) in ("wraps", "update_wrapper", "cast")
        ):
            result = result.args[0 if last_name(result) == "update_wrapper" else -1]
        meanings = resolve(truth, decorator.source, result) if isinstance(result, ast.Name) else ()
        for meaning in meanings or (None,):
            if not isinstance(meaning, Definition) or meaning.source is not decorator.source:
                found.append(None)
            elif meaning.is_function and has_arguments:
                found += _made_by(truth, meaning, has_arguments=False)
            elif meaning.is_function:
                found.append(meaning)
            elif has_arguments or not isinstance(meaning.node, ast.arg):
                found.append(None)
    return found
