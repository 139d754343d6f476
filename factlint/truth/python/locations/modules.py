"""Finds modules as the import system would, in the tree and in its environment."""

from __future__ import annotations

import functools
import re
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from factlint.truth.python.locations.roots import (
    installed_roots,
    is_package,
    local_roots,
    mapped_packages,
    project_roots,
    source_roots,
    stdlib_stubs,
)
from factlint.truth.tree import fact, folder_of, folders_above, is_installed, join, name_of
from factlint.truth.truth import Truth

# Without an environment nothing says which Python runs the code.
NEWEST_PYTHON = (3, 14)
_COMPILED = (".so", ".pyd", ".pyc", ".pyx", ".py.in")
_VERSIONS_LINE = re.compile(r"(?m)^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?")


@dataclass(frozen=True)
class Module:
    name: str
    # Its stubs and sources; several where the import path leaves a choice.
    files: tuple[str, ...] = ()
    # Where its submodules are.
    folders: tuple[str, ...] = ()
    # It has a part that cannot be read: compiled code, or a git submodule.
    opaque: bool = False

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def location(self) -> str:
        sources = [path for path in self.files if path.endswith(".py")]
        return next(iter((*sources, *self.files, *self.folders)), self.name)

    @property
    def is_stdlib(self) -> bool:
        return any(is_stdlib_stub(path) for path in self.files)

    @property
    def is_first_party(self) -> bool:
        return any(not is_installed(path) for path in (*self.files, *self.folders))

    @property
    def is_namespace(self) -> bool:
        """A folder with no `__init__.py`, to which any distribution can add."""
        return not self.files and not self.opaque


def is_stdlib_stub(path: str) -> bool:
    return path.startswith(stdlib_stubs())


def module_stem(path: str) -> str:
    """The last part of a module's name: `b` for both `a/b.py` and `a/b/__init__.py`."""
    return name_of(path.removesuffix(".py").removesuffix("/__init__"))


def python_version(truth: Truth) -> tuple[int, int]:
    return truth.environment.version if truth.environment else NEWEST_PYTHON


def top_module(truth: Truth, name: str, importer: str = "") -> Module | None:
    """A top-level module, as the file at `importer` would find it."""
    if is_installed(importer):
        return _installed_module(truth, name) or _top_module(truth, name, "")
    found = _top_module(truth, name, folder_of(importer))
    # `examples/numpy.py` means the library, when it imports its own name.
    is_itself = found and "/" in importer and found.files == (importer,) and not found.folders
    return replace(found, opaque=True) if found and is_itself else found


@fact
def _top_module(truth: Truth, name: str, folder: str) -> Module | None:
    own = _search(truth, name, local_roots(truth, folder))
    if own is None or own.is_namespace:
        own = _merged([own, _search(truth, name, source_roots(truth)), _mapped(truth, name)])
    installed = _installed_module(truth, name)
    is_whole = installed and not installed.is_stdlib and not installed.is_namespace
    if own and is_whole and not own.is_namespace:
        # The project's own package hides an older installed copy of itself.
        homes = {folder_of(path) for path in own.folders or own.files}
        if homes & set(source_roots(truth)):
            return own
    if own and installed and own.is_namespace and not installed.is_namespace:
        return installed
    if own and own.is_namespace and not installed and not _holds_code(truth, own):
        # A script's neighbour is meant, not a folder of data that has its name.
        own = _search(truth, name, [folder]) or own
    return _merged([own, installed]) or _sibling_project_module(truth, name)


def _holds_code(truth: Truth, package: Module) -> bool:
    return any(truth.paths(f"{folder}/*.py", f"{folder}/**/*.py") for folder in package.folders)


def widened(truth: Truth, name: str, importer: str, roots: Iterable[str]) -> Module | None:
    """A top-level module with more folders on the path, and with its installed copy if any."""
    found = [top_module(truth, name, importer), _search(truth, name, roots)]
    installed = _installed_module(truth, name)
    if installed and installed.folders and found[0] and found[0].is_first_party:
        # A build puts compiled parts only there; its sources may be out of date.
        found.append(
            Module(name, folders=installed.folders) if _has_build(truth, installed) else None
        )
    return _merged(found)


def _has_build(truth: Truth, package: Module) -> bool:
    return any(
        is_installed(folder) and _compiled_names(truth, folder) for folder in package.folders
    )


@fact
def _installed_module(truth: Truth, name: str) -> Module | None:
    stdlib = _stdlib_module(truth, name)
    # Typeshed keeps this package's stubs with the standard library's.
    if stdlib and name != "typing_extensions":
        return stdlib
    roots = installed_roots(truth)
    found = _merged([_search(truth, name, roots), _mapped(truth, name)])
    stubs = _search(truth, name, roots, f"{name}-stubs")
    if found is None and stubs:
        # Only a type checker can import it, and it describes a package that is not here.
        return Module(name, opaque=True)
    if found is None and name == "distutils" and _search(truth, "_distutils_hack", roots):
        return _search(truth, name, [f"{root}/setuptools" for root in roots], "_distutils")
    return _merged([stubs, found]) if found else stdlib


def _stdlib_module(truth: Truth, name: str) -> Module | None:
    library = truth.environment and truth.environment.stdlib
    real = _search(truth, name, [library, f"{library}/lib-dynload"]) if library else None
    stub = _search(truth, name, [stdlib_stubs()]) if in_this_python(truth, name) else None
    if name == "test":
        # CPython's own test suite must not hide a project's folder of that name.
        return None
    if real and real.is_namespace:
        return stub
    if not stub and not real and name[0] == "_" and name in sys.stdlib_module_names:
        return Module(name, opaque=True)
    return _merged([stub, real])


def _sibling_project_module(truth: Truth, name: str) -> Module | None:
    """A package of another project in this repository, which is not installed."""
    found = _search(truth, name, project_roots(truth))
    return None if found is None or not found.folders or found.is_namespace else found


@fact
def submodule(truth: Truth, package: Module, name: str) -> Module | None:
    dotted = f"{package.name}.{name}".lstrip(".")
    folders = package.folders
    if not in_this_python(truth, dotted):
        folders = tuple(folder for folder in folders if not is_stdlib_stub(folder))
    found = _merged([_search(truth, dotted, folders), _mapped(truth, dotted)])
    if found is None and package.is_stdlib and not (truth.environment and truth.environment.stdlib):
        # Typeshed leaves out some private submodules, which this Python's library can show.
        place = join(Path(sysconfig.get_path("stdlib")).as_posix(), *dotted.split("."))
        if in_this_python(truth, dotted) and _in_folder(truth, dotted, place):
            return Module(dotted, opaque=True)
    return found


def module_below(truth: Truth, package: Module | None, parts: Iterable[str]) -> Module | None:
    """The module that these names lead to, found by its files alone."""
    for part in parts:
        package = package and submodule(truth, package, part)
    return package


def submodule_names(truth: Truth, folders: Iterable[str]) -> set[str]:
    names = set()
    for folder in folders:
        for child in truth.children(folder):
            stem, dot, _ = child.partition(".")
            is_module = child.endswith((".py", ".pyi", *_COMPILED)) or not dot
            if is_module and stem.isidentifier() and not stem.startswith("__"):
                names.add(stem)
    return names


def top_module_names(truth: Truth, importer: str = "") -> set[str]:
    own = (*local_roots(truth, folder_of(importer)), *source_roots(truth))
    names = submodule_names(truth, (*own, *installed_roots(truth), stdlib_stubs()))
    return {name for name in names if in_this_python(truth, name)}


def relative_package(truth: Truth, importer: str, level: int) -> Module | None:
    """The package that this many leading dots name."""
    folder = importer
    for _ in range(level):
        if not folder:
            return None
        folder = folder_of(folder)
    return module_at(truth, join(folder, "__init__.py"))


def split_dotted(dotted: str) -> tuple[int, list[str]]:
    """The number of leading dots, and the names after them."""
    return len(dotted) - len(dotted.lstrip(".")), [part for part in dotted.split(".") if part]


@fact
def module_at(truth: Truth, path: str) -> Module:
    """The module that a file belongs to."""
    name = module_name(truth, path)
    place = path.rpartition(".")[0].removesuffix("__init__").rstrip("/")
    top, *rest = name.split(".")
    module = module_below(truth, top_module(truth, top, path), rest) if top else None
    if module and (path in module.files or place in module.folders):
        return module
    parent, _, last = place.rpartition("/")
    found = _search(truth, name, [parent], last) if last else None
    return found or Module(name, (path,) if truth.file(path) else (), (place,))


@fact
def module_name(truth: Truth, path: str) -> str:
    if is_installed(path):
        library = truth.environment and truth.environment.stdlib
        roots = (*installed_roots(truth), stdlib_stubs(), library or stdlib_stubs())
        root = max((root for root in roots if path.startswith(f"{root}/")), key=len, default="")
    else:
        above = folders_above(path)
        packages = [folder for folder in above if folder and is_package(truth, folder)]
        known = [folder for folder in above if folder in source_roots(truth)]
        root = known[0]
        if packages and packages[-1] not in ("src", root):
            holder = folder_of(packages[-1])
            if holder.endswith("src") or truth.kind(join(holder, "pyproject.toml")):
                root = holder
    parts = path[len(root) :].lstrip("/").rpartition(".")[0].split("/")
    return ".".join(part.removesuffix("-stubs") for part in parts if part != "__init__")


def in_this_python(truth: Truth, module: str) -> bool:
    """False for a standard module that came after the environment's Python, or went before it."""
    first, last = _stdlib_versions().get(module, (0, 99))
    return not truth.environment or first <= truth.environment.version[1] <= last


def stdlib_lifetime(module: str) -> tuple[int, int] | None:
    """The first and the last minor version of Python 3 that has a standard module."""
    return _stdlib_versions().get(module)


@functools.cache
def _stdlib_versions() -> dict[str, tuple[int, int]]:
    lines = _VERSIONS_LINE.findall(Path(stdlib_stubs(), "VERSIONS").read_text(encoding="utf-8"))
    return {name: (int(first), int(last or 99)) for name, first, last in lines}


def _mapped(truth: Truth, name: str) -> Module | None:
    if (path := mapped_packages(truth).get(name)) is None:
        return None
    folder, _, last = path.removesuffix(".py").rpartition("/")
    return _search(truth, name, [folder], last)


def _search(truth: Truth, name: str, folders: Iterable[str], spelled: str = "") -> Module | None:
    last = spelled or name.rpartition(".")[2]
    return _merged([_in_folder(truth, name, join(folder, last)) for folder in folders])


def _in_folder(truth: Truth, name: str, place: str) -> Module | None:
    kind = truth.kind(place)
    if kind == "opaque":
        return Module(name, opaque=True)
    for stem, folders in ((f"{place}/__init__", (place,)), (place, ())):
        files = tuple(path for path in (f"{stem}.pyi", f"{stem}.py") if truth.kind(path) == "file")
        folder, _, last = stem.rpartition("/")
        # A compiled twin of a source file, as mypyc makes, has the same names.
        compiled = f"{stem}.py" not in files and last in _compiled_names(truth, folder)
        if files or compiled:
            return Module(name, files, folders, compiled)
    return Module(name, folders=(place,)) if kind == "folder" else None


@fact
def _compiled_names(truth: Truth, folder: str) -> frozenset[str]:
    compiled = (name for name in truth.children(folder) if name.endswith(_COMPILED))
    return frozenset(name.partition(".")[0] for name in compiled)


def _merged(candidates: Iterable[Module | None]) -> Module | None:
    """One module with all that any candidate has, so that a name is absent only if all lack it."""
    found = [module for module in candidates if module]
    if len(found) < 2:
        return found[0] if found else None
    return Module(
        found[0].name,
        tuple(dict.fromkeys(path for module in found for path in module.files)),
        tuple(dict.fromkeys(path for module in found for path in module.folders)),
        any(module.opaque for module in found),
    )
