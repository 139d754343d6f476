"""The parts of a call, a definition or a display, read from the node alone."""

import ast

from factlint.truth.python.syntax.source import PythonSource, last_name


def operands(call: ast.Call) -> list[ast.expr]:
    """All that a call is given, by position or by keyword."""
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def call_taking(source: PythonSource, given: ast.AST) -> ast.Call | None:
    """The call that has this expression among its operands."""
    holder = source.parents[given]
    taker = source.parents[holder] if isinstance(holder, ast.keyword) else holder
    return taker if isinstance(taker, ast.Call) and taker.func is not given else None


def unpacks(call: ast.Call) -> bool:
    """Whether `*` or `**` hides which arguments a call gives."""
    is_starred = any(isinstance(given, ast.Starred) for given in call.args)
    return is_starred or any(keyword.arg is None for keyword in call.keywords)


def items_of(value: ast.expr) -> list[ast.expr]:
    """The items of a list or a tuple; of anything else, the value itself."""
    return value.elts if isinstance(value, ast.List | ast.Tuple) else [value]


def root_of(node: ast.AST) -> ast.AST:
    """`a`, for `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node


def callee_of(expression: ast.expr) -> ast.expr:
    """`a.b`, for both `a.b(...)` and `a.b`, as a decorator may be either."""
    return expression.func if isinstance(expression, ast.Call) else expression


def decorator_names(node: ast.AST) -> list[str]:
    """The last name of each decorator; none for what is not a function or a class."""
    return [last_name(decorator) for decorator in getattr(node, "decorator_list", ())]


def positional_parameters(signature: ast.arguments) -> list[ast.arg]:
    return [*signature.posonlyargs, *signature.args]


def pairs_of(table: ast.AST | None) -> list[tuple[ast.expr | None, ast.expr]]:
    """The keys and values of a dictionary display; none of anything else. `**` has no key."""
    return list(zip(table.keys, table.values, strict=True)) if isinstance(table, ast.Dict) else []


def alternatives(node: ast.AST) -> list[ast.expr]:
    """The expressions whose value this one only passes on: `a` and `b`, for `a or b`."""
    match node:
        case ast.IfExp(_, first, second):
            return [first, second]
        case ast.BoolOp(ast.Or(), choices):
            return choices
        case ast.NamedExpr(_, value) | ast.Await(value):
            return [value]
    return []
