"""What a false import most likely meant."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    Present,
    Truth,
    is_installed,
    name_parts,
    nearest,
    python_paths,
    similarity,
)
from factlint.api.dependencies import normalise, real_distribution
from factlint.api.python import (
    PYTHON_SUFFIXES,
    Import,
    Module,
    declared_member,
    definitions_among,
    installed_distributions,
    lookup_member,
    lookup_module,
    module_name,
    purpose_of,
    source_at,
    top_level_names,
    top_module_names,
)

_LIMIT = 3
_MAX_CANDIDATES = 8
_MAX_SEARCHED_FILES = 150
_ALIKE = 0.75
_ALMOST_THE_SAME = 0.9


def suggest_names(
    truth: Truth, module: Module, missing: Absent, importer: str
) -> tuple[tuple[str, ...], str]:
    """The likeliest names, and a clause that says where this one is if another module has it."""
    # A class is not mistaken for a module or a private name, however alike they are spelled.
    alike = [name for name in missing.alternatives if _style(name) == _style(missing.name)]
    close = nearest(missing.name, alike, threshold=_ALIKE)
    close = tuple(dict.fromkeys(close + missing.closest))[:_LIMIT]
    homes = [home for home in _homes(truth, missing.name, module, importer) if home != module.name]
    if not homes:
        return close, ""
    moved = [f"{home}.{missing.name}" for home in homes[:2]]
    is_typo = close and similarity(missing.name, close[0]) > _ALMOST_THE_SAME
    ranked = [*close[:1], *moved, *close[1:]] if is_typo else [*moved, *close]
    return tuple(ranked[:_LIMIT]), f"; it is in {homes[0]}"


def suggest_modules(truth: Truth, statement: Import, missing: Absent) -> tuple[str, ...]:
    """Real modules, spelled as the statement would. Those that have its names come first."""
    importer = statement.source.path
    before, after = re.split(rf"\b{re.escape(missing.name)}\b", statement.module, maxsplit=1)
    siblings = missing.alternatives if missing.owner else top_module_names(truth, importer)
    alike = [*nearest(missing.name, siblings, _MAX_CANDIDATES)]
    named = None if missing.owner else installed_distributions(truth).get(normalise(missing.name))
    if named:
        alike[:0] = sorted(top_level_names(truth, named), key=lambda top: (top[0] == "_", top))
    candidates = [before + name + after for name in alike]
    names = _names_taken(statement)
    if statement.names:
        parent = lookup_module(truth, before.rstrip(".") or before, importer)
        near = parent.value if isinstance(parent, Present) else None
        candidates += _homes(truth, names[0], near, importer)
    candidates += same_name_elsewhere(truth, statement.module.rpartition(".")[2])
    scored = {
        candidate: _count_offered(truth, found.value, names)
        for candidate in candidates
        if isinstance(found := lookup_module(truth, candidate, importer), Present)
    }
    ranked = sorted(scored, key=lambda candidate: -scored[candidate])
    if missing.owner:
        return tuple(ranked[:_LIMIT]) or tuple(before + name for name in alike[:_LIMIT])
    # Among all top-level modules some are always a little alike; offering those would mislead.
    is_real = real_distribution(truth, statement.module) is not None
    fitting = [
        candidate
        for candidate in ranked
        if (names and scored[candidate] == len(names))
        or (not is_real and resembles(missing.name, candidate.partition(".")[0]))
        or (named and candidate.partition(".")[0] in top_level_names(truth, named))
    ]
    return tuple(fitting[:_LIMIT])


def _style(name: str) -> tuple[bool, bool]:
    return name.startswith("_"), name.lstrip("_")[:1].isupper()


def resembles(claim: str, real: str) -> bool:
    return similarity(claim, real) > _ALIKE or real.lower() in name_parts(claim)


def is_twin(truth: Truth, statement: Import, suggestions: tuple[str, ...]) -> bool:
    """Whether the first suggestion is surely the module that was meant."""
    if not suggestions:
        return False
    found = lookup_module(truth, suggestions[0], statement.source.path)
    if not isinstance(found, Present):
        return False
    # Among many examples and scripts, some variable is always called `weights`.
    is_aside = found.value.is_first_party and purpose_of(truth, found.value.location) != "shipped"
    if is_aside and not resembles(statement.module, suggestions[0].rpartition(".")[2]):
        return False
    names = _names_taken(statement)
    return _count_offered(truth, found.value, names) == len(names)


def _names_taken(statement: Import) -> list[str]:
    """The names that a file takes from a module: in the import, or as its attributes."""
    source, node = statement.source, statement.node
    if not isinstance(node, ast.alias):
        return [alias.name for alias in statement.names]
    uses = source.reads.get(node.asname or node.name, ())
    parents = (source.parents[use] for use in uses)
    return sorted({parent.attr for parent in parents if isinstance(parent, ast.Attribute)})


def _count_offered(truth: Truth, module: Module, names: list[str]) -> int:
    answers = (declared_member(truth, module, name) for name in names)
    # A module that takes the name from a missing package does not have it to offer.
    return sum(
        isinstance(answer, Present)
        and not any(isinstance(found.node, ast.alias) for found in definitions_among(answer.value))
        for answer in answers
    )


def same_name_elsewhere(truth: Truth, name: str) -> list[str]:
    paths = truth.paths(f"{name}.py", f"{name}/__init__.py")
    return [module_name(truth, path) for path in paths[:_MAX_CANDIDATES]]


def _homes(truth: Truth, name: str, near: Module | None, importer: str) -> list[str]:
    """The modules that offer a name: in the repository, or in the same installed package."""
    if near is None or near.is_first_party:
        paths = python_paths(truth, name)
    else:
        paths = list(_package_files(truth, near))
    defining = re.compile(
        rf"(?m)^[ \t]*(?:(?:class|def) {name}\b|async def {name}\b|{name}\s*[:=])"
    )
    homes = []
    for path in paths:
        if path != importer and _offers(truth, path, name, defining):
            homes.append(_public_home(truth, module_name(truth, path), name, importer))
            if len(homes) == _MAX_CANDIDATES:
                break
    own = near.name if near else ""
    return sorted(set(filter(None, homes)), key=lambda home: (-similarity(own, home), home))


def _offers(truth: Truth, path: str, name: str, defining: re.Pattern[str]) -> bool:
    text = truth.text(path)
    exports = is_installed(path) and ("/__init__." in path or f"{name} as {name}" in text)
    if name not in text or not (exports or defining.search(text)):
        return False
    source = source_at(truth, path)
    binders = source.bound_in(source.tree, name) if source else []
    return any(exports or not isinstance(binder, ast.alias) for binder in binders)


def _public_home(truth: Truth, dotted: str, name: str, importer: str) -> str:
    """The outermost package that re-exports a name; empty if the importer cannot reach it."""
    parts = dotted.split(".")
    for length in range(1, len(parts) + 1):
        found = lookup_module(truth, home := ".".join(parts[:length]), importer)
        if isinstance(found, Present):
            member = lookup_member(truth, (found.value,), name)
            if isinstance(member, Present) and not isinstance(member.value[0], Module):
                return home
    return ""


def _package_files(truth: Truth, module: Module) -> Iterator[str]:
    """The files of a module's top-level package, from the outside in."""
    top = lookup_module(truth, module.name.partition(".")[0])
    folders = [*module.folders, *(top.value.folders if isinstance(top, Present) else ())]
    files = []
    for folder in folders:
        for child in sorted(truth.children(folder)):
            if child.endswith(PYTHON_SUFFIXES):
                files.append(f"{folder}/{child}")
            elif child.isidentifier() and child not in ("tests", "__pycache__"):
                folders.append(f"{folder}/{child}")
        if len(files) > _MAX_SEARCHED_FILES:
            break
    yield from dict.fromkeys(files)
