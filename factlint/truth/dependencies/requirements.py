"""Dependencies that are listed line by line: for pip, tox and conda, and at a script's head."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import tomli

from factlint.errors import Unreadable
from factlint.truth.data.documents import document
from factlint.truth.data.node import Node
from factlint.truth.dependencies.model import (
    Dependency,
    Manifest,
    Role,
    Stated,
    listed,
    logical_lines,
    parse_requirement,
)
from factlint.truth.file import File
from factlint.truth.python.locations.distributions import normalise

SCRIPT_MARK = "# /// script"
_RUNTIME_FILE = re.compile(
    r"(requirements|(requirements[-_.])?(base|common|core|default|main|prod|production|runtime))"
)
_OPTION = re.compile(r"(-[rcif]|--[a-z-]+)[\s=]*(\S*)")
_TOX_FACTORS = re.compile(r"[\w!{},.-]+:\s+")
_CONDA_SPEC = re.compile(r"(?:[\w-]+::)?([\w.-]+)")
_SCRIPT_BLOCK = re.compile(r"(?m)^# /// script[ \t]*\n((?:#(?: .*)?\n)+?)# ///[ \t]*$")


def read_requirements(file: File) -> Manifest:
    stem = file.name.rpartition(".")[0]
    role: Role = "runtime" if _RUNTIME_FILE.fullmatch(stem) else "development"
    role = "constraint" if "constraints" in stem else role
    group = stem if role == "development" else ""
    dependencies: list[Dependency] = []
    options = defaultdict(list)
    for line, start, _ in logical_lines(file.text):
        if option := _OPTION.match(line.replace("--editable", "-e")):
            options[option[1]].append(option[2])
        else:
            span = file.span(start, start + len(line.partition("\\\n")[0].rstrip()))
            dependencies += parse_requirement(line.replace("--editable", "-e"), span, role, group)
    return Manifest(
        file.path,
        dependencies=tuple(dependencies),
        declares_runtime=role == "runtime",
        includes=(*options["-r"], *options["--requirement"]),
        index=next(iter(options["-i"] + options["--index-url"]), ""),
        extra_indexes=(*options["--extra-index-url"], *options["-f"], *options["--find-links"]),
    )


def read_tox_ini(file: File) -> Manifest:
    return Manifest(file.path, dependencies=tuple(tox_dependencies(document(file))))


def tox_dependencies(root: Node) -> Iterator[Dependency]:
    for section, settings in root.pairs():
        for node in settings.strings("deps"):
            for line, start, end in logical_lines(node.text):
                skipped = factors.end() if (factors := _TOX_FACTORS.match(line)) else 0
                span = node.span_of(start + skipped, end)
                yield from parse_requirement(line[skipped:], span, "development", section.text)


def read_conda(file: File) -> Manifest:
    root = document(file)
    from_conda = [
        Dependency(normalise(spec[1]), node.span_of(), origin="conda")
        for node in root.strings("dependencies")
        if (spec := _CONDA_SPEC.match(node.text)) and spec[1] != "python"
    ]
    from_pip = listed(root.strings("dependencies", "*", "pip"), "runtime")
    return Manifest(file.path, dependencies=(*from_conda, *from_pip))


def read_script(file: File) -> Manifest:
    """The inline metadata of PEP 723."""
    manifest = Manifest(file.path)
    if not (block := _SCRIPT_BLOCK.search(file.text)):
        return manifest
    try:
        table = tomli.loads(re.sub(r"(?m)^# ?", "", block[1]))
    except (ValueError, RecursionError) as error:
        raise Unreadable(file.path, f"has script metadata that is not TOML: {error}") from error
    line = file.position(block.start())[0]
    needs, python = table.get("dependencies"), table.get("requires-python")
    dependencies = [
        replace(dependency, origin="uv") if "tool" in table else dependency
        for text in (map(str, needs) if isinstance(needs, list) else ())
        for dependency in parse_requirement(text, file.find(text, line), "runtime")
    ]
    floor = Stated(python, file.find(python, line)) if isinstance(python, str) else None
    return replace(
        manifest, dependencies=tuple(dependencies), declares_runtime=True, requires_python=floor
    )
