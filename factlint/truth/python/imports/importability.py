"""Whether a module can be imported."""

from __future__ import annotations

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.imports.search_path import extra_roots, is_registered, path_is_open
from factlint.truth.python.locations.distributions import describe_origin
from factlint.truth.python.locations.generated import has_generator_input, is_generated
from factlint.truth.python.locations.modules import (
    Module,
    relative_package,
    split_dotted,
    submodule,
    submodule_names,
    top_module,
    widened,
)
from factlint.truth.python.locations.roots import local_roots, source_roots
from factlint.truth.python.syntax.openness import makes_submodules
from factlint.truth.python.syntax.source import source_at
from factlint.truth.tree import folder_of, is_installed
from factlint.truth.truth import Truth


def lookup_module(
    truth: Truth, dotted: str, importer: str = "", is_deferred: bool = True
) -> Answer[Module]:
    """Whether `import dotted` works in the file at `importer`. Leading dots are relative.

    An absent top-level name has no owner and no alternatives. Its package may be declared and
    not installed: `doubt_about` tells. An import that is not deferred runs as its file loads.
    """
    level, parts = split_dotted(dotted)
    if level or not parts:
        package = relative_package(truth, importer, level) if level else None
        return _descend(truth, package, parts) if package else UNKNOWN
    top, *rest = parts
    module = top_module(truth, top, importer)
    answer = _descend(truth, module, rest) if module else Absent(top)
    if not isinstance(answer, Absent) or is_installed(importer):
        return answer
    if module := widest_top_module(truth, top, importer):
        answer = _descend(truth, module, rest)
    if not isinstance(answer, Absent):
        return answer
    if is_registered(truth, f"{answer.owner}.{answer.name}".lstrip(".")):
        return UNKNOWN
    if module is None or module.is_namespace:
        roots = (*local_roots(truth, folder_of(importer)), *source_roots(truth))
        is_made = is_generated(truth, Module("", folders=roots), top)
        if is_made or _is_made_whole(truth, parts) or path_is_open(truth, importer, is_deferred):
            return UNKNOWN
    return answer


def widest_top_module(truth: Truth, top: str, importer: str) -> Module | None:
    """A top-level module, with all that any way of running the importer adds to it."""
    return widened(truth, top, importer, extra_roots(truth, top, importer))


def module_evidence(truth: Truth, module: Module) -> Evidence:
    return Evidence(module.location or ".", None, describe_origin(truth, module.location))


def may_make_submodule(truth: Truth, package: Module, name: str) -> bool:
    for path in package.files:
        if package.is_stdlib and name not in truth.text(path):
            continue
        source = source_at(truth, path)
        if source is None:
            return True
        if f"{package.name}.{name}" in source.strings and source.bound_in(source.tree, name):
            # A lazy loader, which is told the name to register.
            return True
        if makes_submodules(source) and (not package.is_stdlib or name in source.binders):
            return True
    return False


def _descend(truth: Truth, module: Module, parts: list[str]) -> Answer[Module]:
    passed = [module]
    for part in parts:
        if inner := submodule(truth, module, part):
            module = inner
            passed.append(inner)
        elif (
            module.opaque
            or is_generated(truth, module, part)
            or (module.is_first_party and _is_made_whole(truth, parts))
            or any(may_make_submodule(truth, package, part) for package in passed)
        ):
            return UNKNOWN
        else:
            names = tuple(sorted(submodule_names(truth, module.folders)))
            return Absent(part, module.name or ".", (module_evidence(truth, module),), names)
    return Present(module)


def _is_made_whole(truth: Truth, parts: list[str]) -> bool:
    """protoc also makes the packages that its modules go in."""
    return "_pb2" in parts[-1] and has_generator_input(truth, parts[-1])
