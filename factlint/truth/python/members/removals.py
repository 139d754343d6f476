"""What an edit to a Python file takes away from other files."""

from __future__ import annotations

import ast
import contextlib
import functools
import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.truth.edits import Edit, Withdrawn, line_changes
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.members.typing_only import is_for_type_checkers
from factlint.truth.python.resolution.definitions import (
    Definition,
    body_bindings,
    own_members,
    string_constants,
)
from factlint.truth.python.syntax.expressions import decorator_names
from factlint.truth.python.syntax.source import Function, last_name, python_source

# A fact's name, what it says, and how a file that relies on it would spell it; then its line.
_Offers = dict[tuple[str, str, str], int]
_OFFERING = re.compile(r"\b(class|global|def)\b|\.\w+\s*(=(?!=)|[:,])|\bas \w+\.")
_NAME_LIKE = re.compile(r"[\w.:/-]{2,80}")


def removed_names(edit: Edit) -> Iterator[Withdrawn]:
    """Modules, definitions, members and parameters that went, or whose meaning changed."""
    if not edit.path.endswith(PYTHON_SUFFIXES) or edit.before is None:
        return
    for stem in filter(None, map(_stem, edit.deleted)):
        usage = rf"(import|from)\b[^\n]*\b{stem}\b|[.\"']{stem}\b|{stem}[.,:]"
        yield Withdrawn(stem, None, usage)
    if stays_in_functions(edit):
        return
    for (name, _, usage), line in edit.lost(_offers).items():
        yield Withdrawn(name, line, usage)


def removed_strings(edit: Edit) -> Iterator[Withdrawn]:
    """Name-like string literals that went, such as a URL's name or a revision's id."""
    if not edit.path.endswith(".py") or edit.before is None:
        return
    try:
        changed = "".join(line_changes(edit.before, edit.after).texts) if edit.after else "'"
        if "'" not in changed and '"' not in changed:
            return
        before = python_source(edit.before).strings
        after = python_source(edit.after).strings if edit.after else {}
    except Unreadable:
        return
    for text, nodes in before.items():
        if len(after.get(text, ())) < len(nodes) and _NAME_LIKE.fullmatch(text):
            yield Withdrawn(text, nodes[0].lineno)


def _stem(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    stem = folders[-1] if stem == "__init__" and folders else stem
    return stem if stem.isidentifier() else ""


def stays_in_functions(edit: Edit) -> bool:
    """The usual edit stays inside functions' bodies, and leaves what the file offers alone."""
    with contextlib.suppress(Unreadable):
        return bool(edit.before and edit.after and _only_locals_differ(edit.before, edit.after))
    return False


@functools.lru_cache(maxsize=1)
def _only_locals_differ(before: File, after: File) -> bool:
    changes = line_changes(before, after)
    if not changes.texts or any(map(_OFFERING.search, changes.texts)):
        return False
    depth = min(len(text) - len(text.lstrip()) for text in changes.texts)
    outside = set(changes.places)
    for function in python_source(after).functions:
        if function.col_offset < depth and (first := function.body[0].lineno) > function.lineno:
            # The line that closes a one-line header borders the body, as does the line after it.
            first -= first - 1 == function.lineno
            outside -= {line for line in outside if first <= line <= (function.end_lineno or 0) + 1}
    return not outside


def _offers(file: File) -> _Offers:
    source = python_source(file)
    offers: _Offers = {}
    stem = _stem(file.path)
    for name, node in body_bindings(source, source.tree):
        line = Definition(source, node).line
        if name == "*":
            offers[stem, ast.unparse(source.parents[node]), ""] = line
        elif isinstance(node, ast.alias):
            # Every file has its own `os`; only one that reaches through this module has ours.
            usage = (
                rf"[.:\"']{name}\b|from [\w.]*(\b{stem}|\.) import (\([^)]*|[^\n]*)(\b{name}\b|\*)"
            )
            meaning = f"{source.import_target(node)} {is_for_type_checkers(source, node)}"
            offers[name, meaning, usage] = line
        else:
            _offer(offers, Definition(source, node), "", "")
    for cls in source.nodes(ast.ClassDef):
        for name, nodes in own_members(Definition(source, cls)).items():
            usage = rf"[.\"'_]{name}(\b|__)|\b{name}(=|__)"
            _offer(offers, Definition(source, nodes[0]), cls.name, usage)
    return offers


def _offer(offers: _Offers, definition: Definition, owner: str, usage: str) -> None:
    node, name, line = definition.node, definition.name, definition.line
    if name == "__all__" and definition.value:
        for exported, constant in string_constants(definition.value):
            offers[exported, name, ""] = constant.lineno
    elif isinstance(node, Function):
        called = owner if name in ("__init__", "__new__") else name
        usage = "" if called == owner else usage
        offers[called, f"{owner}.{name}{_calling_convention(node)}", usage] = line
        for index, parameter in enumerate([*node.args.args, *node.args.kwonlyargs]):
            offers[parameter.arg, f"{owner}.{name}", rf"\b{parameter.arg}(\s*=|[\"']:)"] = (
                parameter.lineno
            )
            if index < len(node.args.args):
                offers[called, f"{owner}.{name} takes {index}", usage] = line
    elif isinstance(node, ast.ClassDef):
        header = [*node.bases, *node.decorator_list, *node.keywords]
        required = [s.target for s in node.body if isinstance(s, ast.AnnAssign) and not s.value]
        offers[
            name, " ".join([owner, *map(ast.dump, header), *map(last_name, required)]), usage
        ] = line
    else:
        # A variable that is given another class has other members.
        offers[name, f"{owner} = {last_name(definition.value or node)}", usage] = line


def _calling_convention(function: Function) -> str:
    """All that decides whether an old call still works, but for optional parameters."""
    given = function.args
    required = len(given.posonlyargs) + len(given.args) - len(given.defaults)
    pairs = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    keywords = [parameter.arg for parameter, default in pairs if default is None]
    result = ast.dump(function.returns) if function.returns else ""
    decorators = decorator_names(function)
    return f"{required, keywords, bool(given.vararg), bool(given.kwarg), result, decorators}"
