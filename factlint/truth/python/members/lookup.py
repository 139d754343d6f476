"""Whether a module or a dotted name exists, with the evidence when it does not."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.imports.importability import (
    lookup_module,
    may_make_submodule,
    module_evidence,
)
from factlint.truth.python.locations.distributions import describe_origin
from factlint.truth.python.locations.generated import is_generated
from factlint.truth.python.locations.modules import Module, submodule, submodule_names
from factlint.truth.python.members.classes import class_member
from factlint.truth.python.members.compiled import compiled_member
from factlint.truth.python.members.hooks import can_refuse, hook_may_serve
from factlint.truth.python.members.outside import is_set_on_module, is_written_around
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    Symbol,
    definitions_among,
    string_constants,
)
from factlint.truth.python.resolution.symbols import (
    bindings_for_python,
    declared_member,
    resolve,
    star_imports,
)
from factlint.truth.python.syntax.openness import makes_names
from factlint.truth.python.syntax.source import PythonSource, last_name, source_at, sources_at
from factlint.truth.python.words.vocabulary import is_spelled_anywhere
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_FRAME_NAMESPACES = {"f_globals", "f_locals"}


def lookup_dotted(truth: Truth, dotted: str, importer: str = "") -> Answer[Meanings]:
    """Whether `package.module.Class.member` exists, wherever the module part ends."""
    top, *parts = dotted.split(".")
    if not isinstance(start := lookup_module(truth, top, importer), Present):
        return start
    meanings: Meanings = (start.value,)
    for index, part in enumerate(parts, 1):
        answer = lookup_member(truth, meanings, part)
        packages = [owner for owner in meanings if isinstance(owner, Module)]
        if isinstance(answer, Absent) and packages:
            # An import may find it in another package of the same name.
            imported = lookup_module(truth, ".".join([top, *parts[:index]]), importer)
            if isinstance(imported, Present):
                answer = Present((imported.value,))
            elif imported is UNKNOWN and index < len(parts):
                return UNKNOWN
        if not isinstance(answer, Present):
            return answer
        # A function can hide the submodule that it came from; either may be meant.
        hidden = (submodule(truth, package, part) for package in packages if index < len(parts))
        meanings = tuple(dict.fromkeys((*answer.value, *filter(None, hidden))))
    return Present(meanings)


def lookup_member(truth: Truth, owners: Meanings, name: str) -> Answer[Meanings]:
    """A member of a module or class. It is absent only if every one of the owners lacks it."""
    answers = [_member(truth, owner, name) for owner in owners]
    found = [symbol for answer in answers if isinstance(answer, Present) for symbol in answer.value]
    if found:
        return Present(tuple(dict.fromkeys(found)))
    return UNKNOWN if not answers or UNKNOWN in answers else answers[0]


def lookup_below(truth: Truth, start: Answer[Meanings], names: Iterable[str]) -> Answer[Meanings]:
    """Follows a chain of members, up to the first that is not present."""
    for name in names:
        if not isinstance(start, Present):
            break
        start = lookup_member(truth, start.value, name)
    return start


@fact
def is_plainly_bound(truth: Truth, module: Module, name: str) -> bool:
    """Whether the module binds the name on every path. Most such modules need not be parsed."""
    spellings = (f"\ndef {name}(", f"\nclass {name}(", f"\nclass {name}:", f"\n{name} = ")
    if any(spelling in text for text in map(truth.text, module.files) for spelling in spellings):
        return True
    source = source_at(truth, module.files[0]) if len(module.files) == 1 else None
    binders = source.bound_in(source.tree, name) if source else []
    return any(source and source.enclosing(binder, ast.If) is None for binder in binders)


def evidence_for(truth: Truth, symbol: Symbol) -> Evidence:
    """Where a symbol is, and which release of which distribution holds it."""
    if isinstance(symbol, Module):
        return module_evidence(truth, symbol)
    return Evidence(symbol.path, symbol.line, describe_origin(truth, symbol.path))


@fact
def member_names(truth: Truth, module: Module) -> tuple[str, ...]:
    """The names that a module offers, for suggestions."""
    names = submodule_names(truth, module.folders)
    modules = [module]
    for current in modules:
        for source in sources_at(truth, current.files):
            for name in source.names_in(source.tree):
                binders = bindings_for_python(truth, source, source.bound_in(source.tree, name))
                if any(not isinstance(source.parents[node], ast.Import) for node in binders):
                    names.add(name)
            modules += [m for m in star_imports(truth, source) if m and m not in modules]
    return tuple(sorted(names - {"*"}))


def _member(truth: Truth, owner: Symbol, name: str) -> Answer[Meanings]:
    if isinstance(owner, Module):
        return _module_member(truth, owner, name)
    return class_member(truth, owner, name) if owner.is_class else UNKNOWN


@fact
def _module_member(truth: Truth, module: Module, name: str) -> Answer[Meanings]:
    answer = declared_member(truth, module, name)
    if answer is UNKNOWN and isinstance(absent := compiled_member(truth, module, name), Absent):
        return UNKNOWN if is_set_on_module(truth, module, name) else absent
    if not isinstance(answer, Absent):
        return answer
    hooks = declared_member(truth, module, "__getattr__")
    if isinstance(hooks, Present):
        for hook in hooks.value:
            if not isinstance(hook, Definition) or _may_serve(truth, hook, name):
                return UNKNOWN
    if is_generated(truth, module, name) or is_set_on_module(truth, module, name):
        return UNKNOWN
    if any(_is_set_by_a_helper(truth, source, name) for source in sources_at(truth, module.files)):
        return UNKNOWN
    if _is_registered(truth, module, name):
        return UNKNOWN
    if module.folders and may_make_submodule(truth, module, name):
        return UNKNOWN
    evidence = (evidence_for(truth, module),)
    return Absent(name, module.name or ".", evidence, member_names(truth, module))


def _is_registered(truth: Truth, module: Module, name: str) -> bool:
    """A stub cannot list what others register with a module that fills itself, as `alembic.op`."""
    registering = rf"""\bregister\w*\(\s*["']{name}["']"""
    return any(
        makes_names(source) and is_written_around(truth, source.path, name, registering)
        for source in sources_at(truth, module.files)
    )


def _may_serve(truth: Truth, hook: Definition, name: str) -> bool:
    """A library's lazy loader can only load what something installed spells."""
    if not hook_may_serve(truth, hook, name):
        return False
    is_loader = is_installed(hook.path) and can_refuse(truth, hook)
    return not is_loader or is_spelled_anywhere(truth, hook.source, name)


def _is_set_by_a_helper(truth: Truth, source: PythonSource, name: str) -> bool:
    """Whether the module calls a function that reaches into its caller's namespace, and the call
    or the function spells the name."""
    for statement in source.nodes(ast.Expr):
        if isinstance(call := statement.value, ast.Call) and source.scope(call) is source.tree:
            for helper in definitions_among(resolve(truth, source, call.func)):
                reaches = not _FRAME_NAMESPACES.isdisjoint(map(last_name, ast.walk(helper.node)))
                spelled = (s for node in (call, helper.node) for s, _ in string_constants(node))
                if reaches and name in spelled:
                    return True
    return False
