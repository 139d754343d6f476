"""Library functions that take fewer keywords, or more, than their signatures show."""

from __future__ import annotations

from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import dotted_name
from factlint.truth.truth import Truth

_COLUMNS = (
    "sqlalchemy.sql.schema.Column.__init__",
    "sqlalchemy.orm._orm_constructors.mapped_column",
)


def must_be_named(
    truth: Truth, function: Definition, named: list[str], keyword: str, given: frozenset[str] | None
) -> bool:
    """Whether the function refuses this keyword unless it is among its `named` parameters."""
    dotted = dotted_name(truth, function)
    if dotted == "argparse._ActionsContainer.add_argument":
        # An action may take anything. The stubs leave out `deprecated`, of Python 3.13.
        return given is not None and "action" not in given and keyword != "deprecated"
    # A dialect's options are written `mysql_charset`. SQLAlchemy 1 names no parameters.
    return dotted in _COLUMNS and "_" not in keyword and "primary_key" in named


def is_abbreviation(truth: Truth, function: Definition, named: list[str], keyword: str) -> bool:
    """Tk takes the start of an option for the option, as in `tag=` for `tags=`."""
    is_short = any(name.startswith(keyword) for name in named)
    return is_short and dotted_name(truth, function).startswith("tkinter.")
