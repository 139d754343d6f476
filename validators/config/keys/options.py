"""Command-line options that give a value its default."""

from __future__ import annotations

import ast

from factlint.api.python import Function, argument


def declares_option(call: ast.Call, name: str) -> bool:
    """Whether a call of argparse or click gives this option a default."""
    given = [*call.args, argument(call, None, "dest")]
    spellings = (str(value.value) for value in given if isinstance(value, ast.Constant))
    is_named = name in (spelling.lstrip("-").replace("-", "_") for spelling in spellings)
    return is_named and argument(call, None, "default") is not None


def option_default(function: Function, parameter: ast.arg) -> ast.expr | None:
    """The declaration of a command-line option that a decorator passes in."""
    options = (mark for mark in function.decorator_list if isinstance(mark, ast.Call))
    return next((option for option in options if declares_option(option, parameter.arg)), None)
