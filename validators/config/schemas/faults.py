"""Reduces jsonschema's errors to the keys and values that a schema does not have."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from jsonschema import Draft7Validator, ValidationError
from jsonschema.exceptions import SchemaError, UnknownType
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import NoSuchResource, Unresolvable
from referencing.jsonschema import DRAFT7

from factlint.api import Truth, Unreadable

from .catalogue import REFERENCED, Schema, local_schema, shipped_schema
from .places import key_places

_REPOSITORY = "file:///"
_MAX_RANKED_DEPTH = 12


@dataclass(frozen=True)
class Fault:
    kind: Literal["key", "value", "type"]
    path: tuple[str | int, ...]
    # The keys, values or types that the schema has there.
    allowed: tuple[Any, ...]


def faults_in(truth: Truth, schema: Schema, contents: Any, value: Any) -> list[Fault]:
    """Raises `Unreadable` if the schema cannot be applied without the network, or at all."""

    def retrieve(address: str) -> Resource[Any]:
        if address in REFERENCED:
            found = shipped_schema(REFERENCED[address])
        else:
            is_local = address.startswith(_REPOSITORY)
            found = local_schema(truth, address.removeprefix(_REPOSITORY)) if is_local else None
        if found is None:
            raise NoSuchResource(address)
        return Resource.from_contents(found, DRAFT7)

    try:
        checker = validator_for(contents, default=Draft7Validator)
        if schema.is_local:
            checker.check_schema(contents)
        # Through its address, a local schema's relative references resolve.
        entry = {"$ref": _REPOSITORY + schema.path} if schema.is_local else contents
        errors = checker(entry, registry=Registry(retrieve=retrieve)).iter_errors(value)  # type: ignore[call-arg]
        return list(_faults(errors, contents))
    except Unresolvable as error:
        raise Unreadable(schema.title, f"refers to {error.ref}, which is not at hand") from error
    except (SchemaError, UnknownType, re.error) as error:
        problem = str(error).partition("\n")[0]
        raise Unreadable(schema.title, f"is not a usable JSON Schema: {problem}") from error


def _faults(errors: Iterable[ValidationError], root: Any) -> Iterator[Fault]:
    for error in errors:
        path, expected = tuple(error.absolute_path), error.validator_value
        match error.validator:
            case "additionalProperties" | "unevaluatedProperties" if expected is False:
                yield from _surplus(error, root)
            case "enum" | "type":
                kind: Literal["value", "type"] = "type" if error.validator == "type" else "value"
                allowed = expected if isinstance(expected, list) else [expected]
                yield Fault(kind, path, tuple(allowed))
            case "const":
                yield Fault("value", path, (expected,))
            case "anyOf" | "oneOf":
                yield from _of_likeliest_branch(error, root)


def _surplus(error: ValidationError, root: Any) -> Iterator[Fault]:
    assert isinstance(error.instance, dict) and isinstance(error.schema, dict)
    known = tuple(error.schema.get("properties", ()))
    patterns = error.schema.get("patternProperties", ())
    keys = [key for key in error.instance if not any(re.search(p, key) for p in patterns)]
    if error.validator == "unevaluatedProperties":
        # One wrong value in a referenced part makes all of that part's keys count as unevaluated.
        known = tuple(name for name, at in key_places(root, error.schema).items() if () in at)
        keys = [key for key in keys if repr(key) in error.message]
    return (Fault("key", (*error.absolute_path, key), known) for key in keys if key not in known)


def _of_likeliest_branch(error: ValidationError, root: Any) -> Iterator[Fault]:
    """Of the shapes that a value may take, the one that goes wrong latest is the one meant."""
    branches: dict[object, list[ValidationError]] = {}
    for inner in error.context:
        branches.setdefault(next(iter(inner.relative_schema_path), None), []).append(inner)
    depth = len(error.absolute_path)
    ranked = [(list(_faults(errors, root)), errors) for errors in branches.values()]
    ranks = [_rank(faults, errors, depth) for faults, errors in ranked]
    best = [faults for (faults, _), rank in zip(ranked, ranks, strict=True) if rank == min(ranks)]
    if not best:
        return
    for fault in best[0]:
        alike = [
            f for faults in best for f in faults if (f.kind, f.path) == (fault.kind, fault.path)
        ]
        if len(alike) >= len(best) or fault.kind == "value":
            allowed = [choice for other in alike for choice in other.allowed]
            yield replace(fault, allowed=tuple(allowed))


def _rank(faults: list[Fault], errors: list[ValidationError], depth: int) -> list[int]:
    is_other_type = any(fault.kind == "type" and len(fault.path) == depth for fault in faults)
    if is_other_type:
        return [1]
    levels = [len(fault.path) - (fault.kind == "key") - depth for fault in faults]
    unreported = (error for error in errors if error.validator in ("required", "not", "pattern"))
    levels += [len(error.absolute_path) - depth for error in unreported]
    return [0, *map(levels.count, range(_MAX_RANKED_DEPTH))]
