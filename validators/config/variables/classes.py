"""The environment variables that pydantic's settings classes read."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import Truth, fact, is_installed
from factlint.api.python import (
    Definition,
    PythonSource,
    ancestry,
    argument,
    inherits,
    last_name,
    own_members,
    pairs_of,
    sources_at,
    string_constants,
)

from ..places import code_mentioning

_BASES = ("pydantic_settings.BaseSettings", "pydantic.BaseSettings", "pydantic.v1.BaseSettings")
# With any of these, a value can come from somewhere other than the environment.
_OTHER_SOURCES = ("secrets_dir", "cli_parse_args", "toml_file", "yaml_file", "json_file")
_OWN_CONSTRUCTION = ("settings_customise_sources", "customise_sources", "__init__")


@dataclass(frozen=True)
class Field:
    definition: Definition
    settings: Definition
    prefix: str
    # In upper case, with the prefix: its own name, or its aliases.
    variables: tuple[str, ...]
    has_default: bool
    # Its parts are read from variables of their own: `DB__HOST`.
    delimiter: str

    def reads(self, variable: str) -> bool:
        name = variable.upper()
        parts = tuple(own + self.delimiter for own in self.variables if self.delimiter)
        return name in self.variables or name.startswith(parts)


@fact
def all_fields(truth: Truth) -> tuple[Field, ...]:
    """The fields of every settings class in the repository."""
    fields: list[Field] = []
    bases = ["BaseSettings"]
    for base in bases:
        for source in sources_at(truth, _subclassers(truth, base)):
            for cls in source.nodes(ast.ClassDef):
                definition = Definition(source, cls)
                if base in map(last_name, cls.bases) and inherits(truth, definition, *_BASES):
                    fields += _fields(truth, definition)
                    bases += [cls.name] if cls.name not in bases else []
    return tuple(dict.fromkeys(fields))


def _subclassers(truth: Truth, base: str) -> Iterator[str]:
    for path in code_mentioning(truth, f"class {base}"):
        if any(f"{base}{after}" in truth.text(path) for after in (")", ",", "\n")):
            yield path


def _fields(truth: Truth, settings: Definition) -> Iterator[Field]:
    classes = _own_classes(truth, settings)
    options = {name: value for cls in reversed(classes) for name, value in _options(cls)}
    prefix, delimiter = (options.get(name, "") for name in ("env_prefix", "env_nested_delimiter"))
    if prefix is None or "alias_generator" in options or "env_prefix_target" in options:
        return
    members = {
        name: (c, nodes[0]) for c in reversed(classes) for name, nodes in own_members(c).items()
    }
    by_name = "populate_by_name" in options or "validate_by_name" in options
    for name, (cls, node) in members.items():
        statement = cls.source.parents[node]
        if not isinstance(statement, ast.AnnAssign) or not _is_field(statement):
            continue
        calls = (call for call in ast.walk(statement) if isinstance(call, ast.Call))
        specs = [call for call in calls if last_name(call) == "Field"]
        aliases = _aliases(cls.source, specs)
        names = [*(aliases or ()), *([prefix + name] if aliases is None or by_name else ())]
        is_plain = statement.value is not None and statement.value not in specs
        has_default = is_plain or any(map(_gives_default, specs))
        if variables := tuple(map(str.upper, names)):
            definition = Definition(cls.source, node)
            yield Field(definition, settings, prefix, variables, has_default, delimiter or "")


def _is_field(declaration: ast.AnnAssign) -> bool:
    if not isinstance(target := declaration.target, ast.Name):
        return False
    is_reserved = target.id.startswith("_") or target.id == "model_config"
    return not is_reserved and last_name(declaration.annotation) != "ClassVar"


def _aliases(source: PythonSource, specs: list[ast.Call]) -> list[str] | None:
    """The names that stand in for a field's own. None if it has none; empty if all are computed."""
    given = [
        alias for s in specs if (alias := argument(s, None, "validation_alias", "alias", "env"))
    ]
    names = [text for alias in given for text, _ in string_constants(source.value(alias))]
    return names if given else None


def _gives_default(spec: ast.Call) -> bool:
    default = argument(spec, 0, "default", "default_factory")
    return default is not None and not (isinstance(default, ast.Constant) and default.value is ...)


def _own_classes(truth: Truth, settings: Definition) -> list[Definition]:
    return [cls for cls in ancestry(truth, settings).classes if not is_installed(cls.path)]


def _options(cls: Definition) -> Iterator[tuple[str, str | None]]:
    """The class's configuration, in each of its spellings. None is a value that is not a string."""
    source = cls.source
    assert isinstance(cls.node, ast.ClassDef)
    keywords = list(cls.node.keywords)
    for node in own_members(cls).get("model_config", ()):
        value = source.value(assigned) if (assigned := source.assigned(node)) else None
        if isinstance(value, ast.Dict):
            for key, item in pairs_of(value):
                yield source.string(key) or "env_prefix", source.string(item) if key else None
        elif isinstance(value, ast.Call) and last_name(value).lower().endswith("dict"):
            keywords += value.keywords
        else:
            yield "env_prefix", None
    for keyword in keywords:
        yield keyword.arg or "env_prefix", source.string(keyword.value)
    for inner in own_members(cls).get("Config", ()):
        for name, nodes in own_members(Definition(source, inner)).items():
            yield name, source.string(source.assigned(nodes[0]))


@fact
def relies_on_environment(truth: Truth, settings: Definition) -> bool:
    """Whether the class is used as it stands, with nothing but variables to fill it."""
    for cls in _own_classes(truth, settings):
        has_sources = any(name in _OTHER_SOURCES for name, _ in _options(cls))
        if has_sources or any(name in own_members(cls) for name in _OWN_CONSTRUCTION):
            return False
    sources = sources_at(truth, code_mentioning(truth, settings.name))
    return not any(_is_filled_otherwise(source, settings.name) for source in sources)


def _is_filled_otherwise(source: PythonSource, name: str) -> bool:
    for use in source.uses(name):
        parent = source.parents[use]
        if call := source.call_of(use):
            if call.args or any(not (k.arg or "").startswith("_env_file") for k in call.keywords):
                return True
        elif (
            isinstance(parent, ast.ClassDef)
            or last_name(parent).startswith(("model_v", "parse_"))
            or (
                isinstance(source.scope(use), ast.ClassDef) and source.enclosing(use, ast.AnnAssign)
            )
        ):
            return True
    return False
