"""The groups of regular expressions, and the fields of format strings."""

import ast
import re
import string
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factlint.api import Evidence, File, Finding, Truth, nearest, validator
from factlint.api.frameworks import Tracer
from factlint.api.python import (
    PythonSource,
    all_in_play,
    argument,
    in_play,
    is_replaced_from_outside,
    last_name,
    own_definitions,
    purpose_of,
    python_source,
    removed_keys,
    unpacks,
)

from .arguments import WRONG_ARGUMENTS
from .keys import UNKNOWN_KEY
from .leads import is_provoked

_MAKES = {
    "compile": "pattern",
    "finditer": "matches",
    **dict.fromkeys(("match", "search", "fullmatch"), "match"),
}
_BY_GROUP = ("group", "start", "end", "span")


@dataclass(frozen=True)
class _Regex:
    kind: str
    text: str
    place: Evidence
    # The variable or attribute that holds the compiled pattern.
    holder: str = ""


class _RegexTracer(Tracer[_Regex]):
    def of_call(self, source: PythonSource, call: ast.Call) -> _Regex | None:
        if not (kind := _MAKES.get(name := last_name(call))):
            return None
        if source.imported_name(call.func) == f"re.{name}":
            given = argument(call, 0, "pattern")
            if (text := source.string(given)) is not None:
                return _Regex(kind, text, Evidence(source.path, call.lineno, "the pattern"))
        else:
            given = getattr(call.func, "value", None)
        pattern = given and self.of(source, given)
        if not given or not pattern or pattern.kind != "pattern":
            return None
        return replace(pattern, kind=kind, holder=last_name(given))

    def of_element(self, items: _Regex) -> _Regex | None:
        return replace(items, kind="match") if items.kind == "matches" else None


@validator(
    UNKNOWN_KEY,
    files=["*.py"],
    mentions=[".match(", ".search(", ".fullmatch(", ".finditer("],
    stranded_by=[removed_keys],
)
def unknown_groups(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source, tracer = python_source(file), _RegexTracer(truth)
    reads = [(item.value, item.slice) for item in all_in_play(truth, source, ast.Subscript)]
    for call in in_play(truth, source, source.calls(*_BY_GROUP)):
        if isinstance(call.func, ast.Attribute):
            reads += [(call.func.value, given) for given in call.args]
    for owner, given in reads:
        if not isinstance(given, ast.Constant) or not _may_be_a_match(source, owner):
            continue
        regex = tracer.of(source, owner)
        groups = _groups(regex.text) if regex and regex.kind == "match" else []
        if not regex or not groups or given.value in groups:
            continue
        is_replaced = regex.holder and is_replaced_from_outside(truth, regex.holder)
        if not is_replaced and not is_provoked(truth, source, given, IndexError):
            name = str(given.value)
            close = nearest(name, map(str, groups[1:]), threshold=0)
            message = f"the pattern has no group {name}"
            yield UNKNOWN_KEY.at(source.span(given), name, message, [regex.place], close)


def _may_be_a_match(source: PythonSource, node: ast.expr) -> bool:
    """Spares other subscripts the tracing."""
    holders = [source.parents[binder] for binder in source.bindings(node)]
    values = (getattr(holder, "value", getattr(holder, "iter", node)) for holder in holders)
    return any(value and last_name(value) in _MAKES for value in (node, *values))


def _groups(pattern: str) -> list[object]:
    """With and without `re.VERBOSE`, as the flags are not read. None for an invalid pattern."""
    try:
        with warnings.catch_warnings(action="ignore"):
            both = [re.compile(pattern, flags) for flags in (0, re.VERBOSE)]
    except (re.error, OverflowError, RecursionError, ValueError):
        return []
    return [*range(max(p.groups for p in both) + 1), *(n for p in both for n in p.groupindex)]


@validator(WRONG_ARGUMENTS, files=["*.py"], mentions=[".format("])
def unfilled_fields(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    for call in source.calls("format"):
        if not isinstance(call.func, ast.Attribute) or unpacks(call):
            continue
        home, template = source, source.value(call.func.value)
        if source.imported_name(template) and in_play(truth, source, [call]):
            match own_definitions(truth, source, template):
                case [constant] if constant.value and not constant.owner:
                    home, template = constant.source, constant.value
        given = {*map(str, range(len(call.args))), *(keyword.arg for keyword in call.keywords)}
        missing = [field for field in _fields(home.string(template) or "") if field not in given]
        if not missing or is_provoked(truth, source, call, KeyError, IndexError):
            continue
        if not (holder := last_name(call.func.value)) or not is_replaced_from_outside(
            truth, holder
        ):
            yield WRONG_ARGUMENTS.at(
                source.name_span(call.func),
                "format",
                f"format() needs a value for the field {{{missing[0]}}}",
                [Evidence(home.path, template.lineno, "the format string")],
            )


def _fields(template: str) -> list[str]:
    """`{}` is given its number. Fields inside a format's specification are left out."""
    try:
        written = [field for _, field, _, _ in string.Formatter().parse(template)]
    except ValueError:
        return []
    names = [re.split(r"[.\[]", field)[0] for field in written if field is not None]
    names = [str(int(name)) if name.isdecimal() else name for name in names]
    return [name or str(names[:index].count("")) for index, name in enumerate(names)]
