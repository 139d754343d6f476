"""The parts of a call, a list or a chain of attributes, read from the node alone."""

import ast


def operands(call: ast.Call) -> list[ast.expr]:
    """All that a call is given, by position or by keyword."""
    return [*call.args, *(keyword.value for keyword in call.keywords)]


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
