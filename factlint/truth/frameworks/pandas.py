"""The classes of pandas values, which analysers lose at the first column or accessor."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass

from factlint.truth.frameworks.tracer import Tracer
from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.resolution.definitions import Definition, definitions_among
from factlint.truth.python.resolution.symbols import find_symbols, resolve
from factlint.truth.python.syntax.expressions import unpacks
from factlint.truth.python.syntax.source import Function, PythonSource, argument, last_name
from factlint.truth.python.words.vocabulary import is_installed_package, package_of
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_TABLES = ("DataFrame", "Series")
_GROUPS = ("DataFrameGroupBy", "SeriesGroupBy")
_WINDOWS = ("Rolling", "Window", "Expanding", "ExponentialMovingWindow")
_ACCESSORS = ("str", "dt", "cat")
# With one of these, a reader gives something other than one frame.
_OTHER_RESULTS = ("chunksize", "iterator", "sheet_name", "typ", "squeeze")
_READS_FRAME = ("csv", "table", "fwf", "excel", "json", "parquet", "feather", "sql", "sql_query")


@dataclass(frozen=True)
class _Labelled:
    """A value of one of these classes, or its `loc` or `iloc`."""

    classes: tuple[Definition, ...]
    # A label picks a column from it, and not a single value.
    is_frame: bool = False
    is_indexer: bool = False


def pandas_receivers(
    truth: Truth, source: PythonSource, uses: Iterable[ast.Attribute]
) -> dict[ast.Attribute, tuple[Definition, ...]]:
    """For each use on a value of pandas, the classes of which it may be."""
    if "pandas" not in source.file.text or not is_installed_package(truth, "pandas"):
        return {}
    tracer = _PandasTracer(truth)
    values = ((use, tracer.of(source, use.value)) for use in uses)
    return {use: value.classes for use, value in values if value and not value.is_indexer}


class _PandasTracer(Tracer[_Labelled]):
    def follows(self, package: str, source: PythonSource) -> bool:
        return package == "pandas" or super().follows(package, source)

    def of_instance(self, cls: Definition) -> _Labelled | None:
        is_table = cls.name in _TABLES and package_of(self.truth, cls.path) == "pandas"
        return _Labelled((cls,), cls.name == "DataFrame") if is_table else None

    def of_call(self, source: PythonSource, call: ast.Call) -> _Labelled | None:
        package, _, name = (source.imported_name(call.func) or "").partition(".")
        if package == "pandas" and name in _TABLES:
            return _labelled(_public(self.truth, name), name == "DataFrame")
        if package == "pandas" and name in (f"read_{kind}" for kind in _READS_FRAME):
            is_plain = not unpacks(call) and not argument(call, None, *_OTHER_RESULTS)
            is_plain &= len(call.args) < (3 if "sql" in name else 2)
            return _labelled(_public(self.truth, "DataFrame"), True) if is_plain else None
        if isinstance(call.func, ast.Attribute) and (owner := self.of(source, call.func.value)):
            # `axis=None` reduces a frame to a single value.
            is_reduced = (
                isinstance(axis := argument(call, None, "axis"), ast.Constant)
                and axis.value is None
            )
            return None if is_reduced else _result(self.truth, owner, call.func.attr)
        return None

    def of_member(self, owner: _Labelled, name: str) -> _Labelled | None:
        if name in ("loc", "iloc"):
            return _Labelled(owner.classes, owner.is_frame, is_indexer=True)
        series = [cls for cls in owner.classes if cls.name == "Series"]
        return _accessor(self.truth, series[0], name) if series and name in _ACCESSORS else None

    def of_item(self, source: PythonSource, item: ast.Subscript) -> _Labelled | None:
        if (owner := self.of(source, item.value)) is None:
            return None
        names = {cls.name for cls in owner.classes}
        if names.issubset(_GROUPS):
            return _result(self.truth, _Labelled(owner.classes[:1]), "__getitem__")
        if names.issubset(_TABLES) and _picks_many(item.slice):
            return _Labelled(owner.classes, owner.is_frame)
        is_column = owner.is_frame and not owner.is_indexer and source.string(item.slice)
        # Under several levels of columns, a label picks a frame.
        return _labelled(_public(self.truth, "Series", "DataFrame")) if is_column else None


def _picks_many(key: ast.expr) -> bool:
    match key:
        case ast.BinOp(part, ast.BitAnd() | ast.BitOr()) | ast.UnaryOp(ast.Invert(), part):
            return _picks_many(part)
    return isinstance(key, ast.Slice | ast.List | ast.ListComp | ast.Compare)


@fact
def _public(truth: Truth, *names: str) -> tuple[Definition, ...]:
    found = (definitions_among(find_symbols(truth, f"pandas.{name}", "/")) for name in names)
    return tuple(cls for meanings in found for cls in meanings[:1] if cls.is_class)


@fact
def _accessor(truth: Truth, series: Definition, name: str) -> _Labelled | None:
    """As in `str = Accessor("str", StringMethods)`."""
    for member in declared_members(truth, series, name)[:1]:
        if isinstance(member.value, ast.Call) and (cls := argument(member.value, 1)):
            return _labelled(definitions_among(resolve(truth, member.source, cls)))
    return None


@fact
def _result(truth: Truth, owner: _Labelled, method: str) -> _Labelled | None:
    """By the annotation of the method, which follows its overloads."""
    # Of the string methods, which are mostly unannotated, only `cat` can give a single value.
    if owner.classes[0].name == "StringMethods":
        return None if method == "cat" else _labelled(_public(truth, "Series", "DataFrame"))
    classes: list[Definition] = []
    # `xs` is annotated as keeping the class, and drops a dimension.
    for cls in () if owner.is_indexer or method == "xs" else owner.classes:
        for member in declared_members(truth, cls, method)[-1:]:
            if not isinstance(member.node, Function) or member.path.endswith(".pyi"):
                return None
            for option in _options(member.node.returns):
                is_own = last_name(option) in ("Self", "NDFrameT") and cls.name in _TABLES
                named = (
                    [cls] if is_own else definitions_among(resolve(truth, member.source, option))
                )
                if not named or named[0].name not in (*_TABLES, *_GROUPS, *_WINDOWS):
                    return None
                classes.append(named[0])
            if not classes:
                return None
    is_frame = {cls.name for cls in classes} == {"DataFrame"} and owner.is_frame
    if any(cls.name in _TABLES for cls in classes):
        # A method that is annotated as giving a frame often gives a series, and the reverse.
        classes += _public(truth, *_TABLES)
    return _labelled(classes, is_frame)


def _options(annotation: ast.expr | None) -> list[ast.expr]:
    """The members of a union, but for `None`."""
    if isinstance(annotation, ast.BinOp):
        return [*_options(annotation.left), *_options(annotation.right)]
    return [annotation] if annotation and not isinstance(annotation, ast.Constant) else []


def _labelled(classes: Iterable[Definition], is_frame: bool = False) -> _Labelled | None:
    found = tuple(dict.fromkeys(classes))
    return _Labelled(found, is_frame) if found and all(cls.is_class for cls in found) else None
