"""The entry points that a project's manifest declares."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.truth.data.documents import document
from factlint.truth.dependencies.model import Stated, stated
from factlint.truth.dependencies.setup_files import lines_in, setup_values
from factlint.truth.file import File
from factlint.truth.python.syntax.expressions import pairs_of
from factlint.truth.python.syntax.source import python_source

_SECTION = re.compile(r"\[(.+)\]")


def entry_points(file: File) -> list[tuple[str, Stated]]:
    """Each one's group and target, in pyproject.toml, setup.cfg or setup.py."""
    if file.name == "pyproject.toml":
        return list(_in_pyproject(file))
    lines = _in_setup_py(file) if file.name == "setup.py" else _in_setup_cfg(file)
    found = []
    for group, line in lines:
        if target := line.text.partition("=")[2].strip():
            found.append(
                (group, Stated(target, file.find(target, line.span.line, line.span.column)))
            )
    return found


def _in_pyproject(file: File) -> Iterator[tuple[str, Stated]]:
    root = document(file)
    tables = [
        *(("console_scripts", table) for table in root.select("project", "scripts")),
        *(("gui_scripts", table) for table in root.select("project", "gui-scripts")),
        *(("console_scripts", table) for table in root.select("tool", "poetry", "scripts")),
        *((key.text, table) for key, table in root.pairs("project", "entry-points")),
        *((key.text, table) for key, table in root.pairs("tool", "poetry", "plugins")),
    ]
    for group, table in tables:
        yield from ((group, Stated(node.text, node.span_of())) for node in table.strings("*"))


def _in_setup_cfg(file: File) -> Iterator[tuple[str, Stated]]:
    for key, value in document(file).pairs("options.entry_points"):
        yield from ((key.text, line) for line in stated([value]))


def _in_setup_py(file: File) -> Iterator[tuple[str, Stated]]:
    source = python_source(file)
    for table in map(source.value, setup_values(source, "entry_points")):
        for key, value in pairs_of(table) or [(None, table)]:
            group = source.string(key) or ""
            for line in filter(None, lines_in(source, value)):
                if section := _SECTION.fullmatch(line.text):
                    group = section[1]
                else:
                    yield group, line
