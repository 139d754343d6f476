"""The folders that imports are searched in."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib.util
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.python.source import source_at
from factlint.truth.tree import fact, folders_above, is_installed, join
from factlint.truth.truth import Truth

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg", "pytest.toml")
_ROOT_SETTING = re.compile(r"(?m)^(?:pythonpath|package_dir|where)\s*=(.*(?:\n[ \t]+\S.*)*)")
_ROOT_KEYS = (
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "setuptools.packages.find.where",
    "setuptools.package-dir.",
    "poetry.packages.from",
    "maturin.python-source",
    "uv.build-backend.module-root",
    "pdm.build.package-dir",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
)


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
        if not above or not is_package(truth, above):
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
        with contextlib.suppress(Unreadable):
            lines = (line.strip() for line in file.lines)
            paths = (line for line in lines if line and not line.startswith(("#", "import ")))
            folders += [_remapped(truth, os.path.join(file.folder, path)) for path in paths]
    for name, path in mapped_packages(truth).items():
        folder, _, last = path.rpartition("/")
        if last.removesuffix(".py") == name:
            folders.append(folder)
    return tuple(folder for folder in dict.fromkeys(folders) if truth.kind(folder) == "folder")


@fact
def mapped_packages(truth: Truth) -> dict[str, str]:
    """Dotted name to path, for editable installs that use an import hook."""
    mapped = {}
    for file in _site_files(truth, ".py", "__editable__", "_editable_impl_"):
        source = source_at(truth, file.path)
        pairs: list[tuple[Any, Any]] = []
        for table in source.nodes(ast.Dict) if source else ():
            pairs += zip(table.keys, table.values, strict=True)
        for call in source.calls("map_module") if source else ():
            pairs += [(call.args[0], call.args[-1])] if call.args else []
        for key, value in pairs:
            if source and (name := source.string(key)) and (path := source.string(value)):
                mapped[name] = _remapped(truth, path).removesuffix("/__init__.py")
    return mapped


def _site_files(truth: Truth, suffix: str, *prefixes: str) -> Iterator[File]:
    for site in truth.environment.site_packages if truth.environment else ():
        for name in sorted(truth.children(site)):
            wanted = name.endswith(suffix) and name.startswith(prefixes or "")
            if wanted and (file := truth.file(f"{site}/{name}")):
                yield file


def _remapped(truth: Truth, path: str) -> str:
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
def _declared_roots(truth: Truth, project: str) -> tuple[str, ...]:
    """The roots that a project's build and test settings name, and the customary `src`."""
    named = [] if is_package(truth, join(project, "src")) else ["src"]
    with contextlib.suppress(Unreadable, tomli.TOMLDecodeError, RecursionError):
        if file := truth.file(join(project, "pyproject.toml")):
            tools = tomli.loads(file.text).get("tool")
            named += [root for key in _ROOT_KEYS for root in _strings(tools, key.split("."))]
    for name in _PYTEST_FILES:
        with contextlib.suppress(Unreadable):
            if file := truth.file(join(project, name)):
                named += re.findall(r"[\w./-]+", " ".join(_ROOT_SETTING.findall(file.text)))
    folders = (join(project, root) for root in named if not is_installed(root))
    return tuple(folder for folder in dict.fromkeys(folders) if truth.kind(folder) == "folder")


def _strings(value: Any, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings(item, keys)
    elif keys and isinstance(value, dict):
        yield from _strings(value.get(keys[0]), keys[1:])
    elif not keys and isinstance(value, str):
        yield value
