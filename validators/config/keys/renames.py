"""Keys that a change renamed on one side, where the config cannot be traced to its file.

A library or a merge may stand between the two. The evidence is then the change itself.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import Evidence, File, Finding, Span, Truth, fact, is_test, validator
from factlint.api.history import before_change, is_spelled_elsewhere, rewritten_from
from factlint.api.python import PythonSource, last_name, python_source

from ..likeness import is_respelling, is_variation
from ..places import code_mentioning
from .files import changed_keys, key_lines, named_configs
from .lookups import lookups_at
from .sections import Keys
from .sites import Site
from .unknown import UNKNOWN_CONFIG_KEY, key_span

_CONFIG_NAME = re.compile(r"(?i)(.*_)?(conf|config|configuration|cfg|settings)")


@validator(UNKNOWN_CONFIG_KEY, files=["*.py"], stranded_by=[changed_keys], priority=-1)
def renamed_keys(file: File, truth: Truth) -> Iterator[Finding]:
    chains = file.derive(_chains) if not is_test(file.path) and named_configs(truth) else []
    renames = _renames(truth) if chains else {}
    for keys, span in chains:
        if keys in renames:
            path, real = renames[keys]
        elif found := _rewritten(truth, file, keys, span):
            path, real = found
        else:
            continue
        if not _is_defined_in_code(truth, keys[-1]) and not _is_mapped(truth, path, keys[-1], real):
            line = key_lines(truth, path)[(*keys[:-1], real)]
            where = f" under {'.'.join(keys[:-1])}" if keys[1:] else ""
            message = f"{path} has no key {keys[-1]}{where}"
            evidence = [Evidence(path, line, f"has {real}")]
            yield UNKNOWN_CONFIG_KEY.at(span, keys[-1], message, evidence, [real])


def _chains(file: File) -> list[tuple[Keys, Span]]:
    """Each lookup that starts from something named as a config, with the keys that lead to it."""
    source = python_source(file)
    names = [name for name in (*source.reads, *source.attributes) if _CONFIG_NAME.fullmatch(name)]
    starts = (source.call_of(use) or use for use in source.uses(*names))
    return [chain for start in starts for chain in _lookups_from(source, start)]


def _lookups_from(source: PythonSource, value: ast.AST) -> Iterator[tuple[Keys, Span]]:
    keys: Keys = ()
    while isinstance(parent := source.parents[value], ast.Subscript | ast.Attribute):
        node = source.call_of(parent) or parent
        found = (look for look in lookups_at(Site(source, node)) if look.receiver.node is value)
        lookup = next(found, None)
        if lookup is None or type(parent.ctx) is not ast.Load or last_name(node) == "pop":
            return
        key, value = lookup.keys[0], node
        keys += tuple(key.text.split("."))
        if key.site.source is source:
            yield keys, key_span(key, keys[-1])


@fact
def _renames(truth: Truth) -> dict[Keys, tuple[str, str]]:
    """The keys that no file has since the change, each with its file and its unread successor."""
    found = {}
    for path in named_configs(truth):
        if all(text == truth.text(path) for text in before_change(truth, Truth.text, path)):
            continue
        now = key_lines(truth, path)
        for then in before_change(truth, key_lines, path):
            for old in then.keys() - now.keys():
                added = (keys[-1] for keys in now if keys[:-1] == old[:-1] and keys not in then)
                for new in (name for name in added if _is_alike(old[-1], name)):
                    if not code_mentioning(truth, new) and not _holder(truth, old):
                        found[old] = path, new
    return found


def _rewritten(truth: Truth, file: File, keys: Keys, span: Span) -> tuple[str, str] | None:
    for old in rewritten_from(truth, file, span):
        path = _holder(truth, (*keys[:-1], old)) if _is_alike(keys[-1], old) else None
        if path and not is_spelled_elsewhere(truth, span, keys[-1]):
            return path, old
    return None


def _holder(truth: Truth, keys: Keys) -> str | None:
    paths = sorted(truth.mentioning(keys[-1]).intersection(named_configs(truth)))
    return next((path for path in paths if keys in key_lines(truth, path)), None)


def _is_alike(name: str, other: str) -> bool:
    return is_variation(name, other) or is_respelling(name, other)


def _is_mapped(truth: Truth, path: str, key: str, real: str) -> bool:
    """Whether a loader spells what the names differ by, as one that strips `_env` does."""
    short, long = sorted((key, real), key=len)
    affix = re.compile(rf"""["']_?{re.escape(long.replace(short, "", 1).strip("_"))}_?["']""")
    return any(affix.search(truth.text(loader)) for loader in named_configs(truth)[path])


def _is_defined_in_code(truth: Truth, key: str) -> bool:
    """Whether Python may supply the key: as a field, in a dictionary of defaults, or by storing."""
    name = re.escape(key)
    defines = re.compile(
        rf"""(?m)["']{name}["'](:|\] *=[^=])|\.{name} *=[^=]|(set\w*)\(["']([\w.]*\.)?{name}["']"""
        rf"|^ +def {name}\(|^class .*\n(?:(?: .*)?\n)*?    {name}(:| =)"
    )
    return any(defines.search(truth.text(path)) for path in code_mentioning(truth, key))
