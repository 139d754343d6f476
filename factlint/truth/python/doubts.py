"""Reasons to doubt what is known of a receiver: it may be a proxy, or not of its inferred type."""

from __future__ import annotations

import ast
import re

from factlint.truth.python.classes import declared_members, is_open
from factlint.truth.python.definitions import Definition, Symbol, self_class
from factlint.truth.python.dynamics import dynamism
from factlint.truth.python.inference import definitions_of, types_of
from factlint.truth.python.modules import Module, top_module
from factlint.truth.python.namesakes import namesakes
from factlint.truth.python.origins import Origin, made_classes, origins
from factlint.truth.python.roots import is_package
from factlint.truth.python.source import (
    Function,
    PythonSource,
    last_name,
    sources_at,
    sources_mentioning,
)
from factlint.truth.python.symbols import ancestry, find_symbols
from factlint.truth.python.vocabulary import imported_packages, is_installed_package
from factlint.truth.tree import fact, is_installed, join
from factlint.truth.truth import Truth

_MOCK_MEMBERS = ("return_value", "side_effect", "call_", "called", "assert_")
# What these give has whatever members it is asked for, or cannot be read ahead of time.
_MAKE_ANYTHING = {"patch", "create_autospec", "mocker", "importorskip", "import_module", "CDLL"}
# What these give is annotated as a base, and is of a class that they make from data.
_MAKE_CLASSES = {"create_model", "itertuples"}
_MAX_INTEGRATION_FILES = 12
_TOP_LEVEL_IMPORT = re.compile(r"(?m)^(?:from|import) (\w+)[\w.]*(?: import |$| as )")
_CONTAINERS = (ast.Dict, ast.List, ast.Set, ast.DictComp, ast.ListComp, ast.SetComp)


def may_be_anything(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """Whether the receiver can be traced to a package that is not installed, or to a proxy."""
    for above in source.ancestors(use):
        if not isinstance(above, ast.Attribute):
            break
        if above.attr.startswith(_MOCK_MEMBERS):
            return True
    found = list(origins(truth, source, use.value))
    if any(_is_beyond_reading(meaning) for origin in found for meaning in origin.meanings):
        return True
    if _is_of_a_made_class(source, use.value) or any(
        _is_a_missing_fixture(truth, o) for o in found
    ):
        return True
    called = source.call_of(use) is not None
    return any(_is_served_by_a_hook(truth, origin, called) for origin in found)


@fact
def is_used_beside_a_missing_package(truth: Truth, name: str) -> bool:
    """A value of such a package can travel anywhere, but is used near its import too."""
    users = [source for source in sources_mentioning(truth, name) if name in source.attributes]
    return any(_imports_a_missing_package(truth, source) for source in users) or any(
        _integrates_a_missing_package(truth, source.file.folder) for source in users
    )


@fact
def _integrates_a_missing_package(truth: Truth, folder: str) -> bool:
    """A small subpackage that needs the package outright, whose modules pass its values around."""
    paths = [join(folder, name) for name in sorted(truth.children(folder)) if name.endswith(".py")]
    is_subpackage = "/" in folder and is_package(truth, folder.rpartition("/")[0])
    if not is_subpackage or len(paths) > _MAX_INTEGRATION_FILES:
        return False
    needed = ((path, top) for path in paths for top in _TOP_LEVEL_IMPORT.findall(truth.text(path)))
    return any(not top_module(truth, top, path) for path, top in needed)


def _imports_a_missing_package(truth: Truth, source: PythonSource) -> bool:
    """Directly, or through a module of the repository that gathers optional imports."""
    if any(not top_module(truth, package, source.path) for package in imported_packages(source)):
        return True
    targets = map(source.import_target, source.nodes(ast.alias))
    return any(
        isinstance(found, Definition)
        and isinstance(found.node, ast.alias)
        and not is_installed(found.path)
        and (package := found.source.import_target(found.node).partition(".")[0])
        and not top_module(truth, package, found.path)
        for target in targets
        if not is_installed_package(truth, target.partition(".")[0])
        for found in find_symbols(truth, target, source.path)
    )


def may_have_another_type(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """Whether the receiver, whose inferred type lacks the member, may be of one that has it."""
    receiver = use.value
    # A proxy that is annotated as what it stands for still has members of its own.
    if any(declared_members(truth, c, use.attr) for c in made_classes(truth, source, receiver)):
        return True
    variables = source.bindings(receiver)
    # `queue: dict` is a slip of the annotation, if the repository's `Queue` has the member.
    is_parameter = any(isinstance(variable, ast.arg) for variable in variables)
    if is_parameter and _namesake_has(truth, last_name(receiver), use.attr):
        return True
    if _is_given_another_container(source, receiver, use.attr):
        return True
    if is_parameter and _extends_a_missing_class(truth, source, use):
        return True
    # A subclass's `copy` gives the subclass, although it is often annotated as giving the base.
    values = [receiver, *filter(None, map(source.assigned, variables))]
    if any(_is_copy_with(truth, source, value, use.attr) for value in values):
        return True
    return _borrows_a_builtins_name(variables, use.attr) or is_type_a_guess(truth, source, receiver)


def is_type_a_guess(truth: Truth, source: PythonSource, receiver: ast.expr) -> bool:
    """Whether a value's inferred type is of a kind that is often wrong at run time."""
    if _is_of_a_made_class(source, receiver):
        return True
    variables = source.bindings(receiver)
    values = [receiver, *filter(None, map(source.assigned, variables))]
    # Arrays and tables compare element by element, whatever `==` is annotated to give.
    if any(isinstance(value, ast.Compare) for value in values):
        return True
    reads = [value for value in values if isinstance(value, ast.Attribute)]
    if any(_is_narrowed_by_assignment(source, read) for read in reads):
        return True
    # A metaclass turns the fields of a class body into something else.
    for definitions in definitions_of(truth, source, reads):
        for found in definitions:
            is_field = isinstance(found, Definition) and isinstance(found.value, ast.Call)
            if (
                isinstance(found, Definition)
                and is_field
                and found.owner
                and dynamism(truth, found.owner)
            ):
                return True
    # An element's type is guessed from the first values of a container, which gets others later.
    is_element = any(map(_takes_an_element, values)) or any(
        source.assigned(variable) is None and isinstance(variable, ast.Name)
        for variable in variables
    )
    return is_element and any(_is_loose_container(o) for o in origins(truth, source, receiver))


def _extends_a_missing_class(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """Its package calls these methods, with objects of its own."""
    cls = source.enclosing(use, ast.ClassDef)
    unread = ancestry(truth, Definition(source, cls)).unread if cls else ()
    return any(
        name and not top_module(truth, name.partition(".")[0], source.path) for name in unread
    )


def _is_a_missing_fixture(truth: Truth, origin: Origin) -> bool:
    """A test's parameter that only a plugin which is not installed can supply."""
    source, name = origin.source, last_name(origin.node)
    for meaning in origin.meanings:
        if isinstance(meaning, Definition) and isinstance(meaning.node, ast.arg):
            test = source.scope(meaning.node)
            if not isinstance(test, Function) or not test.name.startswith("test") or name == "self":
                return False
            is_given = truth.defining(name) or any(name in text for text in source.strings)
            return not is_given and not namesakes(truth, name)
    return False


def _takes_an_element(value: ast.expr) -> bool:
    is_taken = isinstance(value, ast.Call) and last_name(value) in ("get", "pop", "setdefault")
    return is_taken or isinstance(value, ast.Subscript)


def _is_narrowed_by_assignment(source: PythonSource, read: ast.Attribute) -> bool:
    """After `page.tags = []` an analyser takes it for a list, but a descriptor may convert it."""
    stores = (use for use in source.attributes[read.attr] if isinstance(use.ctx, ast.Store))
    return not self_class(source, read.value) and any(
        ast.dump(store.value) == ast.dump(read.value) and source.scope(store) is source.scope(read)
        for store in stores
    )


def _is_of_a_made_class(source: PythonSource, value: ast.expr) -> bool:
    makers = set(source.uses(*_MAKE_CLASSES))
    steps: list[ast.AST] = [value] if makers else []
    for step in steps:
        earlier = [step.func, *step.args] if isinstance(step, ast.Call) else []
        for binder in source.bindings(step):
            holder = next(a for a in source.ancestors(binder) if not isinstance(a, ast.Tuple))
            earlier += filter(None, (getattr(holder, field, None) for field in ("value", "iter")))
        steps += [node for node in earlier if node not in steps]
    return not makers.isdisjoint(steps)


def _borrows_a_builtins_name(variables: list[ast.AST], member: str) -> bool:
    """`spec: Dict` means a dictionary, even where the file has imported another `Dict`."""
    annotations = (v.annotation for v in variables if isinstance(v, ast.arg) and v.annotation)
    kinds = {"Dict": dict, "List": list, "Set": set, "Tuple": tuple}
    return any(
        name in kinds and hasattr(kinds[name], member) for name in map(last_name, annotations)
    )


def _is_given_another_container(source: PythonSource, value: ast.expr, member: str) -> bool:
    """A class body's `columns = []` or annotation does not bind what is set on `self` later."""
    if not isinstance(value, ast.Attribute) or not self_class(source, value.value):
        return False
    stores = (use for use in source.attributes[value.attr] if isinstance(use.ctx, ast.Store))
    made = (
        last_name(given) for given in map(source.assigned, stores) if isinstance(given, ast.Call)
    )
    if any(
        hasattr(kind, member)
        for name in made
        for kind in (set, dict, list)
        if kind.__name__ == name
    ):
        return True
    defaults = (source.parents[binder] for binder in source.binders.get(value.attr, ()))
    return hasattr(dict, member) and any(
        isinstance(default, ast.Assign)
        and isinstance(source.scope(default), ast.ClassDef)
        and ast.unparse(default.value) == "[]"
        for default in defaults
    )


def _is_copy_with(truth: Truth, source: PythonSource, value: ast.expr, member: str) -> bool:
    match value:
        case ast.Call(func=ast.Attribute(value=original, attr="copy")):
            return any(
                isinstance(cls, Definition)
                and cls.is_class
                and (declared_members(truth, cls, member) or is_open(truth, cls, member, True))
                for cls in types_of(truth, source, [original])[0]
            )
    return False


def _namesake_has(truth: Truth, variable: str, member: str) -> bool:
    name = variable.title().replace("_", "")
    sources = sources_at(truth, sorted(truth.defining(name)))
    classes = (Definition(s, node) for s in sources for node in s.bound_in(s.tree, name))
    return any(cls.is_class and declared_members(truth, cls, member) for cls in classes)


def _is_loose_container(origin: Origin) -> bool:
    parent = origin.source.parents[origin.node]
    is_container = isinstance(origin.node, _CONTAINERS) or (
        isinstance(origin.node, ast.Call) and last_name(origin.node) in ("dict", "list")
    )
    return is_container and isinstance(parent, ast.Assign)


def _is_beyond_reading(meaning: Symbol) -> bool:
    if isinstance(meaning, Module):
        return meaning.opaque and not meaning.files
    is_missing = isinstance(meaning.node, ast.alias) and not is_installed(meaning.path)
    return is_missing or meaning.name in _MAKE_ANYTHING or meaning.name.endswith("Mock")


def _is_served_by_a_hook(truth: Truth, origin: Origin, called: bool) -> bool:
    """Whether an earlier link of the chain is itself a member that only a hook can explain."""
    read = origin.node
    if origin.meanings or not isinstance(read, ast.Attribute):
        return False
    owners: list[Symbol | None] = [*made_classes(truth, origin.source, read.value)]
    if isinstance(read.value, ast.Name | ast.Attribute) and not is_installed(origin.source.path):
        owners += types_of(truth, origin.source, [read.value])[0]
    return any(
        isinstance(owner, Definition)
        and owner.is_class
        and owner.name != "Namespace"
        and not declared_members(truth, owner, read.attr)
        and is_open(truth, owner, read.attr, called)
        for owner in owners
    )
