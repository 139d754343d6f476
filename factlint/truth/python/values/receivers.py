"""Whether the value before a dot can have the member after it."""

from __future__ import annotations

import ast
import re

from factlint.model import Evidence
from factlint.nearest import nearest
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present, either
from factlint.truth.frameworks.derived import is_derived_name
from factlint.truth.python.locations.modules import Module, is_stdlib_stub
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.members.classes import (
    class_member,
    declared_members,
    is_labelled_data,
    is_open,
)
from factlint.truth.python.members.dynamics import Dynamism, dynamism, makes_other_objects
from factlint.truth.python.members.lookup import evidence_for, lookup_member
from factlint.truth.python.members.outside import plugins_in_use
from factlint.truth.python.members.protocols import implementations, is_protocol
from factlint.truth.python.members.subclasses import (
    installed_subclasses_spelling,
    is_exact,
    relatives_with,
    repository_subclasses,
)
from factlint.truth.python.members.typing_only import is_for_type_checkers
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    Symbol,
    classes_among,
    own_members,
    self_class,
)
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.inference import Types
from factlint.truth.python.resolution.records import field_names, named_tuple_fields
from factlint.truth.python.resolution.symbols import ancestry, inherits, resolve
from factlint.truth.python.resolution.twins import source_twin
from factlint.truth.python.syntax.expressions import call_taking
from factlint.truth.python.syntax.source import PythonSource, last_name
from factlint.truth.python.values.doubts import may_have_another_type
from factlint.truth.python.values.missing_packages import (
    is_named_for_a_missing_package,
    is_used_beside_a_missing_package,
)
from factlint.truth.python.values.proxies import may_be_anything
from factlint.truth.python.words.installed_words import LIBRARY
from factlint.truth.python.words.vocabulary import (
    imported_packages,
    is_known_name,
    is_known_to_sources,
    package_of,
)
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

# Values of these types come in too many shapes for the type to rule a name out.
_VAGUE = {
    "object",
    "type",
    "Exception",
    "BaseException",
    "NoneType",
    "ModuleType",
    "super",
    "Namespace",
    "LogRecord",
}
_SMALL_FAMILY, _LARGE_FAMILY = 5, 30
_VAGUE_HOMES = ("/typing.pyi", "/types.pyi", "/_typeshed/__init__.pyi", "/typing_extensions.pyi")
_BASE = re.compile(r"(^|[a-z_])(Base|Abstract)")


def receiver_member(
    truth: Truth, source: PythonSource, use: ast.Attribute, types: Types
) -> Answer[Meanings]:
    """There are two proofs of absence: the receiver is known, closed and lacks the name; or
    nothing anywhere defines the name. An absence of the second kind may have no owner."""
    owners = [owner for owner in types if owner is None or not _is_none(owner)] or [None]
    answers = [_member(truth, source, use, owner) if owner else None for owner in owners]
    if settled := next((a for a in answers if a and not isinstance(a, Absent)), None):
        return settled
    closed = [answer for answer in answers if isinstance(answer, Absent)]
    if len(closed) == len(answers):
        if isinstance(owners[0], Module) or not may_have_another_type(truth, source, use):
            return closed[0]
        owners, closed = [None], []
    # A mixin's host is unknown too.
    is_unknown = None in owners or self_class(source, use.value) is not None
    if not truth.environment or not _is_nowhere(truth, source, use, is_unknown):
        return UNKNOWN
    if closed:
        return closed[0]
    for owner in filter(None, owners):
        if isinstance(owner, Definition) and owner.name in _VAGUE:
            continue
        if isinstance(answer := lookup_member(truth, (owner,), use.attr), Absent):
            return answer
    searched = Evidence(truth.environment.prefix, None, f"no installed package spells {use.attr}")
    return Absent(use.attr, "", (searched,))


def _is_nowhere(truth: Truth, source: PythonSource, use: ast.Attribute, is_unknown: bool) -> bool:
    """Whether nothing defines or derives the name, and nothing unseen can serve it."""
    return bool(truth.environment) and not (
        is_known_to_sources(truth, source, use.attr)
        or is_derived_name(truth, use.attr, source.path)
        or may_be_anything(truth, source, use)
        or (is_unknown and is_used_beside_a_missing_package(truth, use.attr))
        or (is_unknown and is_named_for_a_missing_package(truth, source, use))
        or is_known_name(truth, source, use.attr)
    )


def _member(
    truth: Truth, source: PythonSource, use: ast.Attribute, owner: Symbol
) -> Answer[Meanings] | None:
    """None where the owner does not settle it either way."""
    name, called = use.attr, source.call_of(use) is not None
    if isinstance(owner, Module):
        return lookup_member(truth, (owner,), name)
    if not owner.is_class:
        return _named_tuple_member(truth, owner, name)
    if found := declared_members(truth, owner, name):
        return Present(found)
    if owner.owner and _is_nested_test_class(truth, owner):
        return _member(truth, source, use, owner.owner)
    if owner.name == "super" and (node := source.enclosing(use, ast.ClassDef)):
        return _inherited(truth, Definition(source, node), name)
    # What argparse's result may have is worked out from the options, among the derived names.
    if owner.name == "Namespace":
        return None
    if owner.name == "MarkGenerator":
        return _mark(truth, source, owner, name)
    if is_open(truth, owner, name, called):
        return UNKNOWN
    # Stubs leave out the private members of the classes that implement an interface.
    if name[0] == "_" and owner.name.startswith("Abstract") and is_stdlib_stub(owner.path):
        return None
    # A package of stubs makes up private classes, each to stand for many real ones.
    if owner.name[0] == "_" and "-stubs/" in owner.path and not source_twin(truth, owner):
        return None
    # A descriptor that only sets is not what a read gives: that is the instance's own value.
    if declared_members(truth, owner, "__set__") and not declared_members(truth, owner, "__get__"):
        return None
    # An analyser that loses track of a property's value gives the property itself.
    if owner.name == "cached_property" and isinstance(use.value, ast.Attribute):
        return None
    if (fitting := implementations(truth, owner, name)) and not self_class(source, use.value):
        answer = either([class_member(truth, cls, name, called) for cls in (owner, *fitting)])
        return answer if isinstance(answer, Absent) else None
    if makes_other_objects(truth, owner):
        return None
    # A metaclass's instances are classes, with members of their own.
    if _is_vague(owner) or inherits(truth, owner, "builtins.type"):
        return None
    if not is_exact(truth, source, use.value):
        if _is_a_base_of_models(truth, owner) and not self_class(source, use.value):
            return None
        # A large family is dear to read, and cannot give a name that nothing defines.
        is_small = len(truth.deriving(owner.name)) <= _SMALL_FAMILY or "__" in name
        may_be_declared = is_small or is_known_to_sources(truth, source, name)
        if may_be_declared and _is_in_a_subclass(truth, source, use, owner):
            return UNKNOWN
        if _has_a_proxy_for_host(truth, source, use, owner):
            return UNKNOWN
        may_matter = may_be_declared or not _is_nowhere(truth, source, use, is_unknown=True)
        if may_matter and _may_be_in_a_relative(truth, source, use, owner):
            return None
    is_model = any("Model" in base.name for base in ancestry(truth, owner).classes)
    if (
        is_model
        and dynamism(truth, owner) >= Dynamism.CODE
        and is_derived_name(truth, name, source.path)
    ):
        return UNKNOWN
    answer = class_member(truth, owner, name, called)
    return answer if isinstance(answer, Absent) else None


def _is_a_base_of_models(truth: Truth, cls: Definition) -> bool:
    """A model with no fields stands for those that a factory makes from it."""
    if cls.name == "BaseModel" or not inherits(truth, cls, "pydantic.BaseModel"):
        return False
    fields = field_names(truth, cls)
    return fields is not None and not fields[0]


def _is_in_a_subclass(
    truth: Truth, source: PythonSource, use: ast.Attribute, cls: Definition
) -> bool:
    """Whether a subclass, which the value may really be, declares the member."""
    name, heirs = use.attr, [*repository_subclasses(truth, cls)]
    if not self_class(source, use.value):
        # An installer's package is not searched, so its subclasses cannot be told.
        if "-packages/" in cls.path and package_of(truth, cls.path) == LIBRARY:
            return True
        is_shared = is_stdlib_stub(cls.path) and not inherits(truth, cls, "builtins.Exception")
        packages = [] if is_shared else [*imported_packages(source), *plugins_in_use(truth, cls)]
        heirs += installed_subclasses_spelling(truth, cls, packages, name)
    # A handler gets every subclass of the error that it names, with all that those inherit.
    if _is_caught(source, use.value) and is_known_name(truth, source, name):
        heirs += installed_subclasses_spelling(truth, cls, [], cls.name)
    return any(declared_members(truth, heir, name) for heir in heirs)


def _may_be_in_a_relative(
    truth: Truth, source: PythonSource, use: ast.Attribute, cls: Definition
) -> bool:
    """Whether the value may be of a related class that has the member, if anything at all does."""
    is_self = self_class(source, use.value) is not None
    own = (base for base in ancestry(truth, cls).classes if not is_installed(base.path))
    return bool(
        _open_heirs(truth, source, use, cls)
        or any(_becomes_another_class(truth, base) for base in own)
        or (not is_self and _makes_its_subclasses(cls))
        or relatives_with(truth, cls, use.attr, not is_self)
        or (is_self and _awaits_a_host(truth, source, cls, repository_subclasses(truth, cls)))
    )


def _makes_its_subclasses(cls: Definition) -> bool:
    """As in `class Manager(BaseManager.from_queryset(QuerySet))`."""
    bases = (base for node in cls.source.nodes(ast.ClassDef) for base in node.bases)
    makers = (base.func for base in bases if isinstance(base, ast.Call))
    return any(last_name(getattr(maker, "value", maker)) == cls.name for maker in makers)


def _becomes_another_class(truth: Truth, cls: Definition) -> bool:
    """It sets its own `__class__`, or its `__new__` is a factory for other classes."""
    members = own_members(cls)
    makers = (Definition(cls.source, node) for node in members.get("__new__", ()))
    results = (cls.source.value(value) for maker in makers for value in returned_values(maker))
    made = (resolve(truth, cls.source, call.func) for call in results if isinstance(call, ast.Call))
    return "__class__" in members or any(map(classes_among, made))


def _has_a_proxy_for_host(
    truth: Truth, source: PythonSource, use: ast.Attribute, cls: Definition
) -> bool:
    """A class that sets itself up relies on no host, whatever its subclasses take in."""
    if not self_class(source, use.value) or "__init__" in own_members(cls):
        return False
    # Nor does one that most of a repository builds on.
    if len(truth.deriving(cls.name)) > _LARGE_FAMILY:
        return False
    return any(not is_labelled_data(truth, heir) for heir in _open_heirs(truth, source, use, cls))


def _open_heirs(
    truth: Truth, source: PythonSource, use: ast.Attribute, cls: Definition
) -> list[Definition]:
    """Subclasses that may have any member."""
    user = purpose_of(truth, source.path)
    heirs = () if is_installed(cls.path) else repository_subclasses(truth, cls, user)
    return [h for h in heirs if is_open(truth, h, use.attr, source.call_of(use) is not None)]


def _named_tuple_member(truth: Truth, made: Definition, name: str) -> Absent | None:
    """For `Point = namedtuple(...)`, unless a subclass or its own file adds to it."""
    fields = named_tuple_fields(made)
    if fields is None or name in fields or name[0] == "_" or hasattr(tuple, name):
        return None
    is_extended = truth.deriving(made.name) or any(
        isinstance(use.ctx, ast.Store) for use in made.source.attributes.get(name, ())
    )
    if is_extended or is_installed(made.path) or name in made.source.strings:
        return None
    return Absent(name, made.name, (evidence_for(truth, made),), fields)


def _mark(truth: Truth, source: PythonSource, marks: Definition, name: str) -> Answer[Meanings]:
    """Any word is a pytest mark, but an unregistered near miss of a built-in one does nothing."""
    built_in = tuple(member for member in own_members(marks) if member[0] != "_")
    is_near = any(real in name and real != "skip" for real in built_in) or nearest(
        name, built_in, threshold=0.7
    )
    if not is_near or is_known_name(truth, source, name):
        return UNKNOWN
    return Absent(name, "pytest.mark", (evidence_for(truth, marks),), built_in)


def _inherited(truth: Truth, cls: Definition, name: str) -> Absent | None:
    """`super().name` is absent if no base has it, in this class or in any that derives from it."""
    heirs = repository_subclasses(truth, cls)
    bases = ancestry(truth, cls).classes[1:]
    if not bases or _awaits_a_host(truth, cls.source, cls, heirs):
        return None
    # A library's private hook is overridden for the versions that have it.
    if name.startswith("_") and name in own_members(cls) and is_installed(bases[0].path):
        return None
    lineages = [ancestry(truth, each) for each in (cls, *heirs)]
    if any(lineage.unread for lineage in lineages) or hasattr(object, name):
        return None
    later = {
        base
        for lineage in lineages
        for base in lineage.classes
        if cls not in ancestry(truth, base).classes
    }
    answers = [class_member(truth, base, name) for base in (*bases, *later.difference(bases))]
    return (
        answers[0]
        if isinstance(answers[0], Absent) and all(isinstance(a, Absent) for a in answers)
        else None
    )


def _is_nested_test_class(truth: Truth, cls: Definition) -> bool:
    """pytest-relaxed gives it the members of the class around it."""
    is_test = not is_installed(cls.path) and purpose_of(truth, cls.path) == "test"
    mentions = truth.texts_mentioning("pytest relaxed") if is_test else ()
    return any(re.search("pytest[-_]relaxed", text) for _, text in mentions)


def _is_caught(source: PythonSource, value: ast.expr) -> bool:
    binders = source.bindings(value)
    return any(isinstance(binder, ast.ExceptHandler) for binder in binders)


def _is_none(owner: Symbol) -> bool:
    return isinstance(owner, Definition) and owner.name == "NoneType"


def _is_vague(cls: Definition) -> bool:
    assert isinstance(cls.node, ast.ClassDef)
    if is_stdlib_stub(cls.path) and (cls.name in _VAGUE or cls.path.endswith(_VAGUE_HOMES)):
        return True
    # The repository's class for type checkers only stands in for one that others supply.
    if not is_installed(cls.path) and is_for_type_checkers(cls.source, cls.node):
        return True
    # The file tells type checkers that the name means something else.
    others = cls.source.bound_in(cls.source.scope(cls.node), cls.name)
    if any(isinstance(n, ast.Name) and is_for_type_checkers(cls.source, n) for n in others):
        return True
    return is_protocol(cls)


def _awaits_a_host(
    truth: Truth, source: PythonSource, cls: Definition, heirs: tuple[Definition, ...]
) -> bool:
    """A class that is there to be combined or extended, perhaps by code outside the repository."""
    assert isinstance(cls.node, ast.ClassDef)
    lineage = ancestry(truth, cls).classes
    titles = [cls.name, source.file.name.title()]
    only_mixins = len(lineage) > 1 and all("Mixin" in base.name for base in lineage[1:])
    is_concrete = "__init__" in own_members(cls)
    is_mixin = (only_mixins and not is_concrete) or any(
        "mixin" in title.lower() for title in titles
    )
    # With no base of its own, what it asks of `super()` can only be a host's.
    is_mixin |= not cls.node.bases and any(
        isinstance(asked := source.parents[call], ast.Attribute)
        and not hasattr(object, asked.attr)
        and source.enclosing(call, ast.ClassDef) is cls.node
        for call in source.calls("super")
    )
    # A shipped mixin has hosts outside the repository, whatever it has inside.
    if is_mixin and (not heirs or purpose_of(truth, cls.path) == "shipped"):
        return True
    # `type(name, (Template, TestCase), ...)` gives it a host.
    holders = (source.parents[use] for use in source.reads.get(cls.name, ()))
    takers = (call_taking(source, bases) for bases in holders if isinstance(bases, ast.Tuple))
    if any(taker and last_name(taker) in ("type", "new_class") for taker in takers):
        return True
    is_base = _BASE.search(cls.name) or "ABC" in map(last_name, cls.node.bases)
    # Its subclasses may attach the member in ways of their own.
    is_extended = any(
        ancestry(truth, h).unread or dynamism(truth, h) > dynamism(truth, cls) for h in heirs
    )
    return is_extended or bool(is_base and not heirs)
