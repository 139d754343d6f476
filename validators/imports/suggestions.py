"""What a false import most likely meant."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import Absent, Present, Truth, Unreadable, is_installed, nearest, similarity
from factlint.api.python import (
    Import,
    Module,
    lookup_member,
    lookup_module,
    module_name,
    source_at,
    top_module_names,
)

_LIMIT = 3
_MAX_CANDIDATES = 8
_MAX_SEARCHED_FILES = 150
_ALMOST_THE_SAME = 0.9


def suggest_names(
    truth: Truth, module: Module, missing: Absent, importer: str
) -> tuple[tuple[str, ...], str]:
    """The likeliest names, and a clause that says where this one is if another module has it."""
    close = nearest(missing.name, missing.alternatives)
    homes = [home for home in _homes(truth, missing.name, module, importer) if home != module.name]
    if not homes:
        return close, ""
    moved = [f"{home}.{missing.name}" for home in homes[:2]]
    is_typo = close and similarity(missing.name, close[0]) > _ALMOST_THE_SAME
    ranked = [*close[:1], *moved, *close[1:]] if is_typo else [*moved, *close]
    return tuple(ranked[:_LIMIT]), f"; it is in {homes[0]}"


def suggest_modules(
    truth: Truth, statement: Import, missing: Absent, importer: str
) -> tuple[str, ...]:
    """Real modules, spelled as the statement would. Those that have its names come first."""
    before, after = re.split(rf"\b{re.escape(missing.name)}\b", statement.module, maxsplit=1)
    siblings = missing.alternatives if missing.owner else top_module_names(truth, importer)
    alike = nearest(missing.name, siblings, _MAX_CANDIDATES)
    candidates = [before + name + after for name in alike]
    names = [alias.name for alias in statement.names]
    if names:
        parent = lookup_module(truth, before.rstrip(".") or before, importer)
        near = parent.value if isinstance(parent, Present) else None
        candidates += _homes(truth, names[0], near, importer)
    candidates += _same_name_elsewhere(truth, statement.module.rpartition(".")[2])
    scored = {
        candidate: sum(isinstance(lookup_member(truth, (found.value,), n), Present) for n in names)
        for candidate in candidates
        if isinstance(found := lookup_module(truth, candidate, importer), Present)
    }
    ranked = sorted(scored, key=lambda candidate: -scored[candidate])
    return tuple(ranked[:_LIMIT]) or tuple(before + name for name in alike[:_LIMIT])


def _same_name_elsewhere(truth: Truth, name: str) -> list[str]:
    paths = truth.paths(f"{name}.py", f"{name}/__init__.py")
    return [module_name(truth, path) for path in paths[:_MAX_CANDIDATES]]


def _homes(truth: Truth, name: str, near: Module | None, importer: str) -> list[str]:
    """The modules that offer a name: in the repository, or in the same installed package."""
    if near is None or near.is_first_party:
        paths = sorted(path for path in truth.mentioning(name) if path.endswith(".py"))
    else:
        paths = list(_package_files(truth, near))
    defining = re.compile(rf"(?m)^\s*(?:(?:class|def) {name}\b|async def {name}\b|{name}\s*[:=])")
    homes = []
    for path in paths:
        if path != importer and _offers(truth, path, name, defining):
            homes.append(_public_home(truth, module_name(truth, path), name, importer))
            if len(homes) == _MAX_CANDIDATES:
                break
    own = near.name if near else ""
    return sorted(set(filter(None, homes)), key=lambda home: (-similarity(own, home), home))


def _offers(truth: Truth, path: str, name: str, defining: re.Pattern[str]) -> bool:
    file = truth.file(path)
    try:
        text = file.text if file else ""
    except Unreadable:
        return False
    exports = is_installed(path) and "/__init__." in path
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
            if child.endswith((".py", ".pyi")):
                files.append(f"{folder}/{child}")
            elif child.isidentifier() and child not in ("tests", "__pycache__"):
                folders.append(f"{folder}/{child}")
        if len(files) > _MAX_SEARCHED_FILES:
            break
    yield from dict.fromkeys(files)
