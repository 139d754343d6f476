"""How far a class makes members at run time, beyond those that its text declares."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from enum import IntEnum

from factlint.truth.file import File
from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.resolution.definitions import (
    Definition,
    classes_among,
    definitions_among,
    own_class,
    own_members,
    self_class,
)
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.records import allows_extra_fields, is_record_maker
from factlint.truth.python.resolution.symbols import ancestry, inherits, resolve
from factlint.truth.python.resolution.twins import source_twin
from factlint.truth.python.syntax.expressions import callee_of, decorator_names, operands, unpacks
from factlint.truth.python.syntax.source import Function, PythonSource, last_name, python_source
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

# These move existing members about, and bring no new names.
_COPYING = {"__setstate__", "__copy__", "__deepcopy__", "__setattr__", "copy", "clone", "_clone"}
# With this few public methods, a class that stores what it is given is only a bag of values.
_MAX_BAG_METHODS = 3
_MAKE_MEMBERS = {"setattr", "__dict__", "vars", "new_class", "exec", "make_dataclass"}
_MAKE_A_CLASS = {"__new__", "__init__", "__prepare__", "mro"}
_MAX_RECORD_MEMBERS = 40


class Dynamism(IntEnum):
    NONE = 0
    # The keywords that it is made with become attributes.
    KEYWORDS = 1
    # Code attaches members, whose names must be spelled somewhere.
    CODE = 2
    # Code outside the class gives it the members that some other object lists.
    BORROWED = 3
    # Data from outside becomes attributes.
    DATA = 4


@fact
def dynamism(truth: Truth, cls: Definition) -> Dynamism:
    classes = ancestry(truth, cls).classes
    if allows_extra_fields(classes):
        return Dynamism.DATA
    level = Dynamism.NONE
    twins = [
        twin
        for base in classes
        if not is_stdlib_stub(base.path) and (twin := source_twin(truth, base))
    ]
    for base in (*classes, *twins):
        if is_stdlib_stub(base.path) or is_record_maker(truth, base):
            continue
        written = base.source.file.derive(_writes_by_class).get(base.node, level)
        # A library's large class that sets what it is given is setting its own properties.
        if is_installed(base.path) and len(own_members(base)) > _MAX_RECORD_MEMBERS:
            written = Dynamism.CODE if written is Dynamism.DATA else written
        level = max(level, written)
        if _is_reshaped(truth, base):
            level = max(level, Dynamism.CODE)
    return level


def metaclasses(truth: Truth, cls: Definition) -> list[Definition | None]:
    """The metaclasses that the class and its bases name; None for one that cannot be read."""
    found: list[Definition | None] = []
    for base in ancestry(truth, cls).classes:
        assert isinstance(base.node, ast.ClassDef)
        for keyword in base.node.keywords:
            if keyword.arg == "metaclass":
                meanings = resolve(truth, base.source, keyword.value)
                found += classes_among(meanings) or [None]
    return found


@fact
def makes_other_objects(truth: Truth, cls: Definition) -> bool:
    """Calling the class gives what its metaclass chooses, as a test factory gives a model."""
    metas = filter(None, metaclasses(truth, cls))
    calls = (call for meta in metas for call in ancestry(truth, meta).find("__call__")[:1])
    return any(
        not call.path.endswith(".pyi")
        and {"__call__", "__new__"}.isdisjoint(map(last_name, ast.walk(call.node)))
        for call in calls
    )


def _is_reshaped(truth: Truth, cls: Definition) -> bool:
    """A metaclass, a decorator or a registration may add members."""
    assert isinstance(cls.node, ast.ClassDef)
    makers = [
        *cls.node.decorator_list,
        *(k.value for k in cls.node.keywords if k.arg == "metaclass"),
    ]
    for maker in makers:
        if (cls.source.imported_name(callee_of(maker)) or "").startswith("pytest.mark."):
            continue
        meanings = resolve(truth, cls.source, callee_of(maker))
        if not meanings or not all(
            isinstance(m, Definition) and _is_inert(truth, m) for m in meanings
        ):
            return True
    return "__init_subclass__" in own_members(cls) and "setattr" in cls.source.reads


def _is_inert(truth: Truth, maker: Definition) -> bool:
    if is_stdlib_stub(maker.path) or is_record_maker(truth, maker):
        return True
    if maker.is_class:
        return _leaves_the_body_alone(truth, maker)
    if "overload" in decorator_names(maker.node):
        return not maker.path.endswith(".pyi")
    # Plain assignments to the class are found with all others that are made from outside.
    if not maker.is_function or not returned_values(maker):
        return False
    steps = _inside(maker)
    if any(map(_may_make_members, steps)):
        return False
    calls = (step for step in steps if isinstance(step, ast.Call))
    return not any(_hands_a_parameter_on(truth, maker, call) for call in calls)


def _leaves_the_body_alone(truth: Truth, metaclass: Definition) -> bool:
    """A metaclass that takes no part in making a class, as one for singletons."""
    lineage = ancestry(truth, metaclass)
    written = [base for base in lineage.classes if not is_stdlib_stub(base.path)]
    return (
        not lineage.unread
        and inherits(truth, metaclass, "builtins.type")
        and not any(base.path.endswith(".pyi") for base in written)
        and all(_MAKE_A_CLASS.isdisjoint(own_members(base)) for base in written)
        and not any(_may_make_members(step) for base in written for step in _inside(base))
    )


def _inside(definition: Definition) -> list[ast.AST]:
    return list(ast.walk(definition.node))[1:]


def _may_make_members(step: ast.AST) -> bool:
    """`type` makes a class only when it is called with more than a value to tell the class of."""
    if isinstance(step, ast.Call) and last_name(step) == "type":
        return len(step.args) != 1 or unpacks(step) or isinstance(step.func, ast.Call)
    return isinstance(step, ast.ClassDef) or last_name(step) in _MAKE_MEMBERS


def _hands_a_parameter_on(truth: Truth, function: Definition, call: ast.Call) -> bool:
    """To code outside the function and the standard library, or to something that is not known."""
    source = function.source
    names = (given for given in operands(call) if isinstance(given, ast.Name))
    if not any(isinstance(binder, ast.arg) for name in names for binder in source.bindings(name)):
        return False
    callees = definitions_among(resolve(truth, source, call.func))
    if not callees:
        return last_name(call) not in ("append", "add", "format")
    return not all(
        is_stdlib_stub(callee.path)
        or (callee.is_function and function.node in callee.source.ancestors(callee.node))
        for callee in callees
    )


def _writes_by_class(file: File) -> dict[ast.AST, Dynamism]:
    source = python_source(file)
    levels: dict[ast.AST, Dynamism] = {}
    for owner, names in _computed_writes(source):
        method = source.scope(owner)
        if (cls := own_class(source, owner)) and getattr(method, "name", "") not in _COPYING:
            level = _level(source, cls, names)
            levels[cls] = max(level, levels.get(cls, level))
        elif isinstance(owner, ast.Name):
            loop = source.enclosing(names, ast.For)
            is_listed = (
                loop
                and isinstance(loop.iter, ast.Attribute)
                and not self_class(source, loop.iter.value)
            )
            level = Dynamism.BORROWED if is_listed else Dynamism.CODE
            for cls in _classes_called(source, owner):
                levels[cls] = max(level, levels.get(cls, level))
    for call in source.calls("locals", "vars", "exec"):
        if isinstance(scope := source.scope(call), ast.ClassDef):
            levels.setdefault(scope, Dynamism.CODE)
    return levels


def _classes_called(source: PythonSource, owner: ast.Name) -> Iterator[ast.ClassDef]:
    """The class of this name or, for a helper's first parameter, those that pass it `self`."""
    for binder in source.bindings(owner):
        helper = source.scope(binder)
        if isinstance(binder, ast.ClassDef):
            yield binder
        elif isinstance(helper, Function) and binder in helper.args.args[:1]:
            calls = (call for call in source.calls(helper.name) if isinstance(call.func, ast.Name))
            yield from filter(None, (self_class(source, c.args[0]) for c in calls if c.args))


def _computed_writes(source: PythonSource) -> list[tuple[ast.expr, ast.expr]]:
    """Each object that is given attributes by computed name, and where the names come from."""
    writes = [
        (call.args[0], call.args[1])
        for call in source.calls("setattr", "__setattr__")
        if len(call.args) == 3 and not isinstance(call.args[1], ast.Constant)
    ]
    namespaces: list[tuple[ast.expr, ast.expr]] = [
        *((use.value, use) for use in source.attributes.get("__dict__", ())),
        *((call.args[0], call) for call in source.calls("vars") if call.args),
    ]
    for owner, namespace in namespaces:
        match parent := source.parents[namespace]:
            case ast.Assign(value=value) if value is not namespace:
                writes.append((owner, value))
            case ast.Subscript(slice=key, ctx=ast.Store()):
                writes.append((owner, key))
            case ast.Attribute(attr="update" | "setdefault") if call := source.call_of(parent):
                writes += [(owner, given) for given in operands(call)]
    return writes


def _level(source: PythonSource, cls: ast.ClassDef, names: ast.expr) -> Dynamism:
    """By where the names come from: the keys of something that a caller passed in are data."""
    binders = source.bindings(names)
    loop = (
        source.enclosing(binders[0], ast.For)
        if binders and isinstance(binders[0], ast.Name)
        else None
    )
    if (
        loop is None
        and isinstance(source.parents[names], ast.Call)
        and last_name(source.parents[names]) != "update"
    ):
        return Dynamism.CODE
    origin = source.value(loop.iter if loop else names)
    if isinstance(origin, ast.Name) and self_class(source, origin):
        return Dynamism.DATA
    for node in ast.walk(origin):
        for binder in source.bindings(node)[:1]:
            method = source.scope(binder)
            if not isinstance(method, Function) or self_class(source, node):
                continue
            public = [m for m in cls.body if isinstance(m, Function) and not m.name.startswith("_")]
            if binder is method.args.kwarg:
                is_bag = len(public) <= _MAX_BAG_METHODS and not cls.bases
                return Dynamism.DATA if is_bag else Dynamism.KEYWORDS
            is_given = isinstance(binder, ast.arg) or isinstance(source.assigned(binder), ast.Call)
            return Dynamism.DATA if is_given else Dynamism.CODE
    return Dynamism.CODE
