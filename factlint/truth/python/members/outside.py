"""Members that are given to a module or an object from outside its own text."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.nearest import name_parts
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import (
    installed_distributions,
    needs_of,
    providers,
    top_level_names,
)
from factlint.truth.python.locations.modules import Module, is_stdlib_stub
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.members.subclasses import is_stand_in, repository_subclasses
from factlint.truth.python.resolution.definitions import Definition, self_class
from factlint.truth.python.resolution.inference import types_of
from factlint.truth.python.resolution.symbols import ancestry, resolve
from factlint.truth.python.resolution.twins import source_twin
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.source import (
    PythonSource,
    argument,
    last_name,
    source_at,
    sources_at,
)
from factlint.truth.python.words.installed_words import LIBRARY, STDLIB, installed_words
from factlint.truth.python.words.vocabulary import package_of
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_TAKE_NO_ATTRIBUTES = {"str", "bytes", "int", "float", "bool", "list", "dict", "set", "tuple"}
_SETTING = re.compile(r"\.(\w+)(?= *=[^=]|[:,][^\n(]{0,200} = | in |:\n)")
_SETTING_BY_NAME = re.compile(
    r"setattr|_to_class\(|create=True|__dict__\[|map_imperatively|mapper\(|[A-Z]\w*\.register\("
)
# A name that more files than this may set is not proved absent.
_MAX_SETTERS = 60
_GENERIC = {"app", "obj", "instance", "cls", "new_class", "func", "wrapper", "rv"}
_COMPUTED_SETATTR = re.compile(r"setattr(?<!\.setattr)\((\w+), [^\"']")
_STORE = re.compile(rb"\.(?<!self\.)(\w+)(?::[^=\n]+)? = ")
_SET_BY_NAME = re.compile(rb"""(?:setattr\((\w+), | (\w+)\.add_to_class\()["'](\w+)["']""")
_SETTERS = ("setattr", "__setattr__", "add_to_class", "contribute_to_class", "object")


def is_set_on_module(truth: Truth, module: Module, name: str) -> bool:
    """`module.name = ...` or `setattr(module, "name", ...)`, in the repository or its package."""
    package = package_of(truth, module.location if module.files else "")
    if package and module.name.rpartition(".")[2] in _installed_owners(truth, package, name):
        return True
    return any(
        module in resolve(truth, source, owner) or last_name(owner) == "modules"
        for source in _possible_setters(truth, name)
        for owner in _owners_given(source, name)
    )


def is_written_around(truth: Truth, path: str, name: str, pattern: str) -> bool:
    """Whether the repository, or a package that builds on the one at `path`, has such code."""
    if any(re.search(pattern, text) for _, text in truth.texts_mentioning(name)):
        return True
    words, users = installed_words(truth), _packages_built_on(truth, package_of(truth, path))
    return any(
        re.search(pattern.encode(), data)
        for user in users
        if words.spells(user, name)
        for _, data in words.sources_holding(user, name)
    )


def is_set_from_outside(truth: Truth, cls: Definition, name: str) -> bool:
    """Whether other code assigns the member to something that may be of this class."""
    lineage = ancestry(truth, cls).classes
    is_tuple = any(base.name == "tuple" for base in lineage)
    if is_stdlib_stub(cls.path) and (is_tuple or cls.name in _TAKE_NO_ATTRIBUTES):
        return False
    if is_set_by_repository(truth, cls, name):
        return True
    labels = {part for base in lineage for part in name_parts(base.name)}
    if _may_get_a_computed_name(truth, cls, labels) and _is_quoted(truth, name):
        return True
    # The library that defines `Exception` sets nothing on the repository's own errors.
    bases = [b for b in lineage if is_installed(cls.path) or not b.path.endswith("/builtins.pyi")]
    own = {package_of(truth, base.path) for base in bases if is_installed(base.path)}
    return any(
        owner in {base.name for base in lineage}
        or _resembles(owner, labels)
        # The standard library is too large for its `obj` to be taken for any one class.
        or (owner in _GENERIC and package != STDLIB)
        for package in sorted(own)
        for owner in _installed_owners(truth, package, name)
    )


def is_set_by_repository(truth: Truth, cls: Definition, name: str) -> bool:
    """As `is_set_from_outside`, leaving installed code aside."""
    lineage = ancestry(truth, cls).classes
    for count, source in enumerate(_possible_setters(truth, name)):
        if count == _MAX_SETTERS:
            return True
        for owner in _owners_given(source, name):
            if not self_class(source, owner) and not _is_other_class(truth, source, owner, cls):
                return True
        if _is_attached_in_a_loop(truth, source, lineage) or _is_registered(
            truth, source, cls, name
        ):
            return True
    return False


def is_replaced_from_outside(truth: Truth, name: str) -> bool:
    """Whether the repository gives an attribute of this name to anything but `self`."""
    setters = _possible_setters(truth, name)
    return any(not self_class(s, owner) for s in setters for owner in _owners_given(s, name))


def plugins_in_use(truth: Truth, cls: Definition) -> list[str]:
    """The packages that build on the class's own, and that the repository spells."""
    users = _packages_built_on(truth, package_of(truth, cls.path))
    return [name for name in users if truth.mentioning(name)]


def _may_get_a_computed_name(truth: Truth, cls: Definition, labels: set[str]) -> bool:
    """`setattr(request, self.key, ...)`, where the key is a string from somewhere else."""
    paths = (path for path, owner in _given_computed_names(truth) if _resembles(owner, labels))
    return any(
        not _is_other_class(truth, source, call.args[0], cls)
        for source in sources_at(truth, dict.fromkeys(paths))
        for call in source.calls("setattr")
        if call.args[1:] and not isinstance(call.args[1], ast.Constant)
        if _resembles(last_name(call.args[0]), labels)
    )


@fact
def _given_computed_names(truth: Truth) -> tuple[tuple[str, str], ...]:
    """Each file and variable that is given attributes by computed name, read as text."""
    texts = (found for found in truth.texts_mentioning("setattr") if found[0].endswith(".py"))
    pairs = ((path, owner) for path, text in texts for owner in _COMPUTED_SETATTR.findall(text))
    return tuple((path, owner) for path, owner in pairs if owner not in _GENERIC)


def _is_quoted(truth: Truth, name: str) -> bool:
    texts = (text for _, text in truth.texts_mentioning(name))
    return any(f'"{name}"' in text or f"'{name}'" in text for text in texts)


def _possible_setters(truth: Truth, name: str) -> Iterator[PythonSource]:
    """Most files that spell a name only read it, and are spared the parsing."""
    for path in sorted(truth.mentioning(name)):
        file = truth.file(path) if path.endswith(".py") else None
        names = file.derive(_possibly_set) if file else frozenset()
        if (names is None or name in names) and (source := source_at(truth, path)):
            yield source


def _possibly_set(file: File) -> frozenset[str] | None:
    """None for a file that sets attributes by name."""
    with contextlib.suppress(Unreadable):
        return (
            None if _SETTING_BY_NAME.search(file.text) else frozenset(_SETTING.findall(file.text))
        )
    return frozenset()


def _owners_given(source: PythonSource, name: str) -> Iterator[ast.expr]:
    for use in source.attributes.get(name, ()):
        if isinstance(use.ctx, ast.Store) and type(source.parents[use]) is not ast.AugAssign:
            yield use.value
    for literal in source.strings.get(name, ()):
        call = source.parents[literal]
        if isinstance(call, ast.Call) and last_name(call) in _SETTERS:
            is_patch = last_name(call) in ("object", "setattr") and isinstance(
                call.func, ast.Attribute
            )
            # A patch replaces what exists, unless it is told to create it.
            if not is_patch or any(k.arg in ("create", "raising") for k in call.keywords):
                yield call.args[0] if call.args[0] is not literal else call.func
        elif isinstance(call, ast.Subscript) and last_name(call) == "__dict__":
            yield getattr(call.value, "value", call)


def _is_other_class(truth: Truth, source: PythonSource, owner: ast.expr, cls: Definition) -> bool:
    """Whether the owner is a module, or of a class that is no relation."""
    lineage = ancestry(truth, cls).classes
    value = source.value(owner)
    made = resolve(truth, source, callee_of(value))
    is_plain = made and all(isinstance(found, Module) or found.is_class for found in made)
    meanings = made if is_plain else types_of(truth, source, [owner])[0]
    if None in meanings:
        return _is_used_as_another(truth, source, owner, cls) or _is_named_as_another(
            truth, source, owner, cls
        )
    return bool(meanings) and all(
        isinstance(meaning, Module)
        or (
            meaning is not None
            and meaning.is_class
            and meaning.name not in ("object", "type", "Any")
            and meaning not in lineage
            and cls not in (other := ancestry(truth, meaning)).classes
            and not other.unread
            and "Mock" not in meaning.name
        )
        for meaning in meanings
    )


def _is_named_as_another(
    truth: Truth, source: PythonSource, owner: ast.expr, cls: Definition
) -> bool:
    """A value of unknown type is taken for what its name says, unless a caller may pass anything.

    That is safe for a library's class that the file never names, and for a test's own variable.
    """
    name, value = last_name(owner), source.value(owner)
    labels = {part for base in ancestry(truth, cls).classes for part in name_parts(base.name)}
    if any(isinstance(binder, ast.arg) for binder in source.bindings(value)):
        return False
    if name in _GENERIC or _resembles(name, labels):
        return False
    if is_installed(cls.path):
        return (
            cls.name not in source.file.text and len(name) > 2 and not isinstance(value, ast.Name)
        )
    is_made_here = cls.name in ast.unparse(source.scope(owner)) or is_stand_in(truth, cls)
    return purpose_of(truth, source.path) == "test" and not is_made_here


def _is_used_as_another(
    truth: Truth, source: PythonSource, owner: ast.expr, cls: Definition
) -> bool:
    """Whether a variable of unknown type is asked for a method that the class cannot have."""
    lineages = [ancestry(truth, kin) for kin in (cls, *repository_subclasses(truth, cls))]
    members = {name for lineage in lineages for name in lineage.member_names()}
    is_closed = not any(lineage.unread for lineage in lineages) and "__getattr__" not in members
    binders = source.bindings(owner)
    if is_installed(cls.path) or is_stand_in(truth, cls) or not is_closed or len(binders) != 1:
        return False
    uses = (source.parents[read] for read in source.reads_of(binders[0], last_name(owner)))
    called = (use.attr for use in uses if isinstance(use, ast.Attribute) and source.call_of(use))
    return any(name not in members and not name.startswith("__") for name in called)


def _is_attached_in_a_loop(
    truth: Truth, source: PythonSource, lineage: tuple[Definition, ...]
) -> bool:
    """`setattr(Class, name, ...)` with a computed name, or a mapping of the class to a table, in a
    file that spells the member."""
    setters = (call for call in source.calls("setattr") if len(call.args) == 3)
    computed = [call for call in setters if not isinstance(call.args[1], ast.Constant)]
    return any(
        meaning in lineage
        for call in (*computed, *source.calls("map_imperatively", "mapper"))
        for subject in call.args[:1]
        for meaning in resolve(truth, source, subject)
    )


def _is_registered(truth: Truth, source: PythonSource, cls: Definition, name: str) -> bool:
    """`Manager.register("name")`, where that method sets an attribute of the class."""
    lineage = ancestry(truth, cls)
    is_asked = any(
        source.string(argument(call, 0)) == name
        and not set(resolve(truth, source, call.func.value)).isdisjoint(lineage.classes)
        for call in source.calls("register")
        if isinstance(call.func, ast.Attribute)
    )
    methods = (source_twin(truth, method) or method for method in lineage.find("register"))
    return is_asked and any("setattr" in map(last_name, ast.walk(m.node)) for m in methods)


def _resembles(variable: str, labels: set[str]) -> bool:
    """`request` or `req` for an HttpRequest, `md` for Markdown. Of installed callers, only the
    text is read."""
    return any(
        label.startswith(part) if len(part) > 2 else re.match(".*".join(part), label)
        for part in name_parts(variable)
        for label in labels
    )


@fact
def _installed_owners(truth: Truth, package: str, name: str) -> frozenset[str]:
    """The variables that are given the attribute, in a package or in those that build on it."""
    words = installed_words(truth)
    users = [LIBRARY] if package == STDLIB else [package, *_packages_built_on(truth, package)]
    tables = (_assignments(truth, user) for user in users if words.spells(user, name))
    return frozenset(owner for table in tables for owner in table.get(name, ()))


@fact
def _assignments(truth: Truth, package: str) -> dict[str, set[str]]:
    """For each attribute that a package sets from outside, the variables that it is set on."""
    owners: dict[str, set[str]] = {}
    for _, data in installed_words(truth).sources(package):
        pairs = (
            [(by or to, name) for by, to, name in _SET_BY_NAME.findall(data)]
            if b"setattr(" in data or b"_class(" in data
            else []
        )
        for store in _STORE.finditer(data):
            before = data[max(store.start() - 40, 0) : store.start()]
            pairs += [(owner, store[1]) for owner in before.replace(b".", b" ").split()[-1:]]
        for owner, name in pairs:
            owners.setdefault(name.decode(), set()).add(owner.decode(errors="replace"))
    return owners


@fact
def _packages_built_on(truth: Truth, base: str) -> list[str]:
    """The packages of the distributions that require one which holds the base."""
    if base in ("", STDLIB, LIBRARY):
        return []
    wanted = {distribution.name for distribution in providers(truth, base)}
    users = (
        distribution
        for distribution in installed_distributions(truth).values()
        if any(need.name in wanted for need in needs_of(truth, distribution))
    )
    names = {name for user in users for name in top_level_names(truth, user)}
    # A plugin that is named for its host often takes the host for granted.
    names.update(name for name in installed_words(truth).places if name.startswith(f"{base}_"))
    return sorted(names & installed_words(truth).places.keys() - {base})
