"""The tables and columns that a foreign key can name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.file import File
from factlint.truth.frameworks.class_sources import class_text, classes_of, snake_case
from factlint.truth.frameworks.sqlalchemy.mapping import Mapped, as_mapped, lookup_mapped
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

# Tables that are reflected, or whose names are computed.
_UNSEEN_TABLES = re.compile(
    r"\.reflect\(|def __tablename__|__tablename__\b[^=\n]*=\s*[^\s\"']|automap_base"
)


def lookup_column(truth: Truth, user: Mapped, table: str, column: str) -> Answer[None]:
    """Whether `table.column` is declared, as seen from a mapped class."""
    owners = list(_mapped_to(truth, table))
    if owners:
        quoted = re.compile(rf"""(?:Column\(|column\(|name\W+)\s*["']{column}["']""")
        if any(quoted.search(class_text(cls)) for owner in owners for cls in owner.custom):
            return Present(None)
        answers = [lookup_mapped(truth, owner, column) for owner in owners]
        return next((answer for answer in answers if not isinstance(answer, Absent)), answers[0])
    declared = re.compile(rf"""(?:Table\(\s*|__tablename__[^=\n]*=\s*)["']{table}["']""")
    if (
        not user.is_closed
        or any(is_installed(cls.path) for cls in user.custom)
        or any(declared.search(file.text) for file in python_mentioning(truth, table))
        or _has_unseen_tables(truth)
    ):
        return UNKNOWN
    names = {name for mapped in all_mapped(truth) for name in _table_names(mapped)}
    evidence = Evidence(user.cls.path, user.cls.line, "no class or Table declares it")
    return Absent(table, "", (evidence,), tuple(sorted(names)))


def _mapped_to(truth: Truth, table: str) -> Iterator[Mapped]:
    """The files that spell the name come first, as parsing all models takes long."""
    assigned = re.compile(rf"""__tablename__[^=\n]*=\s*["']{table}["']""")
    files = [file for file in python_mentioning(truth, table) if assigned.search(file.text)]
    candidates = _mapped_in(truth, files) if files else all_mapped(truth)
    return (mapped for mapped in candidates if table in _table_names(mapped))


@fact
def all_mapped(truth: Truth) -> tuple[Mapped, ...]:
    marks = ("__tablename__", "class db Column", "class mapped_column", "class table True")
    return _mapped_in(truth, python_mentioning(truth, *marks))


def _mapped_in(truth: Truth, files: Iterable[File]) -> tuple[Mapped, ...]:
    return tuple(mapped for cls in classes_of(truth, files) if (mapped := as_mapped(truth, cls)))


def _table_names(mapped: Mapped) -> set[str]:
    """Flask-SQLAlchemy and SQLModel each make a name from the class's."""
    given: tuple[Definition, ...] = mapped.lineage.find("__tablename__")
    if given and isinstance(value := given[0].value, ast.Constant):
        return {str(value.value)}
    name = mapped.cls.name
    if any(cls.name == "SQLModel" for cls in mapped.lineage.classes):
        return {name.lower()}
    return {snake_case(name)}


@fact
def _has_unseen_tables(truth: Truth) -> bool:
    files = python_mentioning(truth, "__tablename__", "reflect", "automap_base")
    return any(_UNSEEN_TABLES.search(file.text) for file in files)
