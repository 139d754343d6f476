"""The folders that imports are searched in."""

from __future__ import annotations

import ast
import functools
import importlib.util
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli

from factlint.truth.file import File
from factlint.truth.python.syntax.expressions import pairs_of
from factlint.truth.python.syntax.source import PythonSource, source_at
from factlint.truth.roles import is_test
from factlint.truth.tree import fact, folder_of, folders_above, is_installed, join
from factlint.truth.truth import Truth

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
PYTEST_FILES = ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg", "pytest.toml")
_ROOT_SETTING = re.compile(r"(?m)^(?:pythonpath|package_dir|where)\s*=(.*(?:\n[ \t]+\S.*)*)")
_ROOT_KEYS = (
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "setuptools.packages.find.where",
    "poetry.packages.from",
    "maturin.python-source",
    "uv.build-backend.module-root",
    "pdm.build.package-dir",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
)
_PACKAGE_KEYS = ("hatch.build.packages", "hatch.build.targets.wheel.packages")


@functools.cache
def stdlib_stubs() -> str:
    """The folder of typeshed's standard library."""
    spec = importlib.util.find_spec("typeshed_client")
    assert spec and spec.origin
    return Path(spec.origin).resolve().with_name("typeshed").as_posix()


def is_package(truth: Truth, folder: str) -> bool:
    return any(truth.kind(join(folder, name)) for name in ("__init__.py", "__init__.pyi"))


@fact
def local_roots(truth: Truth, folder: str) -> tuple[str, ...]:
    """What a script's, pytest's or a shell's working folder puts on the path, nearest first."""
    roots = []
    for above in (folder, *folders_above(folder)):
        # Test runners such as behave put a package's own folder on the path too.
        is_runner_home = above == folder and is_test(f"{folder}/")
        if not above or is_runner_home or not is_package(truth, above):
            roots.append(above)
            if any(truth.kind(join(above, name)) for name in PROJECT_FILES):
                roots += _declared_roots(truth, above)
    return tuple(dict.fromkeys(roots))


@fact
def source_roots(truth: Truth) -> tuple[str, ...]:
    """The repository's folders that can be on the path wherever the importing file is."""
    editable = [folder for folder in path_additions(truth) if not is_installed(folder)]
    return tuple(dict.fromkeys([*editable, *_declared_roots(truth, ""), ""]))


@fact
def installed_roots(truth: Truth) -> tuple[str, ...]:
    sites = truth.environment.site_packages if truth.environment else ()
    return (*sites, *filter(is_installed, path_additions(truth)))


@fact
def path_additions(truth: Truth) -> tuple[str, ...]:
    """The folders that `.pth` files add, and those that hold packages mapped under their name."""
    folders = []
    for file in _site_files(truth, ".pth"):
        lines = (line.strip() for line in truth.text(file.path).split("\n"))
        paths = (line for line in lines if line and not line.startswith(("#", "import ")))
        folders += [remapped(truth, os.path.join(file.folder, path)) for path in paths]
    for name, path in mapped_packages(truth).items():
        folder, _, last = path.rpartition("/")
        if last.removesuffix(".py") == name:
            folders.append(folder)
    return tuple(folder for folder in dict.fromkeys(folders) if truth.kind(folder) == "folder")


@fact
def mapped_packages(truth: Truth) -> dict[str, str]:
    """Dotted name to path, for packages that are not found by searching folders.

    The project's settings may put one in a folder of another name, and an editable install may
    reach it through an import hook.
    """
    mapped = {name: join(path) for name, path in _package_folders(truth, "").items() if name}
    for file in _site_files(truth, ".py", "__editable__", "_editable_impl_"):
        if source := source_at(truth, file.path):
            pairs = [p for table in source.nodes(ast.Dict) for p in _string_pairs(source, table)]
            pairs += [
                (source.string(call.args[0]) or "", source.string(call.args[-1]) or "")
                for call in source.calls("map_module")
                if call.args
            ]
            for name, path in pairs:
                if name and os.path.isabs(path):
                    mapped[name] = remapped(truth, path).removesuffix("/__init__.py")
    return mapped


def _site_files(truth: Truth, suffix: str, *prefixes: str) -> Iterator[File]:
    if not truth.environment:
        return
    for site in truth.environment.site_packages:
        for name in sorted(truth.children(site)):
            wanted = name.endswith(suffix) and name.startswith(prefixes or "")
            if wanted and (file := truth.file(f"{site}/{name}")):
                yield file


def remapped(truth: Truth, path: str) -> str:
    """An editable install names one checkout on disk; it stands for the tree being checked."""
    real = Path(path).resolve()
    for checkout in (truth.root, truth.repository.git.main_checkout):
        if real.is_relative_to(checkout):
            relative = join(real.relative_to(checkout).as_posix())
            if truth.kind(relative) in ("folder", "file") or truth.kind(f"{relative}.py"):
                return relative
            if not real.exists():
                return relative
    return real.as_posix()


@fact
def project_roots(truth: Truth) -> tuple[str, ...]:
    """The source folders of every project in the repository, installed or not."""
    projects = dict.fromkeys(folder_of(path) for path in truth.paths(*PROJECT_FILES))
    return tuple(root for home in projects for root in (home, *_declared_roots(truth, home)))


@fact
def _declared_roots(truth: Truth, project: str) -> tuple[str, ...]:
    """The roots that a project's build and test settings name, and the customary `src`."""
    named = [] if is_package(truth, join(project, "src")) else ["src"]
    tools = _tools(truth, project)
    named += [root for key in _ROOT_KEYS for root in _strings(tools, key.split("."))]
    for key in _PACKAGE_KEYS:
        named += [folder_of(package) for package in _strings(tools, key.split("."))]
    for name in PYTEST_FILES:
        settings = _ROOT_SETTING.findall(truth.text(join(project, name)))
        named += re.findall(r"[\w./-]+", " ".join(settings))
    named += [_package_folders(truth, project).get("", "")]
    folders = (join(project, root) for root in named if root and not is_installed(root))
    return tuple(folder for folder in dict.fromkeys(folders) if truth.kind(folder) == "folder")


@fact
def _package_folders(truth: Truth, project: str) -> dict[str, str]:
    """setuptools' `package_dir`: each package's folder, and under the empty name the rest's."""
    tables = _values(_tools(truth, project), ["setuptools", "package-dir"])
    pairs = [pair for table in tables if isinstance(table, dict) for pair in table.items()]
    setup = join(project, "setup.py")
    if "package_dir" in truth.text(setup) and (source := source_at(truth, setup)):
        for keyword in source.nodes(ast.keyword):
            if keyword.arg == "package_dir":
                pairs += _string_pairs(source, source.value(keyword.value))
    return {name: folder for name, folder in pairs if isinstance(folder, str)}


def _string_pairs(source: PythonSource, table: ast.AST) -> list[tuple[str, str]]:
    pairs = ((source.string(key), source.string(value)) for key, value in pairs_of(table))
    return [(key, value) for key, value in pairs if key is not None and value]


@fact
def _tools(truth: Truth, project: str) -> Any:
    try:
        return tomli.loads(truth.text(join(project, "pyproject.toml"))).get("tool")
    except (ValueError, RecursionError):
        return None


def _strings(value: Any, keys: list[str]) -> Iterator[str]:
    return (found for found in _values(value, keys) if isinstance(found, str))


def _values(value: Any, keys: list[str]) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _values(item, keys)
    elif not keys:
        yield value
    elif isinstance(value, dict):
        yield from _values(value.get(keys[0]), keys[1:])
