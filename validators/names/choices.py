"""Strings that are none of the choices which a parameter or an enum has."""

import ast
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Present,
    Rule,
    Truth,
    is_installed,
    nearest,
    validator,
)
from factlint.api.python import (
    Definition,
    Function,
    PythonSource,
    all_in_play,
    ancestry,
    callees,
    constructors,
    evidence_for,
    given_arguments,
    inherits,
    last_name,
    literal_choices,
    lookup_choice,
    operands,
    own_members,
    purpose_of,
    python_source,
    removed_choices,
    start_screening,
    unpacks,
    variants,
    wrappers,
)

from .enums import enum_named, enum_values
from .leads import doubted_nodes, is_provoked

UNKNOWN_CHOICE = Rule(
    "unknown-choice",
    "A string that is none of the choices which a parameter or an enum has",
    """\
Checks a string that is passed for a parameter or a field annotated with `Literal`, and the value
that one of the repository's enums is called with.

```python
def export(kind: Literal["csv", "json"]):
    return {"csv": ",", "json": ":"}[kind]

export("xml")  # export() takes no "xml" for kind
export("csv")  # the repair
```

Annotations lag behind code, so a string passes if the code that acts on the choices spells it too.
It is a warning where it may work all the same: no code acts on the choices, the function goes by a
part of the string, or the repository's code has a last branch for other values. So is what a test
passes to the repository's own code.
""",
)


@validator(UNKNOWN_CHOICE, files=["*.py"], stranded_by=[removed_choices], prepare=start_screening)
def unknown_choices(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    for call in doubted_nodes(truth, source, ast.Call, "call", "choice"):
        for given in operands(call):
            if _is_string(given) and not is_provoked(truth, source, call, ValueError):
                yield from _check_argument(truth, source, call, given)
    for call in all_in_play(truth, source, ast.Call):
        if len(call.args) == 1 and not call.keywords and _is_string(call.args[0]):
            yield from _check_enum_value(truth, source, call)


def _is_string(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _check_enum_value(truth: Truth, source: PythonSource, call: ast.Call) -> Iterator[Finding]:
    enum, value = enum_named(truth, source, call.func), source.string(call.args[0]) or ""
    values = enum_values(truth, enum) if enum else ()
    if enum and values and value not in values and not is_provoked(truth, source, call, ValueError):
        message, close = f'{enum.name} has no value "{value}"', nearest(value, values, threshold=0)
        span = source.span(call.args[0])
        yield UNKNOWN_CHOICE.at(span, value, message, [evidence_for(truth, enum)], close)


def _check_argument(
    truth: Truth, source: PythonSource, call: ast.Call, given: ast.expr
) -> Iterator[Finding]:
    found = [callee.definition for callee in callees(truth, source, call)]
    takers = [taker for callee in found for taker in _takers(truth, callee, call, given)]
    lists = [t and literal_choices(truth, t.source, _annotation(t)) for t in takers]
    choices = list(dict.fromkeys(choice for some in lists for choice in some or ()))
    value = source.string(given) or ""
    if not choices or None in lists or value in choices or not (first := takers[0]):
        return
    is_model = found[0].is_class and inherits(truth, found[0], "pydantic.BaseModel")
    answer = lookup_choice(truth, first, choices, value)
    if isinstance(answer, Present) or (is_model and _may_convert(truth, found[0])):
        return
    is_trial = purpose_of(truth, source.path) == "test" and not is_installed(first.path)
    is_sure = is_model or (isinstance(answer, Absent) and not is_trial)
    yield UNKNOWN_CHOICE.at(
        source.span(given),
        value,
        f'{last_name(call)}() takes no "{value}" for {first.name}',
        [evidence_for(truth, first)],
        nearest(value, choices, limit=5, threshold=0),
        None if is_sure else "warning",
    )


def _takers(
    truth: Truth, callee: Definition, call: ast.Call, given: ast.expr
) -> Iterator[Definition | None]:
    """Each parameter or field that may get the argument. None for one that cannot be told."""
    keyword = next((each.arg for each in call.keywords if each.value is given), None)
    targets = constructors(truth, callee) if callee.is_class else variants(truth, callee)
    for target in targets or (None,):
        if target and (target.is_class or target.qualname == "BaseModel.__init__"):
            yield from ancestry(truth, callee).find(keyword or "")[:1] or (None,)
        elif (
            not target
            or not isinstance(target.node, Function)
            or (
                not keyword
                and (unpacks(call) or wrappers(truth, target) or _is_unbound(target, call))
            )
        ):
            yield None
        else:
            named = [p for p, value in given_arguments(target, call).items() if value is given]
            yield from (Definition(target.source, parameter) for parameter in named)
            if not named and (target.node.args.kwarg if keyword else target.node.args.vararg):
                yield None


def _is_unbound(method: Definition, call: ast.Call) -> bool:
    """`Box.open(box, "r")` may give `self` by position."""
    owner = getattr(call.func, "value", None)
    return bool(method.owner and isinstance(owner, ast.Name) and owner.id[0].isupper())


def _annotation(taker: Definition) -> ast.expr | None:
    holder = taker.node if isinstance(taker.node, ast.arg) else taker.source.parents[taker.node]
    return getattr(holder, "annotation", None)


def _may_convert(truth: Truth, model: Definition) -> bool:
    """A model's own validator or constructor may map another string to a choice."""
    own = (cls for cls in ancestry(truth, model).classes if cls.name != "BaseModel")
    return any("validator" in ast.unparse(c.node) or "__init__" in own_members(c) for c in own)
