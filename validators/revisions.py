"""Alembic migrations whose parent does not exist."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import Evidence, File, Finding, Rule, Truth, join, nearest, validator
from factlint.api.python import (
    PythonSource,
    purpose_of,
    python_source,
    removed_strings,
    sources_at,
    sources_mentioning,
    string_constants,
)

UNKNOWN_REVISION = Rule(
    "unknown-revision",
    "An Alembic migration whose parent does not exist",
    """\
Checks `down_revision` and `depends_on` against the `revision` ids and branch labels of the
repository's migrations. Deleting a migration, or changing its id, reports its children.

```python
down_revision = "0001_create_parcels"  # that is the file's name; its revision is "5d1c90ab"
```

Use the id from the parent's `revision` line. For a new migration that is the current head.

Nothing is checked where Alembic is set to take migrations from an installed package too.
""",
)
_FROM_A_PACKAGE = re.compile(r"version_locations[^\n]*[\s\"'=,][A-Za-z_][\w.]+:\w")


@validator(
    UNKNOWN_REVISION, files=["*.py"], mentions=["down_revision"], stranded_by=[removed_strings]
)
def unknown_revisions(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    if not _ids(source, "revision"):
        return
    for variable in ("down_revision", "depends_on"):
        for parent, node in _ids(source, variable).items():
            if _exists(truth, source, parent, variable) or purpose_of(truth, file.path) == "data":
                continue
            if any(
                _FROM_A_PACKAGE.search(t) for _, t in truth.texts_mentioning("version_locations")
            ):
                return
            yield UNKNOWN_REVISION.at(
                source.span(node),
                parent,
                f"no migration has the revision {parent}",
                [Evidence(file.folder or ".", None, f"has no revision {parent}")],
                _likely_parents(truth, source, parent),
            )


def _ids(source: PythonSource, variable: str) -> dict[str, ast.Constant]:
    """The strings that a migration gives to one of its identifying variables."""
    values = map(source.assigned, source.bound_in(source.tree, variable))
    plain = (v for v in values if isinstance(v, ast.Constant | ast.Tuple | ast.List))
    return {text: node for value in plain for text, node in string_constants(value) if text}


def _exists(truth: Truth, source: PythonSource, parent: str, variable: str) -> bool:
    for other in sources_mentioning(truth, parent):
        names = _ids(other, "revision") | _ids(other, "branch_labels")
        if other is not source and parent in names:
            return True
    migrations = _migrations(truth, source)
    # An id that is computed, as from the file's name, could be this one.
    if any(not _ids(other, "revision") for other in migrations):
        return True
    revisions = (revision for other in migrations for revision in _ids(other, "revision"))
    return variable == "depends_on" and any(found.startswith(parent) for found in revisions)


def _migrations(truth: Truth, source: PythonSource) -> list[PythonSource]:
    """The other migrations in the same folder."""
    paths = (join(source.file.folder, name) for name in sorted(truth.children(source.file.folder)))
    others = sources_at(truth, (p for p in paths if p.endswith(".py") and p != source.path))
    return [other for other in others if other.bound_in(other.tree, "down_revision")]


def _likely_parents(truth: Truth, source: PythonSource, claimed: str) -> list[str]:
    """The migration whose file has that name, then near spellings, then the heads."""
    migrations = _migrations(truth, source)
    parents = {
        r: [*_ids(other, "down_revision")] for other in migrations for r in _ids(other, "revision")
    }
    # This migration's descendants cannot be its parent.
    later = [*_ids(source, "revision")]
    for revision in later:
        later += [child for child, ids in parents.items() if revision in ids and child not in later]
    earlier = [revision for revision in parents if revision not in later]
    named = [
        r for other in migrations if claimed in other.file.name for r in _ids(other, "revision")
    ]
    heads = [r for r in earlier if not any(r in parents[other] for other in earlier)]
    return list(dict.fromkeys([*named, *nearest(claimed, earlier, threshold=0.7), *heads]))[:3]
