"""Classes whose constructor is made from their fields: dataclasses, attrs and Pydantic."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from factlint.truth.python.resolution.definitions import Definition, string_constants
from factlint.truth.python.resolution.symbols import ancestry, resolve
from factlint.truth.python.syntax.expressions import callee_of, decorator_names
from factlint.truth.python.syntax.source import Function, last_name
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_DECORATORS = {"dataclass", "define", "frozen", "mutable", "attrs", "s", "attributes"}
_BASES = ("NamedTuple", "TypedDict")
_ATTRS = ("attrs.define", "attrs.frozen", "attr.define", "attr.frozen")
_PLAIN_TYPES = {"str", "int", "float", "bool", "bytes", "list", "dict", "set", "datetime", "UUID"}
_FILLS_FIELDS = re.compile(r"model_validator|root_validator|alias|__\w+__\(|model_config = \w+\n")
_CONFIG_NAMES = ("model_config", "Config", "__pydantic_config__")


@fact
def is_record_maker(truth: Truth, maker: Definition) -> bool:
    """A decorator, metaclass or base that is marked as building a constructor from fields."""
    node = maker.node
    if not isinstance(node, Function | ast.ClassDef):
        return False
    if "dataclass_transform" in decorator_names(node):
        return True
    if isinstance(node, Function):
        return node.name in _DECORATORS and ("/attr" in maker.path or "dataclasses" in maker.path)
    written = [keyword.value for keyword in node.keywords if keyword.arg == "metaclass"]
    metaclasses = (found for name in written for found in resolve(truth, maker.source, name))
    return any(
        isinstance(found, Definition) and found != maker and is_record_maker(truth, found)
        for found in metaclasses
    )


def declares_record(cls: Definition) -> bool:
    """Whether this class's own decorator or base writes its constructor."""
    assert isinstance(cls.node, ast.ClassDef)
    for decorator in cls.node.decorator_list:
        opts_out = any(
            keyword.arg == "init" and getattr(keyword.value, "value", True) is False
            for keyword in getattr(decorator, "keywords", ())
        )
        if last_name(decorator) in _DECORATORS and not opts_out:
            return True
    return any(last_name(base) in _BASES for base in cls.node.bases)


@fact
def field_names(truth: Truth, cls: Definition) -> tuple[tuple[str, ...], frozenset[str]] | None:
    """The fields, and the other spellings that the constructor may take. None if it takes any."""
    lineage = ancestry(truth, cls)
    is_unread = any(not name.endswith(".TypedDict") for name in lineage.unread)
    if is_unread or allows_extra_fields(lineage.classes):
        return None
    fields: dict[str, None] = {}
    spellings: set[str] = set()
    for base in lineage.classes:
        assert isinstance(base.node, ast.ClassDef)
        if is_record_maker(truth, base):
            continue
        for statement in base.node.body:
            if (
                isinstance(statement, ast.AnnAssign)
                and last_name(statement.annotation) != "ClassVar"
            ):
                fields[last_name(statement.target)] = None
            elif isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call):
                fields |= dict.fromkeys(map(last_name, statement.targets))
            # An alias, or a key that a validator takes out of the input.
            if not isinstance(statement, ast.Expr):
                spellings.update(text for text, _ in string_constants(statement))
        for decorator in base.node.decorator_list:
            spellings.update(text for text, _ in string_constants(decorator))
    for name in _CONFIG_NAMES:
        fields.pop(name, None)
    if _is_attrs(cls):
        fields = {name.lstrip("_"): None for name in fields}
    # attrs drops a leading underscore, and an alias generator changes the case.
    spellings.update(
        _folded(name) for name in fields if name[:1] == "_" or _has_aliases(lineage.classes)
    )
    return tuple(fields), frozenset(spellings)


def field_parameters(truth: Truth, cls: Definition) -> ast.arguments | None:
    """The most lenient signature that a plain dataclass or named tuple can have."""
    if (required := _model_requirements(truth, cls)) is not None:
        keywords = [ast.arg(name) for name in required]
        absent = [None if is_required else ast.Constant(...) for is_required in required.values()]
        return ast.arguments([], [], None, keywords, [*absent], None, [])
    fields: dict[str, bool] = {}
    for base in reversed(ancestry(truth, cls).classes):
        assert isinstance(base.node, ast.ClassDef)
        makers = {*decorator_names(base.node), *map(last_name, base.node.bases)}
        if _is_attrs(base) and not any(map(_is_call_or_private, base.node.body)):
            makers -= {"define", "frozen"}
        if makers & {"TypedDict", *_DECORATORS} - {"dataclass"} or is_record_maker(truth, base):
            return None
        if not declares_record(base):
            continue
        for statement in base.node.body:
            if isinstance(statement, ast.AnnAssign) and "ClassVar" not in ast.dump(
                statement.annotation
            ):
                name = last_name(statement.target)
                fields[name] = statement.value is None and name != "_" and fields.get(name, True)
    # Optional fields may be keyword-only, so the required ones are taken to come first.
    names = sorted(fields, key=lambda name: not fields[name])
    defaults: list[ast.expr] = [ast.Constant(...) for required in fields.values() if not required]
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, defaults)


def _model_requirements(truth: Truth, cls: Definition) -> dict[str, bool] | None:
    """Whether each field of a Pydantic model must be given. None if one may be filled in."""
    lineage = ancestry(truth, cls)
    own = [base for base in lineage.classes if not is_installed(base.path)]
    others = [base.name for base in lineage.classes if base not in own]
    if lineage.unread or others != ["BaseModel"]:
        return None
    required: dict[str, bool] = {}
    for base in reversed(own):
        assert isinstance(base.node, ast.ClassDef)
        if base.node.decorator_list or _FILLS_FIELDS.search(ast.unparse(base.node)):
            return None
        for step in base.node.body:
            if isinstance(step, ast.AnnAssign):
                is_plain = last_name(step.annotation) in _PLAIN_TYPES
                required[last_name(step.target)] = is_plain and step.value is None
    return {name: is_required for name, is_required in required.items() if name[0] != "_"}


def _is_attrs(cls: Definition) -> bool:
    written = map(callee_of, getattr(cls.node, "decorator_list", ()))
    return any(cls.source.imported_name(name) in _ATTRS for name in written)


def _is_call_or_private(statement: ast.stmt) -> bool:
    is_call = isinstance(getattr(statement, "value", None), ast.Call)
    return is_call or last_name(getattr(statement, "target", statement)).startswith("_")


def named_tuple_fields(variable: Definition) -> tuple[str, ...] | None:
    """The fields of `Name = namedtuple("Name", ...)`, where they are written out."""
    match variable.value:
        case ast.Call(args=[_, ast.Constant(str(names))]) as made if (
            last_name(made) == "namedtuple"
        ):
            return tuple(names.replace(",", " ").split())
        case ast.Call(args=[_, ast.List(items) | ast.Tuple(items)]) as made if (
            last_name(made) == "namedtuple"
        ):
            fields = [variable.source.string(item) for item in items]
            return tuple(filter(None, fields)) if all(fields) else None
    return None


def takes_field(fields: tuple[tuple[str, ...], frozenset[str]], keyword: str) -> bool:
    return keyword in fields[0] or not fields[1].isdisjoint((keyword, _folded(keyword)))


def allows_extra_fields(classes: Iterable[Definition]) -> bool:
    """Pydantic's `extra="allow"`, or a configuration that is made elsewhere and may say so."""
    for cls in classes:
        for setting in _settings(cls):
            value = getattr(setting, "value", None)
            if isinstance(value, ast.Name | ast.Attribute) and isinstance(setting, ast.stmt):
                return True
            words = {getattr(node, "value", None) for node in ast.walk(setting)}
            if "allow" in words or "allow" in map(last_name, ast.walk(setting)):
                return True
    return False


def _has_aliases(classes: Iterable[Definition]) -> bool:
    return any(
        "alias_generator" in ast.dump(setting) for cls in classes for setting in _settings(cls)
    )


def _settings(cls: Definition) -> list[ast.AST]:
    assert isinstance(cls.node, ast.ClassDef)
    found: list[ast.AST] = [keyword for keyword in cls.node.keywords if keyword.arg != "metaclass"]
    statements = [*cls.node.body]
    for statement in statements:
        if isinstance(statement, ast.If):
            statements += [*statement.body, *statement.orelse]
        targets = getattr(statement, "targets", [getattr(statement, "target", statement)])
        if getattr(statement, "name", last_name(targets[0])) in _CONFIG_NAMES:
            found.append(statement)
    return found


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
