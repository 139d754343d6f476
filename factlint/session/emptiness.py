"""Whether a file, a function or a handler holds nothing of substance."""

from __future__ import annotations

import ast
import re

from factlint.changes.patterns import matcher
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.syntax.source import Function, PythonSource, last_name, source_at
from factlint.truth.tree import Tree

# Being there is all that these are for.
_is_marker = matcher((".gitkeep", ".keep", "py.typed", ".nojekyll"))
_COMMENT = re.compile(r"(?ms)^[ \t]*(?:#|//|--|;)[^\n]*|<!--.*?-->|\{#.*?#\}|/\*.*?\*/")
_FILLER = re.compile(r"(?i)\b(?:todo|tbd|fixme|placeholder|stub|dummy|coming soon|lorem ipsum)\b")
_MAX_FILLER_WORDS = 12
# Calls that report a failure or make an empty value, and do none of the work that failed.
_IDLE_CALLS = re.compile(
    r"print|print_exc|write|format|log|debug|info|warn|warning|error|exception|critical|getLogger"
    r"|str|repr|dict|list|set|tuple|object|(?:Magic|Async)?Mock|SimpleNamespace|NotImplementedError"
)


def does_nothing(handler: list[ast.stmt]) -> bool:
    """Whether a handler neither fails nor does the job another way."""
    return not any(
        isinstance(node, ast.Raise | ast.Import | ast.ImportFrom)
        or (isinstance(node, ast.Call) and not _IDLE_CALLS.fullmatch(last_name(node)))
        for statement in handler
        for node in ast.walk(statement)
    )


def is_placeholder(tree: Tree, file: File) -> bool:
    if file.path.endswith(PYTHON_SUFFIXES):
        source = source_at(tree, file.path)
        is_package = file.name == "__init__.py"
        modules = map(tree.file, (f"{file.folder}/{name}" for name in tree.children(file.folder)))
        if is_package and any(
            m is None or (m is not file and not is_placeholder(tree, m)) for m in modules
        ):
            return False
        if source is None or not is_empty_code(source.tree.body):
            return False
        return not any(is_empty_on_purpose(source, statement) for statement in source.tree.body)
    words = re.findall(r"\w+", _COMMENT.sub("", file.text))
    is_filler = len(words) <= _MAX_FILLER_WORDS and _FILLER.search(" ".join(words))
    return not _is_marker(file.path) and (words in ([], ["null"]) or bool(is_filler))


def is_empty_code(body: list[ast.stmt]) -> bool:
    return all(map(_is_empty_statement, body))


def is_empty_on_purpose(source: PythonSource, node: ast.stmt) -> bool:
    """A collection that starts empty, or a function that gives one and has no input to ignore."""
    lines = source.file.lines[max(node.lineno - 2, 0) : node.end_lineno]
    if isinstance(node, Function):
        if any(isinstance(each, ast.arg) for each in ast.walk(node.args)):
            return False
        node = node.body[-1]
    value = getattr(node, "value", None)
    is_made = isinstance(value, ast.Call) and last_name(value) in ("dict", "list", "set", "tuple")
    return (is_made or isinstance(value, ast.List | ast.Dict)) and not any(
        map(_FILLER.search, lines)
    )


def _is_empty_statement(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return not node.decorator_list and is_empty_code(node.body)
        case ast.ClassDef():
            # With a base, an empty class is complete: an exception or a protocol, say.
            return not (node.bases or node.decorator_list) and is_empty_code(node.body)
        case ast.Return() | ast.Assign() | ast.AnnAssign():
            return _is_empty_value(node.value)
        case ast.Raise(exc=ast.expr() as raised):
            return last_name(raised) == "NotImplementedError"
        case ast.ImportFrom():
            return node.module in ("__future__", "typing", "unittest.mock")
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _is_empty_value(value: ast.expr | None) -> bool:
    match value:
        case ast.Lambda():
            return _is_empty_value(value.body)
        case ast.Call():
            return (
                not value.args
                and not value.keywords
                and bool(_IDLE_CALLS.fullmatch(last_name(value)))
            )
        case None | ast.Constant(value=None) | ast.Dict(keys=[]) | ast.List(elts=[]):
            return True
    return isinstance(value, ast.Constant) and value.value is ...
