"""Literal keys that a dictionary or an enum does not have."""

import ast
from collections.abc import Iterator

from factlint.api import (
    UNKNOWN,
    Absent,
    Answer,
    File,
    Finding,
    Rule,
    Severity,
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
    classes_among,
    conditions,
    declared_key,
    declared_types,
    either,
    evidence_for,
    given_values,
    is_spelled_by,
    last_name,
    leaves_out_a_key,
    not_none,
    package_of,
    purpose_of,
    python_source,
    removed_keys,
    removed_names,
    resolve,
    sources_mentioning,
    start_screening,
    string_constants,
    written_key,
)

from .enums import enum_members, enum_named
from .leads import doubted_nodes, is_provoked

UNKNOWN_KEY = Rule(
    "unknown-key",
    "A key that a dictionary, an enum or a regular expression does not have",
    """\
Checks `x["key"]` where `x` is a `TypedDict`, one of the repository's enums, or a dictionary that is
written out and only read; and the groups that are read from a regular expression's match.

```python
def stats():
    return {"total": 3, "failed": 0}

stats()["errors"]  # the dictionary has no key errors
stats()["failed"]  # the repair
```

A dictionary may hold more than its `TypedDict` says. So a key passes if the repository writes it
beside the declared ones, and is a warning if the value comes from JSON, a cast or a library. A key
that is written is reported only in place of a required one, or as a near miss that nothing reads.

A read passes after a test for the key, and under a handler of `KeyError`.
""",
)
_NEAR = 0.6
_PROSE = (".md", ".rst")
# What these give has the keys of data that is not here.
_FROM_DATA = {"cast", "json", "load", "loads", "safe_load"}


@validator(
    UNKNOWN_KEY, files=["*.py"], stranded_by=[removed_names, removed_keys], prepare=start_screening
)
def unknown_keys(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    doubted = doubted_nodes(truth, source, ast.Subscript, "key")
    for item in dict.fromkeys([*doubted, *all_in_play(truth, source, ast.Subscript)]):
        if not isinstance(item.slice, ast.Constant) or not isinstance(key := item.slice.value, str):
            continue
        severity: Severity | None = None
        if not isinstance(item.ctx, ast.Load):
            answer = _declared(truth, source, item.value, key) if item in doubted else UNKNOWN
            yield from _slip(truth, source, item.slice, answer, [])
            continue
        answer = _written(truth, source, item.value, key)
        if answer is UNKNOWN and item in doubted:
            answer = _declared(truth, source, item.value, key)
            if not isinstance(answer, Absent) or _may_be_written(truth, source, answer):
                continue
            if _is_filled_here(source, item.value):
                continue
            severity = "warning" if _is_from_data(truth, source, item.value, answer) else None
        if isinstance(answer, Absent) and not _is_expected(truth, source, item, key):
            yield _finding(source, item.slice, answer, severity)
    for table in doubted_nodes(truth, source, ast.Dict, "key", "call"):
        keys = [key for key in table.keys if key and isinstance(key, ast.Constant)]
        given = [str(key.value) for key in keys]
        for cls in _annotated_as(truth, source, table) if len(keys) == len(table.keys) else ():
            is_short = leaves_out_a_key(truth, cls, given)
            for node, key in zip(keys, given, strict=True):
                answer = declared_key(truth, cls, key)
                yield from _slip(truth, source, node, answer, given, is_short)


def _finding(
    source: PythonSource, key: ast.expr, absent: Absent, severity: Severity | None = None
) -> Finding:
    message = f"{absent.owner or 'the dictionary'} has no key {absent.name}"
    close = absent.closest or nearest(absent.name, absent.alternatives, threshold=0)
    return UNKNOWN_KEY.at(source.span(key), absent.name, message, absent.evidence, close, severity)


def _written(truth: Truth, source: PythonSource, value: ast.expr, key: str) -> Answer[None]:
    if (enum := enum_named(truth, source, value)) and key not in (members := enum_members(enum)):
        return Absent(key, enum.name, (evidence_for(truth, enum),), tuple(members))
    return written_key(truth, source, value, key)


def _declared(truth: Truth, source: PythonSource, value: ast.expr, key: str) -> Answer[None]:
    types = not_none(declared_types(truth, source, value))
    return either(
        [declared_key(truth, c, key) if isinstance(c, Definition) else UNKNOWN for c in types]
    )


def _annotated_as(truth: Truth, source: PythonSource, table: ast.Dict) -> list[Definition]:
    holder, scope = source.parents[table], source.scope(table)
    is_result = isinstance(holder, ast.Return) and isinstance(scope, Function)
    annotation = (
        getattr(scope, "returns", None) if is_result else getattr(holder, "annotation", None)
    )
    return classes_among(resolve(truth, source, annotation)) if annotation else []


def _slip(
    truth: Truth,
    source: PythonSource,
    key: ast.expr,
    answer: Answer[None],
    given: list[str],
    is_short: bool = False,
) -> Iterator[Finding]:
    """An extra key does no harm, unless it stands where another was meant."""
    if not isinstance(answer, Absent):
        return
    is_near = nearest(answer.name, set(answer.alternatives) - set(given), threshold=_NEAR)
    if is_short or (is_near and not _may_be_read(truth, answer)):
        yield _finding(source, key, answer, "warning" if _is_a_librarys(answer) else None)


def _may_be_read(truth: Truth, absent: Absent) -> bool:
    key = absent.name
    if is_spelled_by(truth, [package_of(truth, absent.evidence[0].path)], key):
        return True
    return any(not path.endswith((".py", *_PROSE)) for path in truth.mentioning(key)) or any(
        not user.value_under(node) and not _is_stored(user, node)
        for user in sources_mentioning(truth, key)
        for node in user.strings.get(key, ())
    )


def _may_be_written(truth: Truth, source: PythonSource, absent: Absent) -> bool:
    """Whether code that knows of the class, or of its other keys, gives a dictionary this one."""
    key, declared = absent.name, set(absent.alternatives)
    for path, text in truth.texts_mentioning(key):
        if path.endswith((".json", ".yaml", ".yml")) and any(other in text for other in declared):
            return True
    for user in sources_mentioning(truth, key):
        is_near = user is source or any(
            word in user.file.text for word in (absent.owner, *declared)
        )
        for node in user.strings.get(key, ()):
            holder = user.parents[node]
            if user.value_under(node) and isinstance(holder, ast.Dict):
                is_merged = None in holder.keys or not isinstance(
                    user.parents[holder], ast.Assign | ast.Return
                )
                if declared.intersection(map(user.string, holder.keys)) or (is_near and is_merged):
                    return True
            elif is_near and (_is_stored(user, node) or last_name(holder) == "setdefault"):
                return True
        makers = (last_name(user.parents[keyword]) for keyword in user.keywords.get(key, ()))
        if is_near and not {"dict", "update"}.isdisjoint(makers):
            return True
    return False


def _is_filled_here(source: PythonSource, value: ast.expr) -> bool:
    """Whether the file gives this very dictionary keys that it computes."""
    stores = (item for item in source.nodes(ast.Subscript) if isinstance(item.ctx, ast.Store))
    filled = [item.value for item in stores if not isinstance(item.slice, ast.Constant)]
    filled += [use.value for use in source.attributes.get("update", ())]
    return ast.unparse(value) in map(ast.unparse, filled)


def _is_stored(source: PythonSource, key: ast.Constant) -> bool:
    holder = source.parents[key]
    return isinstance(holder, ast.Subscript) and isinstance(holder.ctx, ast.Store)


def _is_a_librarys(absent: Absent) -> bool:
    return is_installed(absent.evidence[0].path)


def _is_from_data(truth: Truth, source: PythonSource, value: ast.expr, absent: Absent) -> bool:
    values = (given for _, given in given_values(truth, source, value))
    calls = (given for given in values if isinstance(given, ast.Call))
    return _is_a_librarys(absent) or not _FROM_DATA.isdisjoint(map(last_name, calls))


def _is_expected(truth: Truth, source: PythonSource, item: ast.Subscript, key: str) -> bool:
    cases = (case.pattern for case in source.ancestors(item) if isinstance(case, ast.match_case))
    asked = (
        text for test in (*conditions(source, item), *cases) for text, _ in string_constants(test)
    )
    return key in asked or is_provoked(truth, source, item, KeyError)
