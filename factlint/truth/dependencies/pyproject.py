"""Dependencies in pyproject.toml, and in the TOML files that share its tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from factlint.truth.data.documents import document
from factlint.truth.data.node import Node
from factlint.truth.dependencies.model import Dependency, Manifest, Role, Stated, listed, stated
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import normalise

_ORIGIN_KEYS = ("git", "path", "url", "file", "source", "index")
_POETRY_CLAUSE = re.compile(r"(\^|~=?|[<>=!]=?=?)?\s*v?(\d[\w.*+!-]*)")


def read_pyproject(file: File) -> Manifest:
    root = document(file)
    dependencies = [*_standard(root), *_poetry(root)]
    for tool in root.select("tool"):
        dependencies += _development_tools(tool)
    sources = {normalise(key.text) for key, _ in root.pairs("tool", "uv", "sources")}
    dynamic = {node.text for node in root.strings("project", "dynamic")}
    in_poetry = root.get("tool", "poetry", "dependencies") is not None
    includes = [
        *root.strings("tool", "setuptools", "dynamic", "dependencies", "file"),
        *root.strings("tool", "setuptools", "dynamic", "optional-dependencies", "*", "file"),
        *root.strings("tool", "hatch", "metadata", "hooks", "requirements_txt", "files"),
    ]
    is_read = in_poetry or bool(includes)
    index, *extra_indexes = _indexes(root)
    return Manifest(
        file.path,
        normalise(root.text_at("project", "name") or root.text_at("tool", "poetry", "name")),
        tuple(replace(d, origin="uv") if d.name in sources else d for d in dependencies),
        declares_runtime=is_read or root.get("project", "dependencies") is not None,
        is_partial=not is_read and bool(dynamic & {"dependencies", "optional-dependencies"}),
        includes=tuple(node.text for node in includes),
        requires_python=_requires_python(root),
        classifiers=stated(
            root.strings("project", "classifiers") + root.strings("tool", "poetry", "classifiers")
        ),
        index=index,
        extra_indexes=tuple(extra_indexes),
    )


def read_pipfile(file: File) -> Manifest:
    root = document(file, "toml")
    dependencies: list[Dependency] = []
    for key, table in root.pairs():
        if key.text == "packages":
            dependencies += _tabled([table], "runtime")
        elif key.text not in ("source", "requires", "scripts", "pipenv"):
            dependencies += _tabled([table], "development", key.text)
    index, *others = [node.text for node in root.strings("source", "*", "url")] or [""]
    return Manifest(
        file.path,
        dependencies=tuple(dependencies),
        declares_runtime=True,
        index=index,
        extra_indexes=tuple(others),
    )


def read_hatch(file: File) -> Manifest:
    return Manifest(file.path, dependencies=tuple(_hatch(document(file))))


def read_tox_toml(file: File) -> Manifest:
    return Manifest(file.path, dependencies=tuple(_tox(document(file))))


def _standard(root: Node) -> Iterator[Dependency]:
    yield from listed(root.strings("project", "dependencies"), "runtime")
    yield from _grouped(root, "extra", "project", "optional-dependencies")
    yield from _grouped(root, "development", "dependency-groups")
    yield from listed(root.strings("build-system", "requires"), "build")


def _development_tools(tool: Node) -> Iterator[Dependency]:
    for name in ("uv", "rye"):
        yield from listed(tool.strings(name, "dev-dependencies"), "development", "dev")
    for key in ("constraint-dependencies", "override-dependencies"):
        yield from listed(tool.strings("uv", key), "constraint")
    yield from _grouped(tool, "development", "pdm", "dev-dependencies")
    yield from listed(tool.strings("flit", "metadata", "requires"), "runtime")
    yield from _grouped(tool, "extra", "flit", "metadata", "requires-extra")
    for name, read in (("hatch", _hatch), ("tox", _tox)):
        for table in tool.select(name):
            yield from read(table)
    for table in (*tool.select("pixi"), *tool.select("pixi", "feature", "*")):
        yield from _tabled(table.select("pypi-dependencies"), "development", "pixi")
        conda = _tabled(table.select("dependencies"), "development", "pixi")
        yield from (replace(dependency, origin="conda") for dependency in conda)


def _hatch(table: Node) -> Iterator[Dependency]:
    for key, environment in table.pairs("envs"):
        needs = environment.strings("dependencies") + environment.strings("extra-dependencies")
        yield from listed(needs, "development", key.text)
    for build in (*table.select("build"), *table.select("build", "targets", "*")):
        yield from listed(build.strings("hooks", "*", "dependencies"), "build")


def _tox(table: Node) -> Iterator[Dependency]:
    yield from listed(table.strings("env_run_base", "deps"), "development", "tox")
    for key, environment in table.pairs("env"):
        yield from listed(environment.strings("deps"), "development", key.text)


def _poetry(root: Node) -> Iterator[Dependency]:
    for poetry in root.select("tool", "poetry"):
        yield from _tabled(poetry.select("dependencies"), "runtime")
        yield from _tabled(poetry.select("dev-dependencies"), "development", "dev")
        for key, group in poetry.pairs("group"):
            yield from _tabled(group.select("dependencies"), "development", key.text)


def _grouped(root: Node, role: Role, *path: str) -> Iterator[Dependency]:
    for key, group in root.pairs(*path):
        yield from listed(group.strings(), role, key.text)


def _tabled(tables: list[Node], role: Role, group: str = "") -> Iterator[Dependency]:
    """`name = "^1.2"` and `name = { version = "*", ... }`, as Poetry and Pipenv write them."""
    for key, value in (pair for table in tables for pair in table.pairs()):
        if key.text == "python":
            continue
        for choice in value.items or [value]:
            limits = (choice.text_at(name) for name in ("markers", "python", "platform"))
            yield Dependency(
                normalise(key.text),
                key.span_of(),
                "extra" if choice.text_at("optional") == "true" else role,
                group,
                _poetry_specifier(choice.text or choice.text_at("version")),
                frozenset(normalise(extra.text) for extra in choice.strings("extras")),
                next(filter(None, limits), ""),
                next(filter(None, map(choice.text_at, _ORIGIN_KEYS)), ""),
            )


def _poetry_specifier(constraint: str) -> str:
    """PEP 440 has no `or`, so alternatives give the range from the first one's floor upwards."""
    first, *others = re.split(r"\|\|?", constraint)
    clauses = []
    for operator, version in _POETRY_CLAUSE.findall(first):
        if operator in ("^", "~"):
            clauses += [f">={version}", f"<{_ceiling(version, operator)}"]
        else:
            clauses.append(f"{'==' if operator in ('', '=') else operator}{version}")
    if others:
        floors = (clause for clause in clauses if clause.startswith((">", "==", "~=")))
        clauses = [f">={clause.lstrip('>=~').removesuffix('.*')}" for clause in floors]
    return ",".join(clauses)


def _ceiling(version: str, operator: str) -> str:
    numbers = [int(number) for number in re.findall(r"(?:^|\.)(\d+)", version)]
    last = len(numbers) - 1
    significant = next((index for index, number in enumerate(numbers) if number), last)
    raised = significant if operator == "^" else min(1, last)
    return ".".join(map(str, [*numbers[:raised], numbers[raised] + 1]))


def _requires_python(root: Node) -> Stated | None:
    for node in root.strings("project", "requires-python"):
        return Stated(node.text, node.span_of())
    for node in root.strings("tool", "poetry", "dependencies", "python"):
        return Stated(_poetry_specifier(node.text), node.span_of())
    return None


def _indexes(root: Node) -> list[str]:
    """The index that replaces the default one, or an empty string; then the others."""
    main = root.text_at("tool", "uv", "index-url")
    others = [node.text for node in root.strings("tool", "uv", "extra-index-url")]
    others += [node.text for node in root.strings("tool", "uv", "find-links")]
    for tool, key in (("uv", "index"), ("poetry", "source"), ("pdm", "source")):
        for entry in root.select("tool", tool, key, "*"):
            is_primary = tool == "poetry" and entry.text_at("priority") in ("", "primary")
            is_default = entry.text_at("default") == "true" or entry.text_at("name") == "pypi"
            if (is_primary or is_default) and not main:
                main = entry.text_at("url")
            else:
                others.append(entry.text_at("url"))
    return [main, *filter(None, others)]
