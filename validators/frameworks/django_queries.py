"""Members of Django's models and querysets, and the field names that queries use."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from factlint.api import Absent, File, Finding, Rule, Truth, validator
from factlint.api.frameworks import (
    ModelTracer,
    Use,
    Value,
    annotated,
    class_text,
    is_django_code,
    is_migration,
    lookup_attribute,
    lookup_method,
    removed_model_names,
    synchronous,
    unknown_field,
    uses_django,
)
from factlint.api.python import (
    PythonSource,
    all_in_play,
    argument,
    last_name,
    operands,
    python_source,
)

from .django_rules import UNKNOWN_FIELD, check_path, is_expected_to_fail
from .findings import is_excused, literal_strings, part_span, report

UNKNOWN_MEMBER = Rule(
    "unknown-django-member",
    "An attribute or method that a Django model, manager or queryset does not have",
    """\
Checks `x.name` where `x` is a model, one of its rows, a manager or a queryset. Fields, reverse
relations, `_id` columns, `get_FOO_display`, annotations and custom managers are worked out from
the models' source, so no stubs are needed.

```python
author = Author.objects.get(pk=1)
author.book_set.all()  # the foreign key has related_name="books"
```

Use the name that the model has.

It cannot see objects that arrive as unannotated parameters, or models whose metaclass adds
members.
""",
)

_FILTERS = {"filter", "exclude", "get", "get_or_create", "update_or_create"}
_TAKE_PATHS: dict[str, Use] = {
    **dict.fromkeys(("values", "values_list", "order_by", "distinct", "only", "defer"), "query"),
    **dict.fromkeys(("latest", "earliest"), "query"),
    "select_related": "join",
    "prefetch_related": "prefetch",
}
_TAKE_EXPRESSIONS = {*_FILTERS, *_TAKE_PATHS, "annotate", "alias", "aggregate", "update"}
# Their positional strings name fields. In other expressions a string may be a value.
_OVER_FIELDS = {
    *("F", "Count", "Sum", "Avg", "Min", "Max", "StdDev", "Variance", "Coalesce", "Concat"),
    *("Lower", "Upper", "Length", "Greatest", "Least", "TruncDate", "TruncDay", "TruncWeek"),
    *("TruncMonth", "TruncYear", "ExtractYear", "ExtractMonth", "ExtractDay"),
}
_CONDITIONS = {"Q", "When"}
_NOT_FILTERS = {"defaults", "create_defaults", "then", "condition", "_connector", "_negated"}


@validator(
    UNKNOWN_MEMBER, UNKNOWN_FIELD, files=["*.py"], stranded_by=[removed_model_names], priority=1
)
def django_models(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_django(truth) or is_migration(file.path):
        return
    source, tracer = python_source(file), ModelTracer(truth)
    for node, owner in tracer.read_attributes(source):
        yield from _check_member(truth, source, node, owner)
        if call := source.call_of(node):
            yield from _check_method(truth, source, call, owner)
    for call in all_in_play(truth, source, ast.Call):
        if query := tracer.shortcut_query(source, call):
            yield from _check_query(truth, source, call, query, "filter")
        elif call.keywords and (made := tracer.of(source, call.func)) and made.kind == "class":
            yield from _check_constructor(truth, source, made, _keywords(call))


def _check_member(
    truth: Truth, source: PythonSource, node: ast.Attribute, owner: Value
) -> Iterator[Finding]:
    if owner.is_query:
        answer = lookup_method(truth, owner.classes, owner.kind, node.attr)
        described = f"a {owner.kind} of {owner.model.name}"
    elif owner.kind in ("class", "instance") and not owner.is_loose:
        answer = lookup_attribute(truth, owner.model, node.attr)
        described = owner.model.name
    else:
        return
    is_absent = isinstance(answer, Absent) and node.attr not in owner.annotations
    if isinstance(answer, Absent) and is_absent and not is_excused(truth, source, node):
        answer = replace(answer, alternatives=(*answer.alternatives, *owner.annotations))
        message = f"{described} has no attribute {node.attr}"
        yield report(UNKNOWN_MEMBER, source.name_span(node), answer, message)


def _check_method(
    truth: Truth, source: PythonSource, call: ast.Call, owner: Value
) -> Iterator[Finding]:
    method = synchronous(last_name(call))
    if owner.kind == "instance" and method in ("save", "refresh_from_db"):
        listed = argument(call, None, "update_fields", "fields")
        for name, node in literal_strings(listed):
            yield from _check_name(truth, source, owner, node, name)
    if not owner.is_query or not owner.classes.is_complete or owner.classes.overrides(method):
        return
    if method == "create":
        yield from _check_constructor(truth, source, owner, _keywords(call))
    elif method == "update":
        for name, keyword in _keywords(call):
            yield from _check_name(truth, source, owner, keyword, name)
    elif method == "bulk_update":
        for name, node in literal_strings(argument(call, 1, "fields")):
            yield from _check_name(truth, source, owner, node, name)
    defaults = argument(call, None, "defaults")
    if method == "get_or_create" and isinstance(defaults, ast.Dict):
        keys = (pair for key in defaults.keys for pair in literal_strings(key))
        yield from _check_constructor(truth, source, owner, list(keys))
    if method in _TAKE_EXPRESSIONS:
        yield from _check_query(truth, source, call, annotated(source, owner, method, call), method)


def _check_query(
    truth: Truth, source: PythonSource, call: ast.Call, query: Value, method: str
) -> Iterator[Finding]:
    for name, node in _keywords(call) if method in _FILTERS else ():
        if name not in _NOT_FILTERS and name != "klass":
            yield from check_path(truth, source, query, node, name)
    use = _TAKE_PATHS.get(method)
    for given in call.args if use else ():
        if last_name(given) == "Prefetch" and isinstance(given, ast.Call) and given.args:
            given = given.args[0]
        for path, node in literal_strings(given):
            yield from check_path(truth, source, query, node, path.lstrip("-"), use or "query")
    for given in operands(call):
        for path, node in _paths_in(source, given):
            yield from check_path(truth, source, query, node, path)


def _paths_in(source: PythonSource, expression: ast.expr) -> Iterator[tuple[str, ast.AST]]:
    """The paths that `Q`, `F`, aggregates and functions name. A subquery has its own model."""
    match expression:
        case ast.BinOp(left=left, right=right):
            inner = [left, right]
        case ast.UnaryOp(operand=operand):
            inner = [operand]
        case ast.Call(func=ast.Attribute(value=ast.Call() as ordered, attr="asc" | "desc")):
            inner = [ordered]
        case ast.Name() if isinstance(value := source.value(expression), ast.Call):
            is_near = source.scope(value) is source.scope(expression)
            is_only_use = is_near and len(source.reads[expression.id]) == 1
            inner = [value] if is_only_use and last_name(value) == "Q" else []
        case ast.Call() if (source.imported_name(expression.func) or "").startswith(
            "django.db.models."
        ):
            name = last_name(expression)
            if name in _CONDITIONS:
                yield from (p for p in _keywords(expression) if p[0] not in _NOT_FILTERS)
            for given in expression.args if name in _OVER_FIELDS else ():
                yield from literal_strings(given)
            is_transparent = name in (*_CONDITIONS, *_OVER_FIELDS, "Case", "ExpressionWrapper")
            inner = operands(expression) if is_transparent else []
        case _:
            inner = []
    for part in inner:
        yield from _paths_in(source, part)


def _check_constructor(
    truth: Truth, source: PythonSource, made: Value, given: list[tuple[str, ast.AST]]
) -> Iterator[Finding]:
    lineage = made.model.lineage
    custom = [init for init in lineage.classes if not is_django_code(init)]
    texts = [class_text(init) for init in custom]
    initialisers = [text.partition("def __init__(")[2].partition("    def ")[0] for text in texts]
    for name, node in given:
        # A property takes a keyword too, and `__init__` may take its own.
        is_property = any(m.is_function or m.value for m in lineage.find(name))
        if not is_property and not any(name in text or ".pop(" in text for text in initialisers):
            yield from _check_name(truth, source, made, node, name)


def _check_name(
    truth: Truth, source: PythonSource, owner: Value, node: ast.AST, name: str
) -> Iterator[Finding]:
    absent = None if owner.classes.rewrites_queries else unknown_field(truth, owner.model, name)
    if absent and not is_expected_to_fail(source, node, name):
        message = f"{absent.owner} has no field {name}"
        yield report(UNKNOWN_FIELD, part_span(source, node, name), absent, message)


def _keywords(call: ast.Call) -> list[tuple[str, ast.AST]]:
    return [(keyword.arg, keyword) for keyword in call.keywords if keyword.arg]
