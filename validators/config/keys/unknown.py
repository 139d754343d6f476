"""Keys that Python reads and the config file lacks."""

from __future__ import annotations

import ast
import configparser
import re
from collections.abc import Iterator

from factlint.api import (
    Evidence,
    File,
    Finding,
    Rule,
    Severity,
    Span,
    Truth,
    folder_of,
    nearest,
    validator,
)
from factlint.api.data import document_at
from factlint.api.python import conditions, is_handled

from .additions import is_written, may_be_added
from .evaluation import SectionEvaluator
from .files import changed_keys
from .lookups import Key, Lookup
from .misses import abandoned_keys, elsewhere, meant_keys
from .reads import config_reads
from .sections import ANY, Section
from .sites import Site

UNKNOWN_CONFIG_KEY = Rule(
    "unknown-config-key",
    "Python reads a key that the config file does not have.",
    """\
Follows each lookup back through variables, attributes, functions and other modules to the YAML,
TOML, JSON or INI file that was loaded, and checks the key against that file.

```python
config = yaml.safe_load(open("config.yaml"))  # http: {timeout_seconds: 30}
config["http"]["timeout"]  # the key is timeout_seconds
```

Use the real key, or add the new one to the file.

An optional read, such as `.get(key, default)` or a read behind a test of the config, fails only if
the file has that key under another spelling or at another level, or if the change only turned a
real key into a variation that nothing else names. The same goes for a file that the program saves,
and for an ignored file that is known from its example (`config.example.yaml`).
Keys that the program adds pass, and so do keys that a comment in the file offers.

Where a library or a merge hides the file, it only sees a key that the change renamed on one side,
in lookups on something named `config`, `cfg` or `settings`. Name the file in the `config-files`
setting to check the rest.
""",
)
_MISSING = (KeyError, AttributeError, configparser.NoOptionError, configparser.NoSectionError)
_MAX_LISTED = 8


@validator(UNKNOWN_CONFIG_KEY, files=["*.py"], stranded_by=[changed_keys])
def unknown_keys(file: File, truth: Truth) -> Iterator[Finding]:
    for lookup, section in config_reads(truth, file):
        for key in lookup.keys:
            if section.child(key.text).nodes:
                section = section.child(key.text)
                continue
            if section.is_closed and (finding := _judge(truth, lookup, section, key)):
                yield finding
            break


def _judge(truth: Truth, lookup: Lookup, section: Section, key: Key) -> Finding | None:
    source, node = lookup.site.source, lookup.site.node
    if key.site.source is not source or _is_offered(truth, section, key.text):
        return None
    meant = meant_keys(truth, source, node, section, key.text)
    meant = meant or abandoned_keys(truth, source.file, key_span(key, key.text), section, key.text)
    is_required = lookup.is_required and not _is_guarded(truth, lookup.site)
    if not (meant or is_required) or may_be_added(truth, source, section, key.text):
        return None
    if not meant and is_written(truth, section):
        return None
    severity: Severity = "warning" if section.is_partial and not meant else "error"
    files = {root.file for root in section.roots}
    nodes = [node for node in section.nodes if node.file in files]
    owner = " or ".join(list(dict.fromkeys(node.file.path for node in nodes))[:3])
    kind = "section" if section.is_ini and not section.keys else "key"
    where = f" under {section.label()}" if section.keys else ""
    listed = ", ".join(section.names[:_MAX_LISTED]) + ", ..." * (len(section.names) > _MAX_LISTED)
    evidence = Evidence(nodes[0].file.path, nodes[0].line, f"has {listed or 'no keys'}")
    others = [".".join(keys) for keys in elsewhere(section, key.text)]
    suggestions = dict.fromkeys([*meant, *nearest(key.text, section.names), *others])
    message = f"{owner} has no {kind} {key.text}{where}"
    return UNKNOWN_CONFIG_KEY.at(
        key_span(key, key.text), key.text, message, [evidence], [*suggestions][:3], severity
    )


def key_span(key: Key, text: str) -> Span:
    """Where a key, or the last part of a dotted one, is spelled."""
    source = key.site.source
    span = source.name_span(key.site.node)
    start, end = source.file.offsets(span)
    found = source.file.text.rfind(text, start, end) if text else -1
    return source.file.span(found, found + len(text)) if found >= 0 else span


def _is_guarded(truth: Truth, site: Site) -> bool:
    """Which keys a config needs may depend on its other values, so a test of them is a guard."""
    if any(is_handled(site.source, site.node, error) for error in _MISSING):
        return True
    tests = conditions(site.source, site.node)
    return any(_tests_config(truth, site, test) and not _holds(truth, site, test) for test in tests)


def _tests_config(truth: Truth, site: Site, test: ast.AST) -> bool:
    """That the whole file is there, or is a mapping, says nothing about its keys."""
    for node in ast.walk(test):
        is_value = isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
        if is_value and (found := SectionEvaluator(truth).section(site.at(node))) and found.roots:
            match site.source.parents[node]:
                case (
                    ast.UnaryOp()
                    | ast.If()
                    | ast.Compare(ops=[ast.Is() | ast.IsNot()])
                    | ast.Call(ast.Name("isinstance"))
                ) if not found.keys:
                    continue
            return True
    return False


def _holds(truth: Truth, site: Site, test: ast.expr) -> bool:
    """Whether the test is a switch that the file turns on, with the lookup in its branch."""
    branch = site.source.parents[test]
    around = set(site.source.ancestors(site.node))
    if not isinstance(branch, ast.If) or around.isdisjoint(branch.body):
        return False
    found = SectionEvaluator(truth).section(site.at(test))
    return bool(found and found.nodes and all(node.value is True for node in found.nodes))


def _is_offered(truth: Truth, section: Section, key: str) -> bool:
    """Whether a comment offers the key, or a file that can be chosen instead has it."""
    comment = re.compile(
        rf"""(?m)^[ \t]*(#|;|//)[ \t#-]*["'\[]?{re.escape(key)}["']?[ \t]*[:=\]]"""
    )
    for root in section.roots:
        if comment.search(root.file.text):
            return True
        if not section.is_default:
            continue
        folder, suffix = root.file.folder, root.file.name.rpartition(".")[2]
        for path in truth.mentioning(key):
            if folder_of(path) == folder and path.endswith(f".{suffix}"):
                other = document_at(truth, path)
                if other and ANY not in section.keys and other.select(*section.keys, key):
                    return True
    return False
