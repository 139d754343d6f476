"""Values in Python that contradict the config file."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import (
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Truth,
    Withdrawn,
    is_secret,
    is_test,
    name_of,
    name_parts,
    validator,
)
from factlint.api.data import Node, document_at, format_of
from factlint.api.python import PythonSource, python_source

from ..places import code_mentioning
from .additions import is_written
from .files import changed_keys, may_reach_config
from .lookups import Lookup
from .reads import config_reads
from .sections import ANY, Section
from .tracing import OriginTracer

GUESSED_VALUE = Rule(
    "guessed-config-value",
    "A fallback or a constant contradicts the config file.",
    """\
Compares the fallback of a lookup with the value that the loaded file gives that key.

```python
config = yaml.safe_load(open("config.yaml"))  # retries: 5
config.get("retries", 3)  # the file says 5
```

Drop the fallback, or give it the file's value.

It is an error when the lookup provably reads that one file. It is a warning when an option or a
variable can name another file, and for a numeric constant that only shares a key's name, such as
`MAX_RETRIES = 3` beside `max_retries: 5`. Fallbacks that mean "not set" pass: `None`, zero, empty
values, booleans and words such as `"unknown"`. The values of secret-like keys are never shown.
""",
)
_UNSET = re.compile(
    r"(?i)\W*(True|unknown|n/?a|none|null|un(set|defined)|not.set|0\.0\.0.*|-1)?\W*"
)
Value = str | int | float


def changed_constants(edit: Edit) -> Iterator[Withdrawn]:
    for key in changed_keys(edit):
        if "_" in key.word:
            yield Withdrawn(key.word.upper(), key.line, rf"(?m)^{key.word.upper()}\b")


@validator(GUESSED_VALUE, files=["*.py"], stranded_by=[changed_keys, changed_constants])
def guessed_values(file: File, truth: Truth) -> Iterator[Finding]:
    if is_test(file.path) or not may_reach_config(truth, file):
        return
    fallbacks = set()
    for lookup, section in config_reads(truth, file):
        if guess := _fallback(truth, lookup):
            fallbacks.add(guess)
            yield from _contradicted_fallback(truth, lookup, section, guess)
    yield from _contradicted_constants(truth, python_source(file), fallbacks)


def _fallback(truth: Truth, lookup: Lookup) -> ast.Constant | None:
    if not lookup.fallback or lookup.fallback.source is not lookup.site.source:
        return None
    match [origin.node for origin in OriginTracer(truth).origins(lookup.fallback)]:
        case [ast.Constant(str() | int() | float() as value) as constant]:
            return constant if value and not _UNSET.fullmatch(str(value)) else None
    return None


def _contradicted_fallback(
    truth: Truth, lookup: Lookup, section: Section, guess: ast.Constant
) -> Iterator[Finding]:
    assert lookup.fallback and isinstance(guess.value, Value)
    for key in lookup.keys:
        section = section.child(key.text)
    if ANY in section.keys or section.is_partial or not section.nodes:
        return
    differs = all(_contradicts(node, guess.value) for node in section.nodes)
    if differs and not is_written(truth, section):
        is_proven = len(section.roots) == 1 and not section.is_default
        site, real = lookup.fallback, section.nodes[0]
        subject = f"the fallback for {section.label()}"
        yield _finding(site.source, site.node, subject, section.label(), guess, real, is_proven)


def _contradicted_constants(
    truth: Truth, source: PythonSource, fallbacks: set[ast.Constant]
) -> Iterator[Finding]:
    for statement in source.tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant() as guess) | ast.AnnAssign(
                ast.Name(name), _, ast.Constant() as guess
            ) if type(guess.value) in (int, float) and name.isupper() and guess not in fallbacks:
                reals = _same_named(truth, name) if len(name_parts(name)) > 1 else []
                assert isinstance(guess.value, Value)
                if guess.value and reals and all(_contradicts(r, guess.value) for r in reals):
                    yield _finding(source, guess, name, name.lower(), guess, reals[0], False)


def _same_named(truth: Truth, name: str) -> list[Node]:
    """The numbers under this name in the config files that the repository's code names."""
    found: list[Node] = []
    for key in (name, name.lower()):
        for path in sorted(truth.mentioning(key)):
            file_name = name_of(path)
            if format_of(path) and not is_test(path) and file_name != "pyproject.toml":
                users = map(truth.text, code_mentioning(truth, file_name))
                is_named = any(file_name in text for text in users)
                if is_named and (root := document_at(truth, path)):
                    found += [node for keys, node in root.walk() if keys[-1:] == (key,)]
    return [node for node in found if re.fullmatch(r"-?[\d_.]+", node.text)]


def _contradicts(real: Node, guess: Value) -> bool:
    if real.tag or not real.value or real.value is True or "${" in real.text:
        return False
    try:
        return float(real.value) != float(guess)
    except (ValueError, OverflowError):
        return real.text.lower() != str(guess).lower()


def _finding(
    source: PythonSource,
    at: ast.AST,
    subject: str,
    key: str,
    guess: ast.Constant,
    real: Node,
    is_proven: bool,
) -> Finding:
    path = real.file.path
    if is_secret(key, path):
        message, note, suggestions = f"{subject} is not the value in {path}", f"sets {key}", []
    else:
        message = f"{subject} is {guess.value!r}, but {path} says {real.text}"
        note, suggestions = f"sets {key} to {real.text}", [real.text]
    evidence = [Evidence(path, real.line, note)]
    return GUESSED_VALUE.at(
        source.span(at), key, message, evidence, suggestions, "error" if is_proven else "warning"
    )
