"""The lookups of one Python file that reach a config file."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import Edit, File, Truth, Unreadable, Withdrawn, fact
from factlint.api.data import Format, documents, format_of
from factlint.api.python import PythonSource, last_name, python_source

from ..places import is_test
from .accessors import ACCESSOR_LIKE
from .evaluation import Evaluator
from .loaders import EXAMPLE_WORDS
from .lookups import GETTERS, Lookup
from .sections import Section
from .tracing import CONFIG_LIKE, Site

# A test that does any of this may have put another file in the real one's place.
_STAND_INS = re.compile(r"patch|chdir|tmp_?path|tmpdir|tempfile|mock")
_WRAPPERS = re.compile(r"OmegaConf\.load|[mM]unch|EasyDict|addict|Box\(|Namespace\(\*\*")


@fact
def config_reads(truth: Truth, file: File) -> tuple[tuple[Lookup, Section], ...]:
    if is_test(file.path) and _STAND_INS.search(file.text):
        return ()
    source = python_source(file)
    sites = (Site(source, node) for node in _candidates(truth, source))
    reads = (read for site in sites for read in Evaluator(truth).resolved(site))
    return tuple((lookup, section) for lookup, section in reads if section.roots)


def _candidates(truth: Truth, source: PythonSource) -> Iterator[ast.expr]:
    for node in source.nodes(ast.Subscript):
        if type(node.ctx) is ast.Load and source.string(node.slice) is not None:
            yield node
    for call in source.nodes(ast.Call):
        if call.args and isinstance(call.args[0], ast.Constant | ast.Name):
            name = last_name(call)
            is_getter = name in GETTERS or name == "items" or ACCESSOR_LIKE.search(name)
            if (is_getter or truth.settings.config_files) and source.string(call.args[0]):
                yield call
    is_wrapped = bool(_WRAPPERS.search(source.file.text))
    for attribute in source.nodes(ast.Attribute):
        is_read = type(attribute.ctx) is ast.Load and not source.call_of(attribute)
        if is_read and (is_wrapped or _is_config_like(attribute.value)):
            yield attribute


def _is_config_like(node: ast.expr) -> bool:
    while isinstance(node, ast.Attribute) and not _names_config(node.attr):
        node = node.value
    return _names_config(last_name(node))


def _names_config(name: str) -> bool:
    return bool(CONFIG_LIKE.search(name)) and not re.search("(?i)path|file", name)


def changed_keys(edit: Edit) -> Iterator[Withdrawn]:
    """The keys that an edit to a config file removed, moved or gave another value."""
    format = format_of(edit.path) or format_of(edit.path.rpartition(".")[0])
    if not format or not edit.before or not _may_be_loaded(edit):
        return
    try:
        before = _entries(edit.before, format)
        after = _entries(edit.after, format) if edit.after else {}
    except Unreadable:
        return
    for entry in before.keys() - after.keys():
        key = str(entry[0][-1])
        usage = rf"""(?i)["'.]{re.escape(key)}\b|^{re.escape(key)}\b"""
        spellings = (key, key.lower(), key.upper()) if format == "ini" else (key,)
        yield from (Withdrawn(spelling, before[entry], usage) for spelling in spellings)


def _may_be_loaded(edit: Edit) -> bool:
    folder, _, name = edit.path.rpartition("/")
    words = [word for word in re.split(r"[._-]", name) if word not in EXAMPLE_WORDS]
    # Code spells the file's name, less any `example`, or else its folder and suffix.
    clues = [re.sub(rf"[._-]({'|'.join(EXAMPLE_WORDS)})\b", "", name)]
    clues += [f"{folder.rpartition('/')[2]} {words[-1]}"] if folder else []
    users = (path for clue in clues for path in edit.tree.mentioning(clue))
    return any(path.endswith((".py", "pyproject.toml", "factlint.toml")) for path in users)


def _entries(file: File, format: Format) -> dict[tuple[tuple[str | int, ...], str], int]:
    """The line of each key, by the keys that lead to it and its value."""
    return {
        ((*(step for step in path if isinstance(step, str)), name), value.text): key.line
        for root in documents(file, format)
        for path, node in root.walk()
        for name, (key, value) in node.entries.items()
    }
