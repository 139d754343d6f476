"""The facts about a dotted name, such as `httpx.Client`."""

from __future__ import annotations

from collections.abc import Iterator

from factlint.errors import UsageError
from factlint.facts.dependents import users_of
from factlint.facts.references import package_versions
from factlint.facts.signatures import members, symbol_fact, telling, top_level
from factlint.model import Fact, Unchecked
from factlint.truth.answer import Absent, Present
from factlint.truth.python.locations.modules import Module
from factlint.truth.python.members.lookup import lookup_below, lookup_dotted, member_names
from factlint.truth.python.resolution.definitions import Definition, Meanings
from factlint.truth.python.resolution.symbols import ancestry, declared_member
from factlint.truth.python.syntax.source import sources_at
from factlint.truth.tree import is_installed
from factlint.truth.truth import Truth

# What was asked for comes first, however long its signature.
_ASKED = 100.0
_PUBLIC, _PRIVATE = 0.5, 0.05
# A signature is longer than an attribute, and harder to guess.
_METHOD = 4


def about_name(truth: Truth, dotted: str) -> Iterator[Fact | Unchecked]:
    meanings = _meanings(truth, dotted)
    if not meanings:
        yield Unchecked(dotted, "it is made at run time, or its source cannot be read")
    yield from package_versions(truth, dotted.partition(".")[0])
    for module in meanings:
        if isinstance(module, Module):
            yield Fact("symbol", dotted, f"module {dotted}", module.location, weight=_ASKED)
            yield from _module_members(truth, module, dotted)
    for definition in telling(meanings):
        is_own = not is_installed(definition.path)
        yield symbol_fact(truth, definition, _ASKED, (), "" if is_own else dotted, in_full=True)
        if definition.is_class:
            yield from _class_members(truth, definition)
        if is_own:
            yield from users_of(truth, definition.source.file, [definition])


def _meanings(truth: Truth, dotted: str) -> Meanings:
    """A name may start at a module, or at one of the repository's classes or functions."""
    answer = lookup_dotted(truth, dotted)
    if isinstance(answer, Absent) and not answer.owner:
        first, *rest = dotted.split(".")
        sources = sources_at(truth, sorted(truth.defining(first)))
        own = tuple(
            found for source in sources for found in top_level(source) if found.name == first
        )
        if not own:
            raise UsageError(
                f"{dotted} is not a file, and no module or definition is named {first}"
            )
        answer = lookup_below(truth, Present(own), rest)
    if isinstance(answer, Absent):
        close = answer.closest
        hint = f"; closest: {', '.join(close)}" if close else ""
        raise UsageError(f"{dotted} does not exist: {answer.owner} has no {answer.name}{hint}")
    return answer.value if isinstance(answer, Present) else ()


def _module_members(truth: Truth, module: Module, dotted: str) -> Iterator[Fact]:
    for name in member_names(truth, module):
        truth.seconds_left()
        answer = None if name.startswith("_") else declared_member(truth, module, name)
        if not isinstance(answer, Present):
            continue
        for found in answer.value:
            if isinstance(found, Module):
                text = f"module {dotted}.{name}"
                yield Fact("symbol", f"{dotted}.{name}", text, found.location, weight=_PRIVATE)
        for definition in telling(answer.value):
            yield symbol_fact(truth, definition, _PUBLIC, (), f"{dotted}.{name}")


def _class_members(truth: Truth, cls: Definition) -> Iterator[Fact]:
    overridden: set[str] = set()
    for depth, base in enumerate(ancestry(truth, cls).classes):
        own = [member for member in members(base) if member.name not in overridden]
        overridden.update(member.name for member in own)
        for member in own:
            weight = _PRIVATE if member.name.startswith("_") else _PUBLIC
            weight *= _METHOD if member.is_function else 1
            weight = _ASKED / 2 if member.name == "__init__" else weight / (1 + depth)
            yield symbol_fact(truth, member, weight)
