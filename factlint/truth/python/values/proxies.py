"""Values that may have any member: mocks, proxies, and what cannot be read ahead of time."""

from __future__ import annotations

import ast
import re

from factlint.truth.python.locations.modules import Module
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.members.classes import declared_members, is_open
from factlint.truth.python.resolution.definitions import (
    Definition,
    Symbol,
    classes_among,
    definitions_among,
)
from factlint.truth.python.resolution.inference import types_of
from factlint.truth.python.resolution.symbols import inherits, resolve
from factlint.truth.python.resolution.variables import binding_statement
from factlint.truth.python.syntax.source import PythonSource, argument, last_name
from factlint.truth.python.values.flows import references
from factlint.truth.python.values.missing_packages import is_from_a_missing_package
from factlint.truth.python.values.origins import Origin, made_classes, origins
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_MOCK_MEMBERS = ("return_value", "side_effect", "call_", "called", "assert_")
_SETTINGS_FILE = re.compile(r"(conf|config|hooks?)\.py$")
# What these give has whatever members it is asked for, or cannot be read ahead of time.
_MAKE_ANYTHING = {"patch", "create_autospec", "mocker", "importorskip", "import_module", "CDLL"}
_LOAD_BY_PATH = {"module_from_spec", "load_module"}
# What these give is annotated as a base, and is of a class that they make from data.
_MAKE_CLASSES = {"create_model", "itertuples"}
# These make a class from a name and a list of members.
_TAKE_MEMBERS = {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "namedtuple", "make_dataclass"}
_TABLE_NAME = re.compile(r"df\d*|df_\w+|\w+_df|dataframe|recarray")


def may_be_anything(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """Whether the receiver can be traced to a package that is not installed, or to a proxy."""
    if _leads_to_a_mock_member(source, use) or is_of_a_made_class(source, use.value):
        return True
    called = source.call_of(use) is not None
    if not called and _may_be_one_of_the_files_bags(truth, source, use):
        return True
    may_be_a_column = not called and not isinstance(use.value, ast.Attribute)
    return any(
        _is_beyond_reading(truth, origin)
        or _is_filled_by_a_tool(truth, origin)
        or _has_computed_members(origin)
        or (may_be_a_column and _is_a_table(origin))
        or _is_served_by_a_hook(truth, origin, called)
        for origin in origins(truth, source, use.value, through_callers=True)
    )


def leads_to_a_missing_package(truth: Truth, source: PythonSource, value: ast.expr) -> bool:
    meanings = (meaning for origin in origins(truth, source, value) for meaning in origin.meanings)
    return any(is_from_a_missing_package(truth, meaning) for meaning in meanings)


def may_be_patched(source: PythonSource, use: ast.Attribute) -> bool:
    """Whether a mock's member is read on something that the same file sets or patches by name."""
    name = last_name(use.value)
    is_mock_member = use.attr.startswith(_MOCK_MEMBERS) or _leads_to_a_mock_member(source, use)
    if not is_mock_member or (
        not source.imported_name(use.value) and isinstance(use.value, ast.Name)
    ):
        return False
    is_set = any(isinstance(other.ctx, ast.Store) for other in source.attributes.get(name, ()))
    return is_set or any(text.rpartition(".")[2] == name for text in source.strings)


def is_of_a_made_class(source: PythonSource, value: ast.expr) -> bool:
    makers = set(source.uses(*_MAKE_CLASSES))
    steps: list[ast.AST] = [value] if makers else []
    for step in steps:
        earlier = [step.func, *step.args] if isinstance(step, ast.Call) else []
        for binder in source.bindings(step):
            holder = binding_statement(source, binder)
            earlier += filter(None, (getattr(holder, field, None) for field in ("value", "iter")))
        steps += [node for node in earlier if node not in steps]
    return not makers.isdisjoint(steps)


def _may_be_one_of_the_files_bags(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """A loop's elements cannot be traced, and the file has a dictionary with keys for members."""
    loops = (binding_statement(source, binder) for binder in source.bindings(use.value))
    if not any(isinstance(loop, ast.For | ast.comprehension) for loop in loops):
        return False
    name = use.attr
    holders = (source.parents[hook] for hook in source.binders.get("__getattr__", ()))
    classes = (Definition(source, node) for node in holders if isinstance(node, ast.ClassDef))
    return any(inherits(truth, c, "builtins.dict") and is_open(truth, c, name) for c in classes)


def _leads_to_a_mock_member(source: PythonSource, use: ast.Attribute) -> bool:
    while isinstance(above := source.parents[use], ast.Attribute):
        if above.attr.startswith(_MOCK_MEMBERS):
            return True
        use = above
    return False


def _is_beyond_reading(truth: Truth, origin: Origin) -> bool:
    # A shell or a host supplies it, as IPython does `get_ipython`.
    if isinstance(origin.node, ast.Name) and not origin.meanings:
        return not origin.source.bindings(origin.node) and not is_installed(origin.source.path)
    # A plain folder, such as `examples/grpc`, only shares the name of the package that is meant.
    if isinstance(origin.node, ast.Attribute) and not origin.meanings:
        owners = resolve(truth, origin.source, origin.node.value)
        return any(isinstance(owner, Module) and owner.is_namespace for owner in owners)
    names = [found.name for found in definitions_among(origin.meanings)]
    if last_name(origin.node) in _LOAD_BY_PATH:
        return True
    return any(name in _MAKE_ANYTHING or name.endswith("Mock") for name in names) or any(
        is_from_a_missing_package(truth, meaning) for meaning in origin.meanings
    )


def _has_computed_members(origin: Origin) -> bool:
    """An enum or a record whose members are not written out, or options whose flags are not."""
    source, call = origin.source, origin.node
    if not isinstance(call, ast.Call) or is_installed(source.path):
        return False
    if last_name(call) in _TAKE_MEMBERS and (members := argument(call, 1)):
        return not isinstance(source.value(members), ast.Constant | ast.List | ast.Tuple | ast.Dict)
    options = source.calls("add_argument") if re.match("parse_.*args", last_name(call)) else ()
    flags = (source.value(flag) for option in options for flag in option.args)
    return any(isinstance(flag, ast.JoinedStr | ast.BinOp) for flag in flags)


def _is_a_table(origin: Origin) -> bool:
    """Its rows and groups have an attribute for each column, and the data may lie elsewhere."""
    node = origin.node
    given = [node, *node.args] if isinstance(node, ast.Call) else [node]
    is_read = re.match(r"pandas\.read_", origin.source.imported_name(node) or "")
    return bool(is_read) or any(_TABLE_NAME.fullmatch(last_name(each)) for each in given)


def _is_filled_by_a_tool(truth: Truth, origin: Origin) -> bool:
    """A parameter of a hook in a tool's settings, such as `app` in Sphinx's `setup(app)`.

    The tool that calls it need not be installed here.
    """
    source = origin.source
    if is_installed(source.path) or purpose_of(truth, source.path) not in ("example", "script"):
        return False
    parameters = (node for node in source.bindings(origin.node) if isinstance(node, ast.arg))
    hooks = (Definition(source, source.scope(parameter)) for parameter in parameters)
    return bool(_SETTINGS_FILE.search(source.file.name)) and any(
        hook.node in source.tree.body and not any(references(truth, source, hook)) for hook in hooks
    )


def _is_served_by_a_hook(truth: Truth, origin: Origin, called: bool) -> bool:
    """Whether an earlier link of the chain is itself a member that only a hook can explain."""
    read = origin.node
    if origin.meanings or not isinstance(read, ast.Attribute):
        return False
    owners: list[Symbol | None] = [*made_classes(truth, origin.source, read.value)]
    if isinstance(read.value, ast.Name | ast.Attribute) and not is_installed(origin.source.path):
        owners += types_of(truth, origin.source, [read.value])[0]
    return any(
        owner.name != "Namespace"
        and not declared_members(truth, owner, read.attr)
        and is_open(truth, owner, read.attr, called)
        for owner in classes_among(owners)
    )
