"""Resolves names to modules and definitions, through imports, re-exports and base classes."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.locations.modules import (
    Module,
    module_name,
    relative_package,
    split_dotted,
    submodule,
    top_module,
)
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    Symbol,
    applies_to_version,
    own_members,
)
from factlint.truth.python.syntax.exports import written_exports
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.openness import may_make_name
from factlint.truth.python.syntax.source import PythonSource, last_name, source_at
from factlint.truth.texts import readable
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_MODULE_ATTRIBUTES = frozenset(
    (*dir(type(ast)), "__name__", "__file__", "__path__", "__spec__", "__package__", "__loader__")
) | {"__builtins__", "__cached__", "__annotations__"}
# These add type information to a class, and no members.
_MARKER_BASES = ("Generic", "Protocol", "object")
_Trail = frozenset[object]
# A search takes its first step out of a file from the facts, which outlast edits to that file.
# The steps beyond are marked, and follow their own trail, so that no fact waits for itself.
_BEYOND: _Trail = frozenset({"beyond the first file"})


def resolve(truth: Truth, source: PythonSource, expression: ast.AST) -> Meanings:
    """What a name or a chain of attributes may stand for. Nothing, if that takes inference."""
    return _resolve(truth, source, expression, frozenset())


def dotted_name(truth: Truth, symbol: Symbol) -> str:
    """Where a symbol is defined: `httpx._client.Client.get`."""
    if isinstance(symbol, Module):
        return symbol.name
    return f"{module_name(truth, symbol.path)}.{symbol.qualname}".lstrip(".")


@fact
def find_symbols(truth: Truth, dotted: str, importer: str = "") -> Meanings:
    """What a dotted name stands for, as seen from the file at `importer`; nothing if not found."""
    return _import(truth, importer, dotted, _BEYOND)


@fact
def declared_member(truth: Truth, module: Module, name: str) -> Answer[Meanings]:
    """A module's member as its text declares it, without asking its `__getattr__`."""
    return _declared_member(truth, module, name, _BEYOND)


@dataclass(frozen=True)
class Ancestry:
    """A class and its bases, in lookup order."""

    classes: tuple[Definition, ...]
    # The dotted names of bases that could not be read; empty strings for computed ones.
    unread: tuple[str, ...]

    def find(self, name: str) -> tuple[Definition, ...]:
        """The definitions of a member, in the first class that has it."""
        for cls in self.classes:
            if nodes := own_members(cls).get(name):
                return tuple(Definition(cls.source, node) for node in nodes)
        return ()

    def member_names(self) -> set[str]:
        return {name for cls in self.classes for name in own_members(cls)}


@fact
def ancestry(truth: Truth, cls: Definition) -> Ancestry:
    return _ancestry(truth, cls, frozenset())


def inherits(truth: Truth, cls: Definition, *dotted: str) -> bool:
    """Whether a class is, or derives from, one of the classes with these public names."""
    found = ancestry(truth, cls)
    if any(name in found.unread for name in dotted):
        return True
    names = {base.name for base in found.classes}
    wanted = (name for name in dotted if name.rpartition(".")[2] in names)
    return any(symbol in found.classes for name in wanted for symbol in find_symbols(truth, name))


def bindings_for_python(truth: Truth, source: PythonSource, nodes: list[ast.AST]) -> list[ast.AST]:
    """Stubs describe every Python at once; keep what they say of this one."""
    if not source.path.endswith(".pyi") or not truth.environment:
        return nodes
    version = truth.environment.version
    return [node for node in nodes if applies_to_version(source, node, version)]


@fact
def star_imports(truth: Truth, source: PythonSource) -> list[Module | None]:
    """The modules that a file imports `*` from; None for one that is not found."""
    modules: list[Module | None] = []
    for alias in bindings_for_python(truth, source, source.binders.get("*", [])):
        assert isinstance(alias, ast.alias)
        dotted = source.import_target(alias).removesuffix("*")
        found = _import(truth, source.path, dotted, _BEYOND | {source}, as_module=True)
        modules += [symbol if isinstance(symbol, Module) else None for symbol in found] or [None]
    return modules


def _resolve(truth: Truth, source: PythonSource, expression: ast.AST, trail: _Trail) -> Meanings:
    if isinstance(expression, ast.Attribute):
        owners = _resolve(truth, source, expression.value, trail)
        return _members(truth, owners, expression.attr, trail)
    if not isinstance(expression, ast.Name):
        return ()
    if binders := bindings_for_python(truth, source, source.bindings(expression)):
        return _follow(truth, source, binders, trail)
    starred = _starred_member(truth, source, expression.id, trail)
    if isinstance(starred, Present):
        return starred.value
    builtin = f"builtins.{expression.id}"
    return (
        _import(truth, "/", builtin, trail)
        if trail >= _BEYOND
        else find_symbols(truth, builtin, "/")
    )


def _follow(
    truth: Truth, source: PythonSource, binders: Iterable[ast.AST], trail: _Trail
) -> Meanings:
    """See through imports and `a = b` aliases. One that leads nowhere stands for itself."""
    meanings: list[Symbol] = []
    for binder in binders:
        targets: Meanings = ()
        value = source.assigned(binder)
        if binder in trail:
            continue
        if isinstance(binder, ast.alias):
            dotted = source.import_target(binder)
            if trail >= _BEYOND:
                targets = _import(truth, source.path, dotted, trail | {binder})
            else:
                targets = find_symbols(truth, dotted, source.path)
        elif value and not isinstance(source.parents[binder], ast.withitem):
            targets = _resolve(truth, source, value, trail | {binder})
        meanings += targets or [Definition(source, binder)]
    return tuple(dict.fromkeys(meanings))


def _import(
    truth: Truth, importer: str, dotted: str, trail: _Trail, as_module: bool = False
) -> Meanings:
    level, parts = split_dotted(dotted)
    if level:
        start = relative_package(truth, importer, level)
    else:
        start = top_module(truth, parts.pop(0), importer) if parts else None
    found: Meanings = (start,) if start else ()
    for index, part in enumerate(parts, 1):
        # Before the last part a submodule wins over a name that hides it, as in an import.
        inner = index < len(parts) or as_module
        packages = [owner for owner in found if isinstance(owner, Module) and inner]
        modules = tuple(filter(None, (submodule(truth, package, part) for package in packages)))
        found = modules or _members(truth, found, part, trail)
    return found


def _members(truth: Truth, owners: Meanings, name: str, trail: _Trail) -> Meanings:
    found: list[Symbol] = []
    for owner in owners:
        if isinstance(owner, Module):
            if trail >= _BEYOND:
                answer = _declared_member(truth, owner, name, trail)
            else:
                answer = declared_member(truth, owner, name)
            found += answer.value if isinstance(answer, Present) else ()
        elif owner.is_class and owner not in trail:
            for member in _ancestry(truth, owner, trail).find(name):
                found += _follow(truth, member.source, [member.node], trail)
    return tuple(dict.fromkeys(found))


def _declared_member(truth: Truth, module: Module, name: str, trail: _Trail) -> Answer[Meanings]:
    if (module, name) in trail:
        inner = submodule(truth, module, name)
        return Present((inner,)) if inner else Absent(name, module.name)
    trail |= {(module, name)}
    has_stub = any(path.endswith(".pyi") for path in module.files)
    # Stubs leave out private names, and nothing else describes compiled code.
    unknown = module.opaque and (not has_stub or name.startswith("_"))
    unknown |= name in _MODULE_ATTRIBUTES or (module.is_stdlib and name.startswith("_"))
    for path in module.files:
        if (source := source_at(truth, path)) is None:
            unknown = True
            continue
        if binders := bindings_for_python(truth, source, source.bound_in(source.tree, name)):
            return Present(
                _follow(truth, source, binders, trail) or (Definition(source, binders[0]),)
            )
        starred = _starred_member(truth, source, name, trail)
        if isinstance(starred, Present):
            return starred
        if starred is UNKNOWN or may_make_name(source, name):
            # A stub lists what its source computes, but for the odd name that is spelled out.
            unknown |= not has_stub or path.endswith(".pyi") or name in source.strings
    if inner := submodule(truth, module, name):
        return Present((inner,))
    return UNKNOWN if unknown else Absent(name, module.name)


def _starred_member(
    truth: Truth, source: PythonSource, name: str, trail: _Trail
) -> Answer[Meanings]:
    answer: Answer[Meanings] = Absent(name)
    if "*" not in source.binders:
        return answer
    for module in reversed(star_imports(truth, source)):
        exports = _exports(truth, module) if module else None
        if exports is not None and name not in exports:
            continue
        found = _declared_member(truth, module, name, trail) if module else UNKNOWN
        if isinstance(found, Present):
            return found
        if found is UNKNOWN or exports is not None:
            answer = UNKNOWN
    return answer


@fact
def _exports(truth: Truth, module: Module) -> frozenset[str] | None:
    """The names in `__all__`, if it is written out in full."""
    files = list(readable(truth, module.files))
    lists = [file.derive(written_exports) for file in files]
    if not files or len(files) < len(module.files) or None in lists:
        return None
    return frozenset(name for names in lists for name in names or ())


def _ancestry(truth: Truth, cls: Definition, trail: _Trail) -> Ancestry:
    classes, unread = [cls], []
    for base in _bases(truth, cls, trail | {cls}):
        if isinstance(base, str):
            unread.append(base)
        elif base != cls and base not in trail:
            if trail >= _BEYOND or base.source is cls.source:
                above = _ancestry(truth, base, trail | {cls})
            else:
                above = _ancestry_beyond(truth, base)
            # A base that two parents share comes after both.
            classes = [known for known in classes if known not in above.classes]
            classes += above.classes
            unread += above.unread
    return Ancestry(tuple(classes), tuple(unread))


@fact
def _ancestry_beyond(truth: Truth, cls: Definition) -> Ancestry:
    return _ancestry(truth, cls, _BEYOND)


def _bases(truth: Truth, cls: Definition, trail: _Trail) -> Iterator[Definition | str]:
    assert isinstance(cls.node, ast.ClassDef)
    pending = [(cls.source, base) for base in cls.node.bases]
    for source, base in pending:
        while isinstance(base, ast.Subscript):
            base = base.value
        if last_name(base) in _MARKER_BASES:
            continue
        meanings = _resolve(truth, source, base, trail)
        if not meanings:
            called = callee_of(base)
            yield source.imported_name(called) or ""
        for meaning in meanings:
            if isinstance(meaning, Module):
                yield meaning.name
            elif meaning.is_class:
                yield meaning
            elif isinstance(meaning.node, ast.alias):
                yield meaning.source.import_target(meaning.node)
            elif isinstance(value := meaning.value, ast.Subscript | ast.Call) and len(pending) < 50:
                pending.append((meaning.source, value))
            else:
                yield dotted_name(truth, meaning)
