"""The lookups of one Python file that reach a config file."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from factlint.api import File, Truth, fact, is_test
from factlint.api.python import (
    PythonSource,
    all_in_play,
    edited_text,
    last_name,
    python_source,
    reaching,
)

from .accessors import ACCESSOR_LIKE
from .evaluation import SectionEvaluator
from .files import CONFIG_LIKE, loading_functions, may_reach_config
from .lookups import GETTERS, Lookup
from .sections import Section
from .sites import Site

# A test that does any of this may have put another file in the real one's place.
_STAND_INS = re.compile(r"patch|chdir|tmp_?path|tmpdir|tempfile|mock")
_MAY_SUPPLY = re.compile(r"(?i)load|read|open|ya?ml|toml|json|\.ini|conf|cfg|setting|__file__|path")
_WRAPPERS = re.compile(r"OmegaConf\.load|[mM]unch|EasyDict|addict|Box\(|Namespace\(\*\*")


@fact
def config_reads(truth: Truth, file: File) -> tuple[tuple[Lookup, Section], ...]:
    if is_test(file.path) and _STAND_INS.search(file.text):
        return ()
    if not may_reach_config(truth, file):
        return ()
    source = python_source(file)
    # An edit that neither reads nor speaks of configuration leaves the other lookups as they were.
    if not _MAY_SUPPLY.search(edited_text(truth, source)):
        nearby = _candidates(truth, source, lambda kind: all_in_play(truth, source, kind))
        if not _reads(truth, source, nearby):
            return ()
    return _reads(truth, source, _candidates(truth, source, source.nodes))


def _reads(
    truth: Truth, source: PythonSource, candidates: Iterator[ast.expr]
) -> tuple[tuple[Lookup, Section], ...]:
    found: list[tuple[Lookup, Section]] = []
    barren = set()
    for node in candidates:
        if (receiver := _receiver(source, node)) not in barren:
            reads = [
                read
                for read in SectionEvaluator(truth).resolved(Site(source, node))
                if read[1].roots
            ]
            found += reads
            if not reads:
                barren.add(receiver)
    return tuple(found)


def _receiver(source: PythonSource, lookup: ast.expr) -> Hashable:
    """The same for lookups that differ only in their key, so that they are traced once."""
    match lookup:
        case ast.Call(owner, given):
            manner: object = len(given)
        case ast.Subscript(owner) | ast.Attribute(owner):
            manner = type(lookup)
    names = (node for node in ast.walk(owner) if isinstance(node, ast.Name))
    return manner, ast.dump(owner), *(tuple(reaching(source, name)) for name in names)


def _candidates(
    truth: Truth, source: PythonSource, nodes: Callable[[type[Any]], list[Any]]
) -> Iterator[ast.expr]:
    for node in nodes(ast.Subscript):
        if type(node.ctx) is ast.Load and source.string(node.slice) is not None:
            yield node
    for call in nodes(ast.Call):
        if call.args and isinstance(call.args[0], ast.Constant | ast.Name):
            name = last_name(call)
            is_known = name in GETTERS or name == "items" or name in loading_functions(truth)
            is_getter = is_known or ACCESSOR_LIKE.search(name)
            if (is_getter or truth.settings.config_files) and source.string(call.args[0]):
                yield call
    is_wrapped = bool(_WRAPPERS.search(source.file.text))
    for attribute in nodes(ast.Attribute):
        is_read = type(attribute.ctx) is ast.Load and not source.call_of(attribute)
        if is_read and (is_wrapped or _is_config_like(attribute.value)):
            yield attribute


def _is_config_like(node: ast.expr) -> bool:
    while isinstance(node, ast.Attribute) and not _names_config(node.attr):
        node = node.value
    return _names_config(last_name(node))


def _names_config(name: str) -> bool:
    return bool(CONFIG_LIKE.search(name)) and not re.search("(?i)path|file", name)
