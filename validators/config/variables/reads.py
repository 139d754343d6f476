"""The environment variables that one Python file reads."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import File, name_parts
from factlint.api.python import (
    PythonSource,
    argument,
    callee_of,
    enclosures,
    is_handled,
    last_name,
    python_source,
)

MARKERS = ("env", "Env", "ENV", "Settings", "decouple", "starlette.config")
_NAME = re.compile(r"[A-Z][A-Z0-9_]+")
# Readers that raise unless they are given a default.
_STRICT_READERS = re.compile(
    r"environs?\.(FileAware)?Env|decouple\.config|starlette\.config\.Config"
)
_WRITES = re.compile(r"(?i)set|put|del|add|patch|write|override")


@dataclass(frozen=True)
class Read:
    name: str
    node: ast.expr
    is_required: bool = False
    # It goes through a function of the project's, which may add a prefix.
    is_wrapped: bool = False


def variable_reads(file: File) -> tuple[Read, ...]:
    return file.derive(_reads) if any(marker in file.text for marker in MARKERS) else ()


def _reads(file: File) -> tuple[Read, ...]:
    source = python_source(file)
    spellings = (
        (name, spelling)
        for name, constants in source.strings.items()
        if _NAME.fullmatch(name)
        for constant in constants
        for spelling in _with_aliases(source, constant)
    )
    return tuple(read for name, node in spellings if (read := _read(source, name, node)))


def _with_aliases(source: PythonSource, constant: ast.Constant) -> Iterator[ast.expr]:
    yield constant
    match source.parents[constant]:
        case ast.Assign([ast.Name(alias)]) | ast.AnnAssign(ast.Name(alias)):
            yield from (use for use in source.reads.get(alias, ()) if source.value(use) is constant)


def _read(source: PythonSource, name: str, node: ast.expr) -> Read | None:
    match source.parents[node]:
        case ast.Subscript(owner, ctx=ast.Load()) if _is_environment(source, owner):
            return Read(name, node, _is_unconditional(source, node, name))
        case ast.Compare(_, [ast.In() | ast.NotIn()], [owner]) if _is_environment(source, owner):
            return Read(name, node)
        case ast.Call(callee, [first, *_]) as call if first is node:
            if isinstance(callee, ast.Attribute) and _is_environment(source, callee.value):
                return Read(name, node) if callee.attr == "get" else None
            if source.imported_name(callee) == "os.getenv":
                return Read(name, node)
            if _is_strict_reader(source, callee):
                is_bare = len(call.args) == 1 and not argument(call, None, "default")
                is_required = is_bare and len(source.strings[name]) == 1
                is_declared = any(keyword.arg == name for keyword in source.nodes(ast.keyword))
                is_required &= not is_declared and _is_unconditional(source, node, name)
                return Read(name, node, is_required, "prefix" in source.file.text)
            if _is_named_as_reader(callee):
                return Read(name, node, is_wrapped=True)
    return None


def _is_environment(source: PythonSource, node: ast.expr) -> bool:
    return source.imported_name(source.value(node)) == "os.environ"


def _is_strict_reader(source: PythonSource, callee: ast.expr) -> bool:
    reader = source.value(callee.value if isinstance(callee, ast.Attribute) else callee)
    maker = callee_of(reader)
    return bool(_STRICT_READERS.fullmatch(source.imported_name(maker) or ""))


def _is_named_as_reader(callee: ast.expr) -> bool:
    name = last_name(callee)
    is_method = isinstance(callee, ast.Attribute) and last_name(callee.value) == "env"
    is_named = any(re.fullmatch(r"(get)?env(?!elop)\w*", p) for p in name_parts(name))
    return (is_method or is_named) and not _WRITES.search(name)


def _is_unconditional(source: PythonSource, node: ast.expr, name: str) -> bool:
    """A variable that only one branch reads is needed only where that branch is taken."""
    if is_handled(source, node, KeyError) or len(source.strings[name]) > 1:
        return False
    for child, parent in enclosures(source, node):
        if isinstance(parent, ast.If | ast.IfExp) and child is not parent.test:
            if "__name__" not in ast.unparse(parent.test):
                return False
        elif isinstance(parent, ast.ExceptHandler | ast.match_case | ast.BoolOp):
            return False
    return True
