"""The keywords that a call gets by unpacking a dictionary."""

import ast

from factlint.api.python import PythonSource, pairs_of


def unpacked_keys(
    source: PythonSource, unpacked: ast.expr
) -> list[tuple[str, ast.expr | ast.keyword]]:
    """The keys that are written out, in a dictionary from which nothing can have taken them."""
    table = unpacked
    if isinstance(unpacked, ast.Name):
        binders = source.bindings(unpacked)
        value = source.assigned(binders[0]) if len(binders) == 1 else None
        if not isinstance(value, ast.Dict | ast.Call):
            return []
        if not all(_keeps_keys(source, read) for read in source.reads_of(binders[0], unpacked.id)):
            return []
        table = value
    if isinstance(table, ast.Call) and source.imported_name(table.func) == "builtins.dict":
        return [(keyword.arg, keyword) for keyword in table.keywords if keyword.arg]
    keys = (key for key, _ in pairs_of(table) if isinstance(key, ast.Constant))
    return [
        (key.value, key) for key in keys if isinstance(key.value, str) and key.value.isidentifier()
    ]


def _keeps_keys(source: PythonSource, read: ast.Name) -> bool:
    match source.parents[read]:
        case ast.keyword(arg=None) | ast.Subscript(ctx=ast.Load() | ast.Store()) | ast.Compare():
            return True
        case ast.Attribute(attr="get" | "update" | "setdefault" | "items" | "keys" | "values"):
            return True
    return False
