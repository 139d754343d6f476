"""Columns and relationships of SQLAlchemy's mapped classes, and the strings that link them."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Rule, Truth, validator
from factlint.api.frameworks import (
    Entity,
    EntityTracer,
    Mapped,
    all_mapped,
    as_mapped,
    class_text,
    lookup_column,
    lookup_mapped,
    mapped_named,
    related_class,
    uses_sqlalchemy,
)
from factlint.api.python import (
    Definition,
    PythonSource,
    all_in_play,
    argument,
    evidence_for,
    is_guarded,
    last_name,
    python_source,
    removed_names,
    removed_strings,
    sources_mentioning,
)

from .findings import is_excused, part_span, report

UNKNOWN_MAPPED = Rule(
    "unknown-sqlalchemy-name",
    "A column, relationship, class or table that SQLAlchemy's models do not declare",
    """\
Checks attributes of mapped classes and their instances, the keywords of constructors and
`filter_by`, and the strings in `relationship`, `back_populates` and `ForeignKey`. It reads the
declarative styles of SQLAlchemy 1.4 and 2, Flask-SQLAlchemy and SQLModel, with mixins and backrefs.

```python
session.query(User).filter_by(username="ada")  # the column is User.name
```

Use the name that the model declares, or add the column with a migration.

It cannot see reflected tables, imperative mappings, or objects that arrive as unannotated
parameters.
""",
)


@validator(UNKNOWN_MAPPED, files=["*.py"], stranded_by=[removed_names], priority=1)
def sqlalchemy_members(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_sqlalchemy(truth):
        return
    source, tracer = python_source(file), EntityTracer(truth)
    for node, owner in tracer.read_attributes(source):
        call = source.call_of(node)
        if owner.kind in ("class", "instance"):
            answer = lookup_mapped(truth, owner.mapped, node.attr)
            if isinstance(answer, Absent) and not is_excused(truth, source, node):
                message = f"{answer.owner} has no attribute {node.attr}"
                yield report(UNKNOWN_MAPPED, source.name_span(node), answer, message)
        elif call and node.attr == "filter_by" and not owner.is_joined:
            yield from _check_keywords(truth, source, call, owner)
    for call in all_in_play(truth, source, ast.Call):
        made = tracer.of(source, call.func) if call.keywords else None
        if made and made.kind == "class" and _has_stock_constructor(made.mapped):
            yield from _check_keywords(truth, source, call, made)


def _has_stock_constructor(mapped: Mapped) -> bool:
    texts = (class_text(cls) for cls in mapped.custom)
    return not any(re.search(r"def __(init|new)__|alias\w*=|_validator\(", text) for text in texts)


def _check_keywords(
    truth: Truth, source: PythonSource, call: ast.Call, entity: Entity
) -> Iterator[Finding]:
    for keyword in call.keywords:
        answer = lookup_mapped(truth, entity.mapped, keyword.arg) if keyword.arg else None
        if isinstance(answer, Absent) and not is_guarded(truth, source, call, TypeError):
            message = f"{answer.owner} has no column or relationship {keyword.arg}"
            yield report(UNKNOWN_MAPPED, source.name_span(keyword), answer, message)


@validator(
    UNKNOWN_MAPPED,
    files=["*.py"],
    mentions=["elationship(", "ForeignKey(", "foreign_key="],
    stranded_by=[removed_names, removed_strings],
    priority=1,
)
def sqlalchemy_links(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_sqlalchemy(truth):
        return
    source = python_source(file)
    for call in source.calls("relationship", "Relationship", "ForeignKey", "Field"):
        cls = source.enclosing(call, ast.ClassDef)
        if cls is None or (mapped := as_mapped(truth, Definition(source, cls))) is None:
            continue
        if last_name(call).lower() == "relationship":
            yield from _check_target(truth, source, call, mapped)
            yield from _check_back_populates(truth, source, call)
        else:
            given = argument(call, 0 if last_name(call) == "ForeignKey" else None, "foreign_key")
            yield from _check_foreign_key(truth, source, given, mapped)


def _check_target(
    truth: Truth, source: PythonSource, call: ast.Call, holder: Mapped
) -> Iterator[Finding]:
    match argument(call, 0, "argument"):
        case ast.Constant(str(name)) as node if name.isidentifier():
            # A class that is imported or made by a call may be another package's.
            users = sources_mentioning(truth, name)
            if (
                holder.is_closed
                and not mapped_named(truth, name)
                and not any(name in s.binders for s in users)
            ):
                names = tuple(mapped.cls.name for mapped in all_mapped(truth))
                absent = Absent(name, "", (evidence_for(truth, holder.cls),), names)
                span = part_span(source, node, name)
                yield report(UNKNOWN_MAPPED, span, absent, f"no mapped class is named {name}")


def _check_back_populates(truth: Truth, source: PythonSource, call: ast.Call) -> Iterator[Finding]:
    match argument(call, None, "back_populates"), source.parents[call]:
        case ast.Constant(str(name)) as node, ast.Assign(targets=[target]) | ast.AnnAssign(
            target=target
        ):
            other = related_class(truth, Definition(source, target))
            answer = lookup_mapped(truth, other, name) if other and name.isidentifier() else None
            if isinstance(answer, Absent):
                message = f"{answer.owner} has no relationship {name}"
                yield report(UNKNOWN_MAPPED, part_span(source, node, name), answer, message)


def _check_foreign_key(
    truth: Truth, source: PythonSource, given: ast.expr | None, holder: Mapped
) -> Iterator[Finding]:
    text = source.string(given) if isinstance(given, ast.Constant) else None
    if given and (named := re.fullmatch(r"(\w+)\.(\w+)", text or "")):
        answer = lookup_column(truth, holder, named[1], named[2])
        if isinstance(answer, Absent):
            message = (
                f"the table {named[1]} has no column {answer.name}"
                if answer.owner
                else f"no table is named {answer.name}"
            )
            span = part_span(source, given, answer.name, named.start(2) if answer.owner else 0)
            yield report(UNKNOWN_MAPPED, span, answer, message)
