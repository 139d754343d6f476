"""Reasons to doubt a receiver's inferred type: an annotation is wrong, or the analyser guessed."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.members.classes import declared_members, is_open
from factlint.truth.python.members.dynamics import dynamism, metaclasses
from factlint.truth.python.members.subclasses import is_stand_in, repository_subclasses
from factlint.truth.python.resolution.definitions import (
    Definition,
    classes_among,
    definitions_among,
    self_class,
)
from factlint.truth.python.resolution.inference import Types, definitions_of, types_of
from factlint.truth.python.resolution.records import named_tuple_fields
from factlint.truth.python.resolution.symbols import ancestry, find_symbols, resolve
from factlint.truth.python.resolution.variables import binding_statement
from factlint.truth.python.syntax.expressions import (
    call_taking,
    callee_of,
    decorator_names,
    unpacks,
)
from factlint.truth.python.syntax.source import PythonSource, last_name, sources_at
from factlint.truth.python.values.flows import Value, given_values
from factlint.truth.python.values.missing_packages import is_called_by_a_missing_base
from factlint.truth.python.values.origins import Origin, made_classes, origins
from factlint.truth.python.values.proxies import (
    is_of_a_made_class,
    leads_to_a_missing_package,
    may_be_patched,
)
from factlint.truth.python.words.installed_words import LIBRARY, STDLIB
from factlint.truth.python.words.vocabulary import is_installed_package, package_of
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

_CONTAINERS = (ast.Dict, ast.List, ast.Set, ast.DictComp, ast.ListComp, ast.SetComp)
_TAKE_ELEMENTS = ("sorted", "sort", "min", "max", "map", "filter", "groupby")
_BUILTIN_ALIASES = ("Dict", "List", "Set", "Tuple")
# To an analyser these stand for a value that it knows nothing of.
_UNKNOWN_CLASSES = ("Any", "type")


def may_have_another_type(truth: Truth, source: PythonSource, use: ast.Attribute) -> bool:
    """Whether the receiver, whose inferred type lacks the member, may be of one that has it."""
    if self_class(source, use.value):
        return False
    if is_type_a_guess(truth, source, use.value) or may_be_patched(source, use):
        return True
    if _is_a_stand_in_handed_over(truth, source, use.value):
        return True
    if use.attr in ("decode", "encode") and _may_get_a_mode_unseen(truth, source, use.value):
        return True
    binders = source.bindings(use.value)
    parameters = [Definition(source, node) for node in binders if isinstance(node, ast.arg)]
    if any(is_called_by_a_missing_base(truth, p) or _is_converted(truth, p) for p in parameters):
        return True
    called, is_unknown = source.call_of(use) is not None, False
    for value in given_values(truth, source, use.value):
        types = _types_given(truth, value)
        if None in types and leads_to_a_missing_package(truth, *value):
            return True
        is_unknown |= None in types
        if use.attr in _tuple_fields(truth, *value):
            return True
        # A shared proxy, such as Flask's `request`, serves only what its annotation has.
        is_described = value[1] is use.value and source.imported_name(use.value)
        for cls in (*classes_among(types), *_configured_classes(truth, *value)):
            if declared_members(truth, cls, use.attr):
                return True
            if not is_described and is_open(truth, cls, use.attr, called):
                return True
    meant = (cls for found in parameters for cls in _classes_meant(truth, found, is_unknown))
    return any(declared_members(truth, cls, use.attr) for cls in meant)


def is_type_a_guess(truth: Truth, source: PythonSource, receiver: ast.expr) -> bool:
    """Whether a value's inferred type is of a kind that is often wrong at run time."""
    values = [receiver, *filter(None, map(source.assigned, source.bindings(receiver)))]
    reads = [value for value in values if isinstance(value, ast.Attribute)]
    return (
        is_of_a_made_class(source, receiver)
        # Arrays and tables compare element by element, whatever `==` is annotated to give.
        or any(isinstance(value, ast.Compare) for value in values)
        or any(_is_narrowed_by_assignment(source, read) for read in reads)
        or any(_is_reshaped_field(truth, found) for found in definitions_of(truth, source, reads))
        or any(_is_a_field_of_the_class(truth, source, read) for read in reads)
        or _is_of_a_loose_container(truth, source, receiver, values)
        or _is_typed_by_its_taker(source, receiver)
        or _is_a_reused_parameter(source, receiver)
        or _is_a_queued_command(source, receiver)
    )


def _is_a_queued_command(source: PythonSource, receiver: ast.expr) -> bool:
    """A pipeline inherits its client's annotations, and each of its commands gives the pipeline."""
    while isinstance(receiver, ast.Call) and isinstance(receiver.func, ast.Attribute):
        receiver = receiver.func.value
        if last_name(source.value(receiver)) == "pipeline":
            return True
    return False


def _is_a_reused_parameter(source: PythonSource, receiver: ast.expr) -> bool:
    """An analyser keeps to the annotation, whatever a `with` or a loop then gives the name, or
    whatever its elements are mapped to."""
    binders = source.bindings(receiver)
    loops = (binding_statement(source, binder) for binder in binders)
    for loop in (loop for loop in loops if isinstance(loop, ast.For | ast.comprehension)):
        first, *later = source.bindings(loop.iter) or [loop]
        values = (node for v in filter(None, map(source.assigned, later)) for node in ast.walk(v))
        made = (value.elt for value in values if isinstance(value, ast.ListComp))
        if isinstance(first, ast.arg) and any(not isinstance(elt, ast.Name) for elt in made):
            return True
    holders = (binding_statement(source, binder) for binder in binders[1:])
    return any(getattr(binder, "annotation", None) for binder in binders[:1]) and any(
        isinstance(holder, ast.withitem | ast.For | ast.AsyncFor) for holder in holders
    )


def _is_typed_by_its_taker(source: PythonSource, receiver: ast.expr) -> bool:
    """A lambda's parameter has only someone's `Callable[...]` to go by, unless it sorts or maps."""
    binders = (binder for binder in source.bindings(receiver) if isinstance(binder, ast.arg))
    lambdas = (scope for scope in map(source.scope, binders) if isinstance(scope, ast.Lambda))
    takers = (call_taking(source, each) for each in lambdas)
    return any(not taker or last_name(taker) not in _TAKE_ELEMENTS for taker in takers)


def _is_converted(truth: Truth, parameter: Definition) -> bool:
    """A command's parameter gets what the class in its annotation converts the input to."""
    annotation = getattr(parameter.node, "annotation", None)
    if not annotation or not decorator_names(parameter.source.scope(parameter.node)):
        return False
    named = (resolve(truth, parameter.source, node) for node in ast.walk(annotation))
    classes = (cls for found in named for cls in classes_among(found))
    return any("Converter" in base.name for cls in classes for base in ancestry(truth, cls).classes)


def _may_get_a_mode_unseen(truth: Truth, source: PythonSource, receiver: ast.expr) -> bool:
    """`Popen(command, **options)` gives text or bytes, and an analyser picks the first."""
    nodes = (origin.node for origin in origins(truth, source, receiver))
    return any(isinstance(node, ast.Call) and unpacks(node) for node in nodes)


def _configured_classes(truth: Truth, source: PythonSource, value: ast.expr) -> list[Definition]:
    """Where a base has `self.client = self.client_class()`, what its subclasses put there."""
    if not isinstance(value, ast.Attribute) or not (node := self_class(source, value.value)):
        return []
    cls = Definition(source, node)
    settings = [
        made.func.attr
        for member in declared_members(truth, cls, value.attr)
        if isinstance(made := member.value, ast.Call) and isinstance(made.func, ast.Attribute)
        if self_class(member.source, made.func.value)
    ]
    return classes_among(
        found
        for name in settings
        for kin in (cls, *repository_subclasses(truth, cls))
        for setting in declared_members(truth, kin, name)
        if setting.value
        for found in resolve(truth, setting.source, setting.value)
    )


def _is_a_stand_in_handed_over(truth: Truth, source: PythonSource, receiver: ast.expr) -> bool:
    """A test passes its bare object to code that fits it out, and then reads what it got."""
    name = last_name(receiver)
    reads = (read for binder in source.bindings(receiver) for read in source.reads_of(binder, name))
    is_passed = any(isinstance(source.parents[read], ast.Call | ast.keyword) for read in reads)
    return is_passed and any(is_stand_in(truth, c) for c in made_classes(truth, source, receiver))


def _types_given(truth: Truth, value: Value) -> Types:
    source, node = value
    # A mock with a spec has what the spec has.
    if isinstance(node, ast.Call) and any("spec" in (k.arg or "") for k in node.keywords):
        return ()
    # An empty list in a class body holds the place of whatever subclasses put there.
    if isinstance(node, ast.List) and not node.elts and _is_class_default(source, node):
        return find_symbols(truth, "builtins.dict")
    if (
        isinstance(node, ast.Call)
        and last_name(node) == "cls"
        and (own := self_class(source, node.func))
    ):
        return (Definition(source, own),)
    # A library's proxy is annotated as what it stands for, and still has members of its own.
    is_call = isinstance(node, ast.Call)
    types: Types = (
        (*made_classes(truth, source, node),) if is_call or source.imported_name(node) else ()
    )
    if not (types and is_call):
        types += types_of(truth, source, [node])[0]
    return tuple(None if cls and cls.name in _UNKNOWN_CLASSES else cls for cls in types)


def _tuple_fields(truth: Truth, source: PythonSource, value: ast.expr) -> list[str]:
    """Those of a named tuple that is made here, which is often annotated as a plain one."""
    makers = (
        definitions_among(resolve(truth, source, value.func)) if isinstance(value, ast.Call) else []
    )
    return [name for maker in makers for name in named_tuple_fields(maker) or ()]


def _is_class_default(source: PythonSource, value: ast.expr) -> bool:
    is_plain = isinstance(source.parents[value], ast.Assign)
    return is_plain and isinstance(source.scope(value), ast.ClassDef)


def _classes_meant(truth: Truth, parameter: Definition, is_unknown: bool) -> Iterator[Definition]:
    """What a parameter's spelling says that it is, where its annotation may be a slip.

    `queue: dict` may be the repository's `Queue` or, if what it is passed is unknown, a library's
    that the repository imports. `spec: Dict` is a dictionary, whichever `Dict` was imported.
    """
    annotation = last_name(getattr(parameter.node, "annotation", None) or parameter.node)
    if annotation in _BUILTIN_ALIASES:
        yield from classes_among(find_symbols(truth, f"builtins.{annotation.lower()}"))
    name = parameter.name.title().replace("_", "")
    for source in sources_at(truth, sorted(truth.defining(name))):
        yield from classes_among(Definition(source, n) for n in source.bound_in(source.tree, name))
    for package in _packages_calling(truth, parameter):
        for dotted in (f"{package}.{name}", f"{package}.{parameter.name}.{name}"):
            yield from classes_among(find_symbols(truth, dotted))
    if not is_unknown:
        return
    for spelling in (name, name.upper()):
        homes = [p for p, text in truth.texts_mentioning(spelling) if f"import {spelling}" in text]
        for source in sources_at(truth, [path for path in homes if path.endswith(".py")][:1]):
            aliases = (n for n in source.binders.get(spelling, ()) if isinstance(n, ast.alias))
            for dotted in map(source.import_target, aliases):
                if is_installed_package(truth, dotted.partition(".")[0]):
                    yield from classes_among(find_symbols(truth, dotted))


def _packages_calling(truth: Truth, parameter: Definition) -> set[str]:
    """The libraries that may call a function: those of its decorators and of its class's bases."""
    source = parameter.source
    function = Definition(source, source.scope(parameter.node))
    marks = map(callee_of, getattr(function.node, "decorator_list", ()))
    callers = [found for mark in marks for found in definitions_among(resolve(truth, source, mark))]
    callers += ancestry(truth, function.owner).classes if function.owner else ()
    return {package_of(truth, caller.path) for caller in callers} - {"", STDLIB, LIBRARY}


def _is_narrowed_by_assignment(source: PythonSource, read: ast.Attribute) -> bool:
    """After `page.tags = []` an analyser takes it for a list, but a descriptor may convert it."""
    stores = (use for use in source.attributes[read.attr] if isinstance(use.ctx, ast.Store))
    if self_class(source, read.value):
        # A callback may have replaced it since.
        scope = source.scope(read)
        return any(source.scope(source.scope(store)) is scope for store in stores)
    return any(
        ast.dump(store.value) == ast.dump(read.value) and source.scope(store) is source.scope(read)
        for store in stores
    )


def _is_reshaped_field(truth: Truth, definitions: Types) -> bool:
    """A metaclass turns the fields of a class body into something else."""
    fields = (f for f in definitions_among(definitions) if isinstance(f.value, ast.Call))
    return any(field.owner and dynamism(truth, field.owner) for field in fields)


def _is_a_field_of_the_class(truth: Truth, source: PythonSource, read: ast.Attribute) -> bool:
    """`name: str` describes an instance. Under a metaclass, `Hero.name` may be a column."""
    own = self_class(source, read.value) if last_name(read.value) == "cls" else None
    classes = (
        [Definition(source, own)] if own else classes_among(resolve(truth, source, read.value))
    )
    return any(
        isinstance(declared := field.source.parents[field.node], ast.AnnAssign)
        and last_name(declared.annotation) not in ("Mapped", "ClassVar", "Final")
        and any(not meta or not is_stdlib_stub(meta.path) for meta in metaclasses(truth, cls))
        for cls in classes
        for field in ancestry(truth, cls).find(read.attr)
        if not is_installed(field.path)
    )


def _is_of_a_loose_container(
    truth: Truth, source: PythonSource, receiver: ast.expr, values: list[ast.expr]
) -> bool:
    """An element's type is guessed from a container's first values, and it gets others later."""
    is_unpacked = any(
        isinstance(binder, ast.Name)
        and source.assigned(binder) is None
        and not isinstance(source.parents[binder], ast.AugAssign)
        for binder in source.bindings(receiver)
    )
    is_element = is_unpacked or any(map(_takes_an_element, values))
    return is_element and any(map(_is_undeclared_container, origins(truth, source, receiver)))


def _takes_an_element(value: ast.expr) -> bool:
    is_taken = isinstance(value, ast.Call) and last_name(value) in ("get", "pop", "setdefault")
    return is_taken or isinstance(value, ast.Subscript)


def _is_undeclared_container(origin: Origin) -> bool:
    is_container = isinstance(origin.node, _CONTAINERS) or (
        isinstance(origin.node, ast.Call) and last_name(origin.node) in ("dict", "list", "fromkeys")
    )
    is_container |= isinstance(origin.node, ast.BinOp) and isinstance(origin.node.left, ast.List)
    return is_container and isinstance(origin.source.parents[origin.node], ast.Assign)
