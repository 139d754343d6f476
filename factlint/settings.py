"""Settings: `factlint.toml`, or `[tool.factlint]` in pyproject.toml."""

from __future__ import annotations

import dataclasses
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import tomli

from factlint.errors import UsageError
from factlint.nearest import did_you_mean

OWN_FILE = "factlint.toml"
SHARED_FILE = "pyproject.toml"


@dataclass(frozen=True)
class AgentSettings:
    errors: Literal["block", "context"] = "block"
    deadline: float = 5.0
    stop_deadline: float = 30.0


@dataclass(frozen=True)
class Forbidden:
    command: str
    reason: str


@dataclass(frozen=True)
class WorkingSetSettings:
    facts: bool = True
    ledger: bool = True
    anchors: bool = True
    reuse: bool = False
    pinned: tuple[str, ...] = ()
    forbid: tuple[Forbidden, ...] = ()


@dataclass(frozen=True)
class Settings:
    """Each field is a key, with `-` for `_`. A field that is a dataclass is a table."""

    python: str = ""
    engine: Literal["ty", "pyright"] = "ty"
    exclude: tuple[str, ...] = ()
    severity: Mapping[str, Literal["error", "warning", "off"]] = field(default_factory=dict)
    branches: tuple[str, ...] = ("*",)
    config_files: Mapping[str, str] = field(default_factory=dict)
    schemas: Mapping[str, str] = field(default_factory=dict)
    packs: tuple[str, ...] = ()
    migrations: tuple[str, ...] = ()
    agent: AgentSettings = AgentSettings()
    working_set: WorkingSetSettings = WorkingSetSettings()
    plugins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def parse_settings(name: str, text: str) -> Settings:
    """Read the settings in one of the two files, and report every mistake at once."""
    try:
        table = tomli.loads(text)
    except (ValueError, RecursionError) as error:
        # A broken pyproject.toml is a finding; it stops the run only if it hides our settings.
        if name == SHARED_FILE and "tool.factlint" not in text:
            return Settings()
        raise UsageError(f"{name} is not valid TOML: {error}") from error
    prefix = ""
    if name == SHARED_FILE:
        tools = table.get("tool")
        table = tools.get("factlint", {}) if isinstance(tools, dict) else {}
        prefix = "tool.factlint"
    mistakes = list(_mistakes(table, Settings, prefix))
    if mistakes:
        raise UsageError("\n".join(f"{name}: {mistake}" for mistake in mistakes))
    return typing.cast(Settings, _build(table, Settings))


def _keys(shape: type) -> dict[str, Any]:
    return {name.replace("_", "-"): kind for name, kind in typing.get_type_hints(shape).items()}


def _mistakes(value: Any, shape: Any, where: str) -> Iterator[str]:
    origin, arguments = typing.get_origin(shape), typing.get_args(shape)
    if origin is Literal:
        if value not in arguments:
            yield f"{where} must be one of {', '.join(map(repr, arguments))}"
    elif origin is tuple:
        if not isinstance(value, list):
            yield f"{where} must be a list"
        else:
            for index, item in enumerate(value):
                yield from _mistakes(item, arguments[0], f"{where}[{index}]")
    elif origin is Mapping or dataclasses.is_dataclass(shape):
        if isinstance(value, dict):
            yield from _table_mistakes(value, shape, where)
        else:
            yield f"{where} must be a table"
    elif shape is not Any and type(value) not in ((int, float) if shape is float else (shape,)):
        kinds = {str: "a string", bool: "true or false", int: "a whole number", float: "a number"}
        yield f"{where} must be {kinds[shape]}"


def _table_mistakes(table: dict[str, Any], shape: Any, where: str) -> Iterator[str]:
    if typing.get_origin(shape) is Mapping:
        known = dict.fromkeys(table, typing.get_args(shape)[1])
    else:
        known = _keys(shape)
        for spec in dataclasses.fields(shape):
            required = spec.default is spec.default_factory is dataclasses.MISSING
            if required and (key := spec.name.replace("_", "-")) not in table:
                yield f"{where} lacks the key {key}"
    for key, value in table.items():
        path = f"{where}.{key}".lstrip(".")
        if key in known:
            yield from _mistakes(value, known[key], path)
        else:
            hint = did_you_mean(key, known, f"the keys are {', '.join(known)}")
            yield f"unknown key {path}; {hint}"


def _build(value: Any, shape: Any) -> Any:
    origin, arguments = typing.get_origin(shape), typing.get_args(shape)
    if origin is tuple:
        return tuple(_build(item, arguments[0]) for item in value)
    if origin is Mapping:
        return {key: _build(item, arguments[1]) for key, item in value.items()}
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        keys = _keys(shape)
        return shape(**{key.replace("-", "_"): _build(value[key], keys[key]) for key in value})
    return value
