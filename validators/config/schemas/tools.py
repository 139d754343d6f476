"""What a tool accepts that its published schema does not say."""

from __future__ import annotations

import mmap
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from factlint.api import File, Truth, fact, nearest
from factlint.api.data import Node, format_of
from factlint.api.dependencies import declarations, locked_versions
from factlint.api.python import installed_distributions

from ..likeness import is_respelling, is_variation
from .catalogue import Schema

MANY_CHOICES = 200
# These convert strings, since their other config files hold nothing else.
_CONVERTING = ("mypy", "black", "pytest")
_PROGRAM = re.compile(r"(?m)^([^,\n]*(?:\.py|\.so|\.pyd|\.exe|(?:^|/)bin/[^,/.]+)),")
# mypy takes each flag in its inverted form too.
_MYPY_INVERSION = re.compile(r"^(no_)?(allow_|disallow_|show_|hide_)?")


def has_other_spelling(schema: Schema, key: str, allowed: tuple[Any, ...]) -> bool:
    if schema.tool == "mypy":
        return _MYPY_INVERSION.sub("", key) in {_MYPY_INVERSION.sub("", name) for name in allowed}
    if schema.tool in ("black", "setuptools-scm"):
        return key.replace("_", "-") in allowed or key.replace("-", "_") in allowed
    return False


def is_tolerated(truth: Truth, schema: Schema, node: Node, kind: str, choices: list[str]) -> bool:
    """Readers of YAML differ on what a bare scalar is, and tools outgrow their schemas."""
    is_bare = format_of(node.file.path) in ("yaml", "ini") and not node.opening
    is_flag = bool({"boolean", "true", "false"}.intersection(choices))
    if is_bare and is_flag and node.text.lower() in ("yes", "no", "on", "off"):
        return True
    if schema.is_local:
        return False
    if node.value is None or (is_bare and {node.text, "string"}.intersection(choices)):
        return True
    if kind == "type" and "array" in choices and schema.title == "GitHub workflow":
        return True  # GitHub takes one string for a list of them.
    if kind == "type":
        is_quoted_flag = is_flag and node.text.lower() in ("true", "false") and not schema.tool
        return is_quoted_flag or (schema.tool in _CONVERTING and isinstance(node.value, str))
    if _is_later(node.text, choices):
        return True
    return bool(schema.tool and node.text) and installed_tool_spells(truth, schema.tool, node.text)


def _is_later(text: str, choices: list[str]) -> bool:
    """`py315` among `py313` and `py314`."""
    shape = re.sub(r"\d+", "0", text)
    alike = [choice for choice in choices if re.sub(r"\d+", "0", choice) == shape]
    numbers = [list(map(int, re.findall(r"\d{1,9}", version))) for version in (text, *alike)]
    return len(alike) > 1 and numbers[0] > max(numbers[1:])


@fact
def installed_tool_spells(truth: Truth, tool: str, text: str) -> bool:
    """A tool that accepts a key has to hold its name, in its source or in its binary."""
    spellings = {form.encode() for form in (text, text.replace("-", "_"))}
    for path in _program_files(truth, tool):
        try:
            with (
                path.open("rb") as stream,
                mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                forms = spellings if path.suffix != ".py" else _quoted(spellings)
                if any(data.find(form) >= 0 for form in forms):
                    return True
        except (OSError, ValueError):  # A file that is gone, or empty.
            continue
    return False


def _quoted(spellings: set[bytes]) -> set[bytes]:
    return {form % text for text in spellings for form in (b'%s"', b"%s'", b".%s =", b" %s:")}


def _program_files(truth: Truth, tool: str) -> Iterator[Path]:
    distribution = installed_distributions(truth).get(tool)
    record = distribution and truth.file(f"{distribution.folder}/RECORD")
    if distribution and record:
        site = Path(distribution.folder).parent
        yield from (site / path for path in _PROGRAM.findall(record.text))
    elif program := shutil.which(tool, path=truth.run.environ.get("PATH", "")):
        yield Path(program)


def may_be_newer(
    truth: Truth, schema: Schema, file: File, name: str, known: Collection[str]
) -> bool:
    """Whether a name that the schema lacks may come from a later release of a missing tool.

    A slip of a real name does not. A looser likeness counts only if the project names no release.
    """
    tool = schema.tool
    if not tool or tool in installed_distributions(truth):
        return False
    if any(is_respelling(name, other) for other in known):
        return False
    is_alike = nearest(name, known) or any(is_variation(name, other) for other in known)
    return not is_alike or _names_release(truth, tool, file)


def _names_release(truth: Truth, tool: str, file: File) -> bool:
    declared = declarations(truth, file.path).named(tool)
    hooks = truth.text(".pre-commit-config.yaml")
    return (
        any(dependency.specifier and dependency.role != "build" for dependency in declared)
        or tool in locked_versions(truth, file.path)
        or "required-version" in file.text
        or (tool != "pre-commit" and bool(re.search(rf"repo: .*\b{tool}\b", hooks)))
    )
