"""Versions that pyproject.toml states, and that are stated again elsewhere."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.api import (
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Truth,
    Withdrawn,
    is_test,
    join,
    validator,
)
from factlint.api.data import Node, document_at
from factlint.api.dependencies import floor_of, normalise, numbers_in
from factlint.api.python import sources_at

CONTRADICTED_VERSION = Rule(
    "contradicted-version",
    "A version is stated twice, and the two disagree.",
    """\
Compares `[project]` in pyproject.toml with the `__version__` of the package of the same name, and
with ruff's `target-version`, which lets ruff write syntax that the oldest supported Python rejects.

```toml
[project]
requires-python = ">=3.10"
[tool.ruff]
target-version = "py312"
```

Make the two agree, or drop one: ruff can read `requires-python`, and a build backend can read
`__version__`. It only warns, since either side may be the right one.
""",
    severity="warning",
)
_VERSION_FILES = ("__init__.py", "_version.py", "version.py", "__about__.py")


def changed_version(edit: Edit) -> Iterator[Withdrawn]:
    if edit.path.endswith(_VERSION_FILES) and edit.after and "__version__" in edit.after.text:
        yield Withdrawn("")


@validator(CONTRADICTED_VERSION, files=["pyproject.toml"], stranded_by=[changed_version])
def restated_versions(file: File, truth: Truth) -> Iterator[Finding]:
    if not is_test(file.path) and (root := document_at(truth, file.path)):
        yield from _package_version(truth, root)
        yield from _ruff_target(root)


def _package_version(truth: Truth, root: Node) -> Iterator[Finding]:
    package = normalise(root.text_at("project", "name")).replace("-", "_")
    paths = [
        join(root.file.folder, top, package, name) for top in ("", "src") for name in _VERSION_FILES
    ]
    for stated in root.strings("project", "version"):
        for source in sources_at(truth, paths):
            binders = source.bound_in(source.tree, "__version__")
            value = source.assigned(binders[0]) if len(binders) == 1 else None
            if (
                value
                and (other := source.string(value))
                and numbers_in(other) != numbers_in(stated.text)
            ):
                evidence = [Evidence(source.path, value.lineno, f"__version__ is {other}")]
                message = f"the version is {stated.text} here, but {other} in {source.path}"
                yield CONTRADICTED_VERSION.at(stated.span, "version", message, evidence, [other])


def _ruff_target(root: Node) -> Iterator[Finding]:
    for required in root.strings("project", "requires-python"):
        floor = numbers_in(floor_of(required.text))[:2]
        for target in root.strings("tool", "ruff", "target-version"):
            minor = re.fullmatch(r"py3(\d\d?)", target.text)
            if minor and len(floor) == 2 and [3, int(minor[1])] > floor:
                evidence = [Evidence(root.file.path, required.line, f"requires {required.text}")]
                message = f"ruff targets {target.text}, but the project supports {required.text}"
                close = [f"py{floor[0]}{floor[1]}"]
                yield CONTRADICTED_VERSION.at(target.span, target.text, message, evidence, close)
