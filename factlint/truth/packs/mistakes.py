"""What is wrong with a pack's file, where, and how to mend it."""

from __future__ import annotations

import functools
import importlib.resources
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from factlint.changes.patterns import ignore_matcher
from factlint.errors import Unreadable
from factlint.model import Span
from factlint.nearest import nearest
from factlint.truth.data.documents import document
from factlint.truth.data.node import Malformed, Node
from factlint.truth.file import File
from factlint.truth.packs.model import VERSIONED
from factlint.truth.packs.patterns import as_rule, fault_of, spelled_words

if TYPE_CHECKING:
    from jsonschema import ValidationError

FORMAT = 1
MAX_RULES = 1000
_SUBJECTS = ("name", "keyword", "key", "defines")
# The subjects with which each of these keys has a meaning.
_GOES_WITH = {
    "of": ("keyword", "key", "pattern"),
    "position": ("keyword",),
    "called": ("name",),
}


@dataclass(frozen=True)
class Mistake:
    span: Span
    claim: str
    message: str
    suggestions: tuple[str, ...] = ()


def mistakes(file: File) -> tuple[Mistake, ...]:
    """Pass this to `File.derive`."""
    try:
        root = document(file, "toml")
    except Unreadable as error:
        span = error.span if isinstance(error, Malformed) else Span(file.path, 1, 1, 1, 1)
        return (Mistake(span, file.name, f"the pack {error.cause}"),)
    version = root.get("format")
    if version and type(version.value) is int and version.value > FORMAT:
        return (_at(root, ["format"], f"is {version.value}, not {FORMAT}; upgrade factlint"),)
    if len(root.select("rules", "*")) > MAX_RULES:
        return (_at(root, ["rules"], f"is over the limit of {MAX_RULES:,} rules; split the pack"),)
    errors = _validator().iter_errors(root.plain())
    found = [mistake for error in errors for mistake in _explained(root, error)]
    return tuple(dict.fromkeys(found or _senseless(root)))


@functools.cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator

    schema = importlib.resources.files("factlint.rules").joinpath("pack.schema.json")
    return Draft202012Validator(json.loads(schema.read_text(encoding="utf-8")))


def _explained(root: Node, error: ValidationError) -> Iterator[Mistake]:
    path, schema = list(error.absolute_path), error.schema
    assert isinstance(schema, dict)
    if error.validator in ("additionalProperties", "required"):
        assert isinstance(error.instance, dict)
        known = schema["properties"]
        for key in schema.get("required", ()):
            if key not in error.instance:
                yield _at(root, path, f"lacks `{key}`; add it: {known[key]['description']}")
        for key in [key for key in error.instance if key not in known]:
            close = nearest(key, known, limit=1)
            remedy = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
            yield _at(root, [*path, key], f"is not a key of a pack; {remedy}", close)
    else:
        path += [str(error.instance)] if "propertyNames" in error.absolute_schema_path else []
        yield _at(root, path, f"must be {schema['title']}")


def _senseless(root: Node) -> Iterator[Mistake]:
    """What the schema allows, though it could never work."""
    pack = root.plain()
    if "since" in pack and "package" not in pack:
        yield _at(root, ["since"], "is a version of nothing; add `package`")
    for id, rule in pack["rules"].items():
        path: list[str | int] = ["rules", id]
        for key in (*VERSIONED, "until"):
            if key in rule and "package" not in pack:
                yield _at(root, [*path, key], "is a version of nothing; give the pack a `package`")
        yield from _senseless_subject(root, path, rule)
        if not _are_patterns(rule.get("paths", [])):
            yield _at(root, [*path, "paths"], "is not a .gitignore pattern; write it as git would")
        if "keyword" in rule and "of" not in rule:
            yield _at(root, path, "does not say whose keyword it is; add `of`")
        if "key" in rule and not rule.keys() & {"of", "paths"}:
            yield _at(root, path, "does not say whose key it is; add `of`, or `paths` for files")
        is_shape = "pattern" in rule and not rule.keys() & {*_SUBJECTS, "mentions"}
        shape = as_rule(rule["pattern"]) if is_shape else None
        if shape and not fault_of(shape, []) and not all(spelled_words(shape)):
            yield _at(root, path, "would search every file; add `name` or `mentions`")
        required = rule.get("requires", [])
        if isinstance(required, dict):
            yield from _senseless_subject(root, [*path, "requires"], required)
        for index, one in enumerate(required if isinstance(required, list) else ()):
            yield from _senseless_subject(root, [*path, "requires", index], one)


def _senseless_subject(root: Node, path: list[str | int], table: Any) -> Iterator[Mistake]:
    kinds = [key for key in _SUBJECTS if key in table] or ["pattern"] * ("pattern" in table)
    if len(kinds) != 1:
        yield _at(root, path, f"needs exactly one of {', '.join(_SUBJECTS)}, or a pattern alone")
        return
    for key, subjects in _GOES_WITH.items():
        if key in table and kinds[0] not in subjects:
            yield _at(root, [*path, key], f"goes only with {' or '.join(subjects)}; drop it")
    if "pattern" not in table:
        if "where" in table:
            yield _at(root, [*path, "where"], "goes only with a pattern; add one, or drop it")
    elif kinds == ["defines"]:
        yield _at(root, [*path, "pattern"], "does not go with defines; drop one of them")
    elif fault := fault_of(as_rule(table["pattern"]), list(table.get("where", ()))):
        yield _at(root, [*path, "pattern"], fault)


def _are_patterns(paths: str | list[str]) -> bool:
    try:
        ignore_matcher((paths,) if isinstance(paths, str) else tuple(paths))
    except ValueError:
        return False
    return True


def _at(
    root: Node, path: Sequence[str | int], message: str, suggestions: tuple[str, ...] = ()
) -> Mistake:
    node = place = root
    for step in path:
        if (below := node.get(step)) is None:
            break
        place, node = node.key(step) if isinstance(step, str) else below, below
    if not path:
        return Mistake(root.file.span(0, 0), message, f"the pack {message}")
    dotted = ".".join(map(str, path))
    return Mistake(place.span, dotted, f"{dotted} {message}", suggestions)
