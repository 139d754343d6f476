"""Config keys, and the values that instruction files state for them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import (
    Evidence,
    File,
    Finding,
    Severity,
    Span,
    Truth,
    fact,
    is_sample,
    is_secret,
    nearest,
    python_paths,
    removed_lines,
    validator,
)
from factlint.api.data import Node, document_at
from factlint.api.history import before_change, while_it_stood
from factlint.api.instructions import INSTRUCTION_FILES, Passage

from .named_paths import files_meant
from .staleness import STALE_INSTRUCTION, line_at, passages

_SUFFIXES = (".toml", ".yaml", ".yml", ".json", ".ini", ".cfg")
_STATEMENT = re.compile(
    r"(?:\[(?P<table>[\w.-]+)\] ?)?(?P<key>[^\W\d][\w.-]*)"
    r"(?:(?: ?= ?|: )(?P<value>\"[^\"]*\"|'[^']*'|[\w.+/-]+))?"
)
_VALUE = re.compile(r"(?i)-?\d[\d._]*|true|false|\"[^\"]*\"|'[^']*'|[\w./-]+")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)*(?!\w|\.\d)")
_MAX_FILES = 8
# A larger file is data, not settings.
_MAX_SIZE = 50_000


@dataclass(frozen=True)
class Setting:
    path: str
    line: int
    # Empty for a table or a list.
    text: str


@dataclass(frozen=True)
class Statement:
    key: str
    span: Span
    # What is written with it, as in `key = 5`.
    value: str | None
    # What else the passage says that could be its value.
    nearby: frozenset[str]


@validator(
    STALE_INSTRUCTION,
    files=INSTRUCTION_FILES,
    stranded_by=[removed_lines(*(f"*{suffix}" for suffix in _SUFFIXES))],
)
def stale_values(file: File, truth: Truth) -> Iterator[Finding]:
    located = list(_located(truth, file))
    homeless = [statement for statement, paths, _ in located if not paths]
    keys = tuple(statement.key for statement in homeless if _is_particular(statement))
    # A key that was renamed is spelled only by the files as they were.
    holders = [_holders(truth, keys), *before_change(truth, _holders, keys)] if keys else []
    for statement, paths, is_named in located:
        paths = paths or tuple(
            sorted({p for by_key in holders for p in by_key.get(statement.key, ())})
        )
        if paths and (finding := _finding(truth, file, statement, paths, is_named)):
            yield finding


def _located(truth: Truth, file: File) -> Iterator[tuple[Statement, tuple[str, ...], bool]]:
    """Each statement, the data files last named in its section, and whether its passage did so."""
    in_section: tuple[str, ...] = ()
    for passage in passages(truth, file):
        written = [piece.text for piece in (*passage.code, *passage.links)]
        names = (name for name in written if re.fullmatch(r"[\w./-]+", name))
        meant = (files_meant(truth, file, name) for name in names if name.endswith(_SUFFIXES))
        named = tuple(files[0].path for files in meant if len(files) == 1)
        in_section = named or (() if passage.level else in_section)
        yield from ((statement, in_section, bool(named)) for statement in _statements(passage))


def _statements(passage: Passage) -> Iterator[Statement]:
    values = [piece.text for piece in passage.code if _VALUE.fullmatch(piece.text)]
    values += [number for piece in passage.prose for number in _NUMBER.findall(piece.text)]
    for piece in passage.code:
        found = _STATEMENT.fullmatch(piece.text)
        if found and not piece.text.endswith((*_SUFFIXES, ".py", ".md")):
            key = ".".join(filter(None, (found["table"], found["key"])))
            nearby = frozenset(_plain(value) for value in values if value != piece.text)
            yield Statement(key, piece.span, found["value"] and _plain(found["value"]), nearby)


def _is_particular(statement: Statement) -> bool:
    """Whether it reads as a setting even with no file named."""
    has_number = any(map(_NUMBER.fullmatch, statement.nearby))
    is_compound = "_" in statement.key or "-" in statement.key
    return statement.value is not None or "." in statement.key or (is_compound and has_number)


@fact
def _holders(truth: Truth, keys: tuple[str, ...]) -> dict[str, list[str]]:
    """For each key, the few data files that seem to set it."""
    holders = {}
    for key in keys:
        is_set = re.compile(rf"(?<![\w-]){re.escape(key.rpartition('.')[2])}[\"']? *[:=]")
        data = [p for p in truth.mentioning(key) if p.endswith(_SUFFIXES) and not is_sample(p)]
        texts = {path: truth.text(path) for path in data if len(data) <= _MAX_FILES}
        holders[key] = [p for p, t in texts.items() if len(t) < _MAX_SIZE and is_set.search(t)]
    return holders


def _finding(
    truth: Truth, file: File, statement: Statement, paths: tuple[str, ...], is_named: bool
) -> Finding | None:
    key, span = statement.key, statement.span
    stated = statement.nearby if statement.value is None else {statement.value}
    now = _settings(truth, paths, key)
    if now and (not stated or any(not s.text or _plain(s.text) in stated for s in now)):
        return None
    earlier = while_it_stood(truth, file.path, line_at(file, span), _settings, paths, key)
    then = [setting for settings in earlier for setting in settings]
    if not now:
        return _key_gone(truth, statement, then[0]) if then else None
    was_true = [setting.text for setting in then if _plain(setting.text) in stated]
    if not was_true and not (is_named and statement.value is not None and len(now) == 1):
        return None
    real, said = now[0], was_true[0] if was_true else statement.value
    if is_secret(key):
        message, suggestions = f"{key} has another value in {real.path}", []
    else:
        message, suggestions = f"{key} is {real.text} in {real.path}, not {said}", [real.text]
    evidence = [Evidence(real.path, real.line, f"sets {key}")]
    severity: Severity = "error" if was_true else "warning"
    return STALE_INSTRUCTION.at(span, key, message, evidence, suggestions, severity)


def _key_gone(truth: Truth, statement: Statement, old: Setting) -> Finding | None:
    """A bare name that Python still spells may be about the code."""
    name = statement.key.rpartition(".")[2]
    is_read = bool(python_paths(truth, name))
    document = document_at(truth, old.path)
    if document is None or (is_read and statement.value is None and "." not in statement.key):
        return None
    depth = statement.key.count(".") + 1
    keys = (".".join(map(str, steps[-depth:])) for steps, _ in document.walk())
    evidence = [Evidence(old.path, None, f"had {statement.key} on line {old.line}")]
    message = f"{old.path} no longer has {statement.key}"
    close = nearest(statement.key, keys)
    return STALE_INSTRUCTION.at(statement.span, statement.key, message, evidence, close)


@fact
def _settings(truth: Truth, paths: tuple[str, ...], key: str) -> tuple[Setting, ...]:
    """The values, at any depth, whose keys end as this one does."""
    found: list[Node] = []
    for document in filter(None, (document_at(truth, path) for path in paths)):
        for steps, node in document.walk():
            if f".{'.'.join(map(str, steps))}".endswith(f".{key}"):
                found.append(node)
    return tuple(Setting(node.file.path, node.line, node.text) for node in found)


def _plain(value: str) -> str:
    """One spelling for `"5"`, `5` and `5.0`, and for `True` and `true`."""
    value = value.strip("\"'").lower()
    return re.sub(r"\.0$|_", "", value) if value[:1].isdigit() else value
