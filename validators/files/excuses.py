"""Why code may rightly read a path that the repository lacks."""

import ast
import fnmatch
import re
from collections.abc import Iterator

from factlint.api import TEMPLATE_MARKS, Truth, fact, name_of, python_paths
from factlint.api.paths import path_values, text_patterns
from factlint.api.python import (
    PythonSource,
    conditions,
    is_guarded,
    is_handled,
    last_name,
    operands,
    sources_at,
)

from .access import access
from .uses import READING, Use, accesses, uses_in

_MAX_SOURCES = 30
_BUILD_FILES = re.compile(
    r"(?i)(^|/)(makefile|justfile|[^/]*dockerfile[^/]*|package\.json|[^/]*\.(sh|mk|ya?ml|ipynb))$"
)
# Calls that only spell a path, or show it.
_HARMLESS = re.compile(
    r"print|str|repr|format|join\w*|\w*Path|\w+(Error|Exception|Warning)|exit|echo|fspath|with_\w+"
    r"|debug|info|warn\w*|error|exception|critical|(abs|real|norm)path|(dir|base)name|get|getenv"
    r"|as_file|files"
)


def is_expected(truth: Truth, use: Use, gap: str, was_there: bool) -> bool:
    """Whether the code allows for the path's absence. `gap` is its first missing name.

    A test that only raises may ask the user for the file, unless the repository used to have it.
    """
    for source, call in use.sites:
        if is_guarded(truth, source, call, FileNotFoundError):
            return True
        tests = (t for t in conditions(source, call) if not (was_there and _insists(source, t)))
        if any(_asks_after(truth, source, test, gap) for test in tests):
            return True
    source, call = use.sites[0]
    if is_probed(truth, source, use.value.path, was_there):
        return True
    function = source.enclosing(call, ast.FunctionDef)
    callers = source.calls(function.name) if function else []
    return bool(callers) and all(is_handled(source, c, FileNotFoundError) for c in callers)


def is_probed(truth: Truth, source: PythonSource, path: str, was_there: bool) -> bool:
    """Whether the file asks anywhere if a path that ends so exists."""
    probes = uses_in(truth, source, frozenset({"probe"}))
    asked = (probe.sites[0] for probe in probes if f"/{probe.value.path}".endswith(f"/{path}"))
    return any(not (was_there and _insists(*site)) for site in asked)


def _insists(source: PythonSource, test: ast.AST) -> bool:
    """Whether a test is that of an `assert`, or of an `if not` that raises."""
    statement = source.enclosing(test, ast.Assert, ast.If)
    if isinstance(statement, ast.If) and isinstance(statement.test, ast.UnaryOp):
        is_its_test = test in (statement.test, statement.test.operand)
        return is_its_test and isinstance(statement.body[-1], ast.Raise)
    return isinstance(statement, ast.Assert) and statement.test is test


def _asks_after(truth: Truth, source: PythonSource, test: ast.expr, gap: str) -> bool:
    """Whether a test looks for the path, for a missing folder of it, or for one we cannot tell."""
    names = (node for node in ast.walk(test) if isinstance(node, ast.Name))
    for part in (test, *(source.value(name) for name in names)):
        for call in (node for node in ast.walk(part) if isinstance(node, ast.Call)):
            if (found := access(source, call)) and found.way in ("probe", "seek"):
                values = path_values(truth, source, found.path)
                if not values or any(gap in v.path.split("/") or "*" in v.path for v in values):
                    return True
    return False


def has_template(truth: Truth, path: str) -> bool:
    """Whether users make the file from one beside it, as `.env` from `.env.example`."""
    folder, _, name = path.rpartition("/")
    marks = "|".join(TEMPLATE_MARKS)
    bare = (re.sub(rf"[._-]({marks})\b|^({marks})[._-]", "", n) for n in truth.children(folder))
    return name in bare


@fact
def is_written(truth: Truth, reader: PythonSource, path: str, gap: str) -> bool:
    """Whether the project's Python writes the path, or makes its missing folder."""
    name = name_of(path)
    for source in _sources_naming(truth, reader, name, gap):
        writes = uses_in(truth, source, frozenset({"write"}))
        if any(_covers(use.value.path, path, gap) for use in writes):
            return True
        for found in source.file.derive(accesses).values():
            patterns = text_patterns(truth, source, found.path) if found.way == "write" else ()
            if any(_spells(pattern, name) for pattern in patterns):
                return True
    return False


@fact
def may_be_made(truth: Truth, reader: PythonSource, path: str, gap: str) -> bool:
    """Whether a build file names the path, or Python hands it to something that may write it."""
    name = name_of(path)
    if any(_holds(truth, p, name) for p in truth.mentioning(name) if _BUILD_FILES.search(p)):
        return True
    word = re.compile(rf"(^|[\s/=>'\"])({re.escape(name)}|{re.escape(gap)}/?)($|[\s'\"])")
    for source in _sources_naming(truth, reader, name, gap):
        for operand in _handed_on(truth, source):
            patterns = text_patterns(truth, source, operand)
            if any(word.search(text) and _is_about(text, name, gap) for text in patterns):
                return True
    return False


def _is_about(text: str, name: str, gap: str) -> bool:
    """A folder's name is a common word, so in a sentence it says nothing."""
    return (name in text and "." in name) or name_of(text.rstrip("/")) == gap


def _handed_on(truth: Truth, source: PythonSource) -> Iterator[ast.expr]:
    """The arguments of calls that are not known to leave the disk alone."""
    readers = {use.sites[0][1] for use in uses_in(truth, source, READING)}
    for call in source.nodes(ast.Call):
        found = access(source, call)
        if _HARMLESS.fullmatch(last_name(call)) or (call in readers and not found):
            continue
        for operand in operands(call):
            value = source.value(operand)
            items = value.elts if isinstance(value, ast.List | ast.Tuple) else [operand]
            if not found or operand is not found.path:
                yield from (item for item in items if not found or item is not found.path)


def _sources_naming(truth: Truth, reader: PythonSource, name: str, gap: str) -> list[PythonSource]:
    """The files that spell the name, its missing folder, or a constant that holds either."""
    paths = [p for word in (name, gap) for p in sorted(truth.mentioning(word))]
    # What one test writes is in a scratch folder that no other code reads.
    paths = [p for p in paths if not name_of(p).startswith("test_")]
    spelling = (p for p in paths if p.endswith(".py") and _holds(truth, p, name, f"{gap}/"))
    quoting = (p for p in paths if p.endswith(".py") and _holds(truth, p, f'{gap}"', f"{gap}'"))
    chosen = list(dict.fromkeys([reader.path, *spelling, *quoting]))[:_MAX_SOURCES]
    holder = re.compile(rf"(?m)^[ \t]*([A-Z][A-Z_0-9]+)\b.*=.*({re.escape(name)}|{re.escape(gap)})")
    for source in list(sources_at(truth, chosen)):
        for constant, _ in holder.findall(source.file.text):
            chosen += python_paths(truth, constant)
    return list(sources_at(truth, list(dict.fromkeys(chosen))[:_MAX_SOURCES]))


def _holds(truth: Truth, path: str, *texts: str) -> bool:
    return any(text in truth.text(path) for text in texts)


def _covers(written: str, path: str, gap: str) -> bool:
    is_pattern = written.strip("*") and fnmatch.fnmatchcase(path, written)
    return bool(is_pattern) or f"/{written}".endswith(f"/{gap}")


def _spells(pattern: str, name: str) -> bool:
    """Whether a written path of unknown place may have this name. `*.json` says too little."""
    last = name_of(pattern)
    says_enough = last.partition(".")[0].strip("*") or "*" not in last
    return "*" in pattern and bool(says_enough) and fnmatch.fnmatchcase(name, last)
