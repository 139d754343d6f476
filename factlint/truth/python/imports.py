"""Whether a module can be imported."""

from __future__ import annotations

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.paths import is_ignored
from factlint.truth.python.distributions import describe_origin
from factlint.truth.python.modules import (
    Module,
    relative_package,
    submodule,
    submodule_names,
    top_module,
)
from factlint.truth.python.openness import makes_submodules
from factlint.truth.python.source import source_at
from factlint.truth.tree import is_installed, join
from factlint.truth.truth import Truth


def lookup_module(truth: Truth, dotted: str, importer: str = "") -> Answer[Module]:
    """Whether `import dotted` works in the file at `importer`. Leading dots are relative.

    An absent top-level name has no owner and no alternatives. It proves less than the rest:
    the package may be declared and not installed, or reached through `sys.path`.
    """
    level = len(dotted) - len(dotted.lstrip("."))
    parts = [part for part in dotted.split(".") if part]
    if level:
        module = relative_package(truth, importer, level)
    elif parts and not (module := top_module(truth, top := parts.pop(0), importer)):
        return Absent(top)
    if not dotted or module is None:
        return UNKNOWN
    passed = [module]
    for part in parts:
        if inner := submodule(truth, module, part):
            module = inner
            passed.append(inner)
        elif (
            module.opaque
            or is_generated(truth, module, part)
            or any(may_make_submodule(truth, package, part) for package in passed)
        ):
            return UNKNOWN
        else:
            names = tuple(sorted(submodule_names(truth, module.folders)))
            return Absent(part, module.name or ".", (module_evidence(truth, module),), names)
    return Present(module)


def module_evidence(truth: Truth, module: Module) -> Evidence:
    return Evidence(module.location or ".", None, describe_origin(truth, module.location))


def may_make_submodule(truth: Truth, package: Module, name: str) -> bool:
    for path in package.files:
        source = source_at(truth, path)
        if source is None:
            return True
        if makes_submodules(source) and (not package.is_stdlib or name in source.binders):
            return True
    return False


def is_generated(truth: Truth, package: Module, name: str) -> bool:
    """A build step makes it: git ignores its file, or it is named after a source in the tree."""
    own = [folder for folder in package.folders if not is_installed(folder)]
    places = (join(folder, name) + end for folder in own for end in (".py", ".so", "/__init__.py"))
    if any(is_ignored(truth, place) for place in places if not place.endswith(".so")):
        return True
    stem = name.removesuffix("_grpc").removesuffix("_pb2")
    if own and stem != name and truth.paths(f"{stem}.proto"):
        return True
    builds = ("setup.py", "pyproject.toml", "setup.cfg", "meson.build", "CMakeLists.txt")
    wanted = (f"{package.name}.{name}", f"{package.name.replace('.', '/')}/{name}.py")
    return bool(own) and any(
        _names_as_output(line, wanted)
        for path in truth.mentioning(name)
        if path.endswith(builds) and (file := truth.file(path))
        for line in file.lines
    )


def _names_as_output(line: str, spellings: tuple[str, str]) -> bool:
    """A version file, or an extension module's name; an entry point only refers to a module."""
    dotted, path = spellings
    return path in line or f'"{dotted}"' in line or f"'{dotted}'" in line
