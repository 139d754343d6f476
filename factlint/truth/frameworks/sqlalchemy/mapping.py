"""A mapped class and its members."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.class_sources import class_text, classes_of, is_extended
from factlint.truth.python.members.lookup import evidence_for
from factlint.truth.python.members.outside import is_set_by_repository
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import Ancestry, ancestry, resolve
from factlint.truth.python.syntax.source import PythonSource, argument, last_name
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

LIBRARIES = ("sqlalchemy", "flask_sqlalchemy", "sqlmodel")
_IMPORTS_LIBRARY = re.compile(rf"(?:import|from) +(?:{'|'.join(LIBRARIES)})\b")
_BASE_CLASSES = {"DeclarativeBase", "DeclarativeBaseNoMeta", "SQLModel"}
_ON_EVERY_CLASS = ("metadata", "registry")
_QUERY_MEMBERS = ("query", "query_class")
_LIBRARY_PATH = re.compile(r"/(sqlalchemy|flask_sqlalchemy|sqlmodel|pydantic)/")
# Reflection, hooks and versioning extensions give a class members that its text does not show.
_OPEN_CLASS = re.compile(
    r"__table__\s*=|autoload|Reflection|__getattr|__declare_|__versioned__|metaclass=|column_prefix"
    r"""|["']properties["']|locals\(\)|setattr\(cls|extend_existing|extra\W+allow|Concrete"""
)
_BACKREF = re.compile(
    r"""\bbackref\s*=\s*(?:[\w.]*backref\(\s*(?:name=)?)?(?:["'](\w+)["']\s*[,)])?"""
)


@dataclass(frozen=True)
class Mapped:
    cls: Definition
    lineage: Ancestry
    is_closed: bool

    @property
    def custom(self) -> list[Definition]:
        """The class and those of its bases that the libraries do not supply."""
        return [cls for cls in self.lineage.classes if not _is_library_code(cls)]


@fact
def uses_sqlalchemy(truth: Truth) -> bool:
    files = (file for library in LIBRARIES for file in python_mentioning(truth, library))
    return any(_IMPORTS_LIBRARY.search(file.text) for file in files)


@fact
def as_mapped(truth: Truth, cls: Definition) -> Mapped | None:
    """None for a class that is not mapped to a table, such as a base or a mixin."""
    lineage = ancestry(truth, cls)
    custom = [base for base in lineage.classes if not _is_library_code(base)]
    made = [
        _is_plain_base(truth, holder.source, base)
        for holder in custom
        for base in getattr(holder.node, "bases", ())
        if lineage.unread and not _is_class(truth, holder.source, base)
    ]
    stock = {base.name for base in lineage.classes if _is_library_code(base)}
    if not custom or not (stock & _BASE_CLASSES or any(plain is not None for plain in made)):
        return None
    texts = [class_text(base) for base in custom]
    has_table = "table=True" in texts[0] or any("__tablename__" in text for text in texts)
    has_columns = "SQLModel" not in stock and re.search(r"(?i)column\(", texts[0])
    if "__abstract__" in texts[0] or not (has_table or has_columns):
        return None
    if any(
        last_name(base) in _BASE_CLASSES - {"SQLModel"} for base in getattr(cls.node, "bases", ())
    ):
        return None
    is_open = any(map(_OPEN_CLASS.search, texts)) or any(is_extended(truth, c) for c in custom)
    return Mapped(cls, lineage, all(made) and not is_open)


def _is_library_code(cls: Definition) -> bool:
    return is_installed(cls.path) and bool(_LIBRARY_PATH.search(cls.path))


def _is_class(truth: Truth, source: PythonSource, base: ast.expr) -> bool:
    found = resolve(truth, source, base.value if isinstance(base, ast.Subscript) else base)
    return bool(found) and all(isinstance(d, Definition) and d.is_class for d in found)


def _is_plain_base(truth: Truth, source: PythonSource, base: ast.expr) -> bool | None:
    """For `declarative_base()` or `db.Model`, whether it adds nothing. None for other bases."""
    holder = base.value if isinstance(base, ast.Attribute) and base.attr == "Model" else base
    for found in resolve(truth, source, holder):
        if isinstance(found, Definition) and isinstance(call := found.value, ast.Call):
            maker = found.source.imported_name(call.func) or ""
            if maker.startswith(LIBRARIES) and maker.endswith(("declarative_base", "SQLAlchemy")):
                given = argument(call, None, "cls", "model_class", "metaclass", "constructor")
                return given is None or _is_empty_base(truth, found.source, given)
    return None


def _is_empty_base(truth: Truth, source: PythonSource, base: ast.expr) -> bool:
    return any(
        isinstance(cls, Definition)
        and isinstance(cls.node, ast.ClassDef)
        and all(map(_is_library_code, ancestry(truth, cls).classes[1:]))
        and all(isinstance(step, ast.Pass | ast.Expr) for step in cls.node.body)
        for cls in resolve(truth, source, base)
    )


@fact
def lookup_mapped(truth: Truth, mapped: Mapped, name: str) -> Answer[None]:
    """A member of the class, or of an instance that may be of a subclass."""
    if mapped.lineage.find(name) or name in _ON_EVERY_CLASS:
        return Present(None)
    # Flask-SQLAlchemy and `query_property` add these, and plain SQLAlchemy does not.
    if name in _QUERY_MEMBERS and any(
        map(truth.mentioning, ("flask_sqlalchemy", "query_property"))
    ):
        return Present(None)
    below = [ancestry(truth, cls) for cls in repository_subclasses(truth, mapped.cls)]
    if (
        not mapped.is_closed
        or name.startswith("_")
        or hasattr(type, name)
        or any(lineage.find(name) for lineage in below)
        or _may_be_backref(truth, name)
        or is_set_by_repository(truth, mapped.cls, name)
    ):
        return UNKNOWN
    own = Ancestry(tuple(mapped.custom), ()).member_names()
    backrefs = (
        b
        for f in python_mentioning(truth, f"backref {mapped.cls.name}")
        for b in _BACKREF.findall(f.text)
    )
    names = sorted(n for n in {*own, *backrefs} if n and n[0] != "_")
    return Absent(name, mapped.cls.name, (evidence_for(truth, mapped.cls),), tuple(names))


def _may_be_backref(truth: Truth, name: str) -> bool:
    """A backref whose name is computed shows as an empty string."""
    files = python_mentioning(truth, "backref")
    added = re.compile(rf"""add_property\(\s*["']{name}["']""")
    return any({name, ""} & set(_BACKREF.findall(file.text)) for file in files) or any(
        added.search(file.text) for file in python_mentioning(truth, f"add_property {name}")
    )


@fact
def mapped_named(truth: Truth, name: str) -> tuple[Definition, ...]:
    """The repository's classes that a relationship can mean by this name."""
    files = (f for f in python_mentioning(truth, f"class {name}") if f"class {name}" in f.text)
    return tuple(cls for cls in classes_of(truth, files) if cls.name == name)


def related_class(truth: Truth, member: Definition) -> Mapped | None:
    """The class at the far end of the relationship that is assigned to a member."""
    call, statement = member.value, member.source.parents[member.node]
    if not isinstance(call, ast.Call) or last_name(call).lower() != "relationship":
        return None
    given = argument(call, 0, "argument") or getattr(statement, "annotation", None)
    words = set(re.findall(r"\b[A-Z]\w*", ast.unparse(given))) if given else set()
    words = {w for w in words if not w.endswith("Mapped")} - {"List", "Set", "Optional", "None"}
    named = mapped_named(truth, words.pop()) if len(words) == 1 else ()
    found = [mapped for cls in named if (mapped := as_mapped(truth, cls))]
    return found[0] if len(found) == 1 else None
