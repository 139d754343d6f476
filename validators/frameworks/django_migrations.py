"""Django migrations that depend on one which does not exist."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace

from factlint.api import Absent, Edit, File, Finding, Rule, Truth, Withdrawn, name_of, validator
from factlint.api.frameworks import is_migration, lookup_migration, uses_django
from factlint.api.python import python_source

from .findings import part_span, report

UNKNOWN_MIGRATION = Rule(
    "unknown-django-migration",
    "A Django migration that depends on one which does not exist",
    """\
Checks `dependencies` and `run_before` against the app's migrations, and those that a squashed
migration replaces.

```python
dependencies = [("shop", "0002_add_price")]  # the file is 0002_book_price.py
```

Name the app's latest migration, or let `makemigrations` write the file.

It cannot see apps that are not installed, or that `MIGRATION_MODULES` moves.
""",
)


def removed_migrations(edit: Edit) -> Iterator[Withdrawn]:
    if edit.after is None and is_migration(edit.path):
        yield Withdrawn(name_of(edit.path).removesuffix(".py"))


@validator(
    UNKNOWN_MIGRATION, files=["migrations/*.py"], stranded_by=[removed_migrations], priority=1
)
def migration_parents(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_django(truth):
        return
    source = python_source(file)
    for binder in (*source.binders.get("dependencies", ()), *source.binders.get("run_before", ())):
        for parent in getattr(source.assigned(binder), "elts", ()):
            match parent:
                case ast.Tuple(elts=[ast.Constant(str(label)), ast.Constant(str(name)) as node]):
                    if isinstance(answer := lookup_migration(truth, label, name), Absent):
                        others = set(answer.alternatives) - {file.name.removesuffix(".py")}
                        answer = replace(answer, alternatives=tuple(others))
                        message = f"the app {label} has no migration {name}"
                        yield report(
                            UNKNOWN_MIGRATION, part_span(source, node, name), answer, message
                        )
