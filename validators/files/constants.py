"""The constants that hold paths, through which one module's paths depend on another's."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Edit, File, Unreadable, Withdrawn
from factlint.api.python import last_name, python_source, stays_in_functions

_LOOKS_LIKE_PATH = re.compile(
    r"""__file__|Path\(|path\.join| / [\w"']|^["'](?:[\w.-]+/)*[\w-]+\.[a-z]\w{1,6}["']$"""
)


def path_constants(file: File) -> dict[str, ast.expr]:
    """The values that a module or its classes assign, and that look like paths."""
    source = python_source(file)
    constants = {}
    for body in (source.tree.body, *(cls.body for cls in source.nodes(ast.ClassDef))):
        for statement in body:
            match statement:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    is_simple = isinstance(
                        value, ast.Constant | ast.BinOp | ast.Call | ast.Attribute | ast.Subscript
                    )
                    if is_simple and _LOOKS_LIKE_PATH.search(file.text_of(source.span(value))):
                        constants[last_name(target)] = value
    return {name: value for name, value in constants.items() if name}


def changed_path_constants(edit: Edit) -> Iterator[Withdrawn]:
    """All of a module's path constants once any of them changes, as they build on each other."""
    if not (edit.path.endswith(".py") and edit.before and edit.after) or stays_in_functions(edit):
        return
    try:
        after = edit.after.derive(path_constants)
        before = edit.before.derive(path_constants) if after else {}
    except Unreadable:
        return
    if any(ast.dump(before[name]) != ast.dump(after[name]) for name in before.keys() & after):
        yield from (Withdrawn(name, value.lineno) for name, value in before.items())
