"""Finds the files that declare dependencies, and those that speak for a given file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from factlint.changes.patterns import matcher
from factlint.errors import Unreadable
from factlint.truth.dependencies import pyproject, requirements, setup_files
from factlint.truth.dependencies.model import Dependency, Manifest, Stated
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import normalise
from factlint.truth.tree import Tree, fact, folder_of, folders_above, join

_READERS: dict[str, Callable[[File], Manifest]] = {
    "pyproject.toml": pyproject.read_pyproject,
    "setup.cfg": setup_files.read_setup_cfg,
    "setup.py": setup_files.read_setup_py,
    "Pipfile": pyproject.read_pipfile,
    "hatch.toml": pyproject.read_hatch,
    "tox.toml": pyproject.read_tox_toml,
    "tox.ini": requirements.read_tox_ini,
}
_CONDA_FILES = ("environment*.yml", "environment*.yaml")
REQUIREMENTS_FILES = tuple(
    f"{stem}.{suffix}"
    for stem in ("*requirements*", "*constraints*", "requirements*/*", "reqs/*")
    for suffix in ("txt", "in", "pip")
)
MANIFEST_FILES = (*_READERS, *_CONDA_FILES, *REQUIREMENTS_FILES)
_REQUIREMENTS_FOLDERS = ("requirements", "requirements.d", "reqs")


@dataclass(frozen=True)
class Declarations:
    """All that several manifests say, the nearest one first."""

    manifests: tuple[Manifest, ...]

    @property
    def dependencies(self) -> list[Dependency]:
        """Without constraints, which limit a version and install nothing."""
        return [d for m in self.manifests for d in m.dependencies if d.role != "constraint"]

    def named(self, distribution: str) -> list[Dependency]:
        name = normalise(distribution)
        return [dependency for dependency in self.dependencies if dependency.name == name]

    @property
    def requires_python(self) -> Stated | None:
        return next(filter(None, (manifest.requires_python for manifest in self.manifests)), None)

    @property
    def classifiers(self) -> tuple[Stated, ...]:
        return next(filter(None, (manifest.classifiers for manifest in self.manifests)), ())


def is_manifest(path: str) -> bool:
    return matcher(MANIFEST_FILES)(path)


def manifest(file: File) -> Manifest:
    """What one file declares; a Python file's inline metadata. Raises `Unreadable`."""
    if file.name in _READERS:
        return file.derive(_READERS[file.name])
    if file.name.endswith(".py"):
        return file.derive(requirements.read_script)
    is_conda = matcher(_CONDA_FILES)(file.path)
    return file.derive(requirements.read_conda if is_conda else requirements.read_requirements)


def declarations(tree: Tree, path: str = "") -> Declarations:
    """What is declared for the file at a path: in itself, in its folder and in those above."""
    above = _declared_above(tree, folder_of(path))
    file = tree.file(path) if path.endswith(".py") else None
    if file and requirements.SCRIPT_MARK in file.text:
        return Declarations((*_read(tree, [path]), *above.manifests))
    return above


@fact
def all_declarations(tree: Tree) -> Declarations:
    """What is declared anywhere in the repository."""
    return Declarations(_read(tree, tree.paths(*MANIFEST_FILES)))


@fact
def _declared_above(tree: Tree, folder: str) -> Declarations:
    folders = (folder, *folders_above(folder))
    return Declarations(tuple(found for above in folders for found in _in_folder(tree, above)))


@fact
def _in_folder(tree: Tree, folder: str) -> tuple[Manifest, ...]:
    places = [folder, *(join(folder, name) for name in _REQUIREMENTS_FOLDERS)]
    places += [join(place, name) for place in places[1:] for name in sorted(tree.children(place))]
    paths = [join(place, name) for place in places for name in sorted(tree.children(place))]
    standard = [join(folder, name) for name in _READERS]
    return _read(tree, [*standard, *filter(is_manifest, paths)])


def _read(tree: Tree, paths: Iterable[str]) -> tuple[Manifest, ...]:
    """These files and all that they include. One that cannot be read may declare anything."""
    found: dict[str, Manifest] = {}
    pending = list(paths)
    for path in pending:
        if path not in found and (file := tree.file(path)):
            try:
                found[path] = manifest(file)
            except Unreadable:
                found[path] = Manifest(path, is_partial=True)
            pending += [join(file.folder, name.lstrip("/")) for name in found[path].includes]
    return tuple(found.values())
