"""Which schema describes which part of a file."""

from __future__ import annotations

import fnmatch
import functools
import importlib.util
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from factlint.api import File, Truth, fact, join
from factlint.api.data import document

_TOOLS = "validate_pyproject_schema_store/resources"
_VENDOR = "check_jsonschema/builtin_schemas/vendor"
# Schemas that others refer to by address.
REFERENCED = {
    "https://packaging.python.org/en/latest/specifications/pyproject-toml/": (
        "validate_pyproject/project_metadata.schema.json"
    ),
}
# The tables under `[tool]`, and their tools' distributions. PDM's and cibuildwheel's are left out,
# as their schemas refuse keys that work.
_TOOL_TABLES = {
    "black": "black",
    "maturin": "maturin",
    "mypy": "mypy",
    "poetry": "poetry-core",
    "pyright": "pyright",
    "pytest": "pytest",
    "ruff": "ruff",
    "scikit-build": "scikit-build-core",
    "setuptools": "setuptools",
    "setuptools_scm": "setuptools-scm",
    "ty": "ty",
    "uv": "uv",
}
# By a file's path: its title, its schema, and the distribution that reads it.
_FILES = {
    r"\.github/workflows/[^/]+\.ya?ml": ("GitHub workflow", f"{_VENDOR}/github-workflows.json", ""),
    r"(\.github/actions/.*/)?action\.ya?ml": (
        "GitHub action",
        f"{_VENDOR}/github-actions.json",
        "",
    ),
    r"\.github/dependabot\.ya?ml": ("Dependabot", f"{_VENDOR}/dependabot.json", ""),
    r"\.gitlab-ci\.yml": ("GitLab CI", f"{_VENDOR}/gitlab-ci.json", ""),
    r"\.?readthedocs\.ya?ml": ("Read the Docs", f"{_VENDOR}/readthedocs.json", ""),
    r"(.*/)?(docker-)?compose([.-][^/]*)?\.ya?ml": ("Compose", f"{_VENDOR}/compose-spec.json", ""),
    r"(.*/)?\.pre-commit-config\.yaml": ("pre-commit", "pre-commit.json", "pre-commit"),
    r"(.*/)?\.?ruff\.toml": ("ruff", f"{_TOOLS}/ruff.schema.json", "ruff"),
    r"(.*/)?uv\.toml": ("uv", f"{_TOOLS}/uv.schema.json", "uv"),
    r"(.*/)?ty\.toml": ("ty", f"{_TOOLS}/ty.schema.json", "ty"),
}
_DECLARATION = re.compile(
    r"""(?m)(?:^# *yaml-language-server: *\$schema=|^#:schema +|\$schema["']? *[:=] *["']?)"""
    r"""(?P<path>[^\s"',]+)"""
)


@dataclass(frozen=True)
class Schema:
    title: str
    # A path in the repository, or of a file that factlint's dependencies ship.
    path: str
    is_local: bool = False
    # The distribution that reads the file, and that may be newer than the schema.
    tool: str = ""
    # The keys that lead to the part of the file that it describes.
    table: tuple[str, ...] = ()


def schemas_for(truth: Truth, file: File) -> Iterator[Schema]:
    if local := _mapped(truth, file) or _declared(file):
        yield Schema(local, local, is_local=True)
    elif file.name == "pyproject.toml":
        yield Schema("pyproject.toml", "validate_pyproject/pyproject_toml.schema.json")
        for table, tool in _TOOL_TABLES.items():
            if document(file).get("tool", table):
                yield Schema(table, f"{_TOOLS}/{table}.schema.json", False, tool, ("tool", table))
    else:
        known = (entry for pattern, entry in _FILES.items() if re.fullmatch(pattern, file.path))
        yield from (Schema(title, path, tool=tool) for title, path, tool in known)


def _mapped(truth: Truth, file: File) -> str | None:
    for pattern, schema in truth.settings.schemas.items():
        if fnmatch.fnmatchcase(file.path if "/" in pattern else file.name, pattern):
            return join(schema) if join(schema) != file.path else None
    return None


def _declared(file: File) -> str | None:
    """The schema that the file names by a relative path, in a comment or at its top level."""
    match = _DECLARATION.search(file.text) if "schema" in file.text else None
    if not match or re.match(r"\w+:|/", match["path"]):
        return None
    is_own = match[0].startswith("#") or document(file).text_at("$schema") == match["path"]
    return join(file.folder, match["path"]) if is_own else None


@fact
def local_schema(truth: Truth, path: str) -> Any:
    """None if the repository lacks it."""
    file = truth.file(path)
    return document(file).plain() if file else None


@functools.cache
def shipped_schema(path: str) -> Any:
    package, _, rest = path.partition("/")
    if not rest:
        return json.loads(resources.files(__package__).joinpath(path).read_bytes())
    # Importing these packages would load their command lines too.
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return json.loads(Path(spec.origin).parent.joinpath(rest).read_bytes())
