"""Literal keys that a dictionary or an enum does not have."""

import ast
import re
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
    call_taking,
    classes_among,
    conditions,
    declared_key,
    declared_types,
    either,
    evidence_for,
    given_values,
    is_spelled_by,
    last_name,
    not_none,
    operands,
    package_of,
    purpose_of,
    python_source,
    removed_keys,
    removed_names,
    required_keys,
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

A dictionary may hold more than its `TypedDict` says. So a key passes if the repository spells it
beside the declared ones, as in a display, a list or a query. It is a warning if the value comes
from JSON, a cast or a library.

A key that is written and that nothing reads is an error in place of a required key that is read.
It is a warning in place of any other, and as a near miss.

A read passes after a test for the key, and under a handler of `KeyError`.
""",
)
_NEAR = 0.6
_PROSE = (".md", ".rst")
_COLUMNS = re.compile(r'(?i)^\s*(select|with|create table)\s|\breturning\s|": |\w,\w|\(\?P<')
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
            yield from _slip(truth, source, item.slice, answer, set(), set())
            continue
        answer = _written(truth, source, item.value, key)
        if answer is UNKNOWN and item in doubted:
            answer = _declared(truth, source, item.value, key)
            if not isinstance(answer, Absent) or _may_be_written(truth, source, answer):
                continue
            if _is_filled_here(source, item.value, key) or _is_given_with(truth, source, item, key):
                continue
            severity = "warning" if _is_from_data(truth, source, item.value, answer) else None
        if isinstance(answer, Absent) and not _is_expected(truth, source, item, key):
            yield _finding(source, item.slice, answer, severity)
    for table in doubted_nodes(truth, source, ast.Dict, "key", "call"):
        keys = [key for key in table.keys if key and isinstance(key, ast.Constant)]
        given = [str(key.value) for key in keys]
        for cls in _annotated_as(truth, source, table) if len(keys) == len(table.keys) else ():
            answers = [declared_key(truth, cls, key) for key in given]
            missing = required_keys(truth, cls).difference(given)
            # With fewer extra keys than it lacks, it is of another shape, or is filled later.
            displaced = (
                missing if len(missing) <= sum(isinstance(a, Absent) for a in answers) else ()
            )
            for node, answer in zip(keys, answers, strict=True):
                yield from _slip(truth, source, node, answer, set(given), set(displaced))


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
    given: set[str],
    displaced: set[str],
) -> Iterator[Finding]:
    """An extra key does no harm, unless it stands where another was meant."""
    if not isinstance(answer, Absent):
        return
    is_near = nearest(answer.name, set(answer.alternatives) - given, threshold=_NEAR)
    if (displaced or is_near) and not _may_be_read(truth, answer):
        is_sure = not _is_a_librarys(answer) and any(_is_needed(truth, k) for k in displaced)
        yield _finding(source, key, answer, None if is_sure else "warning")


def _is_needed(truth: Truth, key: str) -> bool:
    """Whether some code would fail without the key."""
    holders = (u.parents[n] for u in sources_mentioning(truth, key) for n in u.strings.get(key, ()))
    return any(isinstance(h, ast.Subscript) and isinstance(h.ctx, ast.Load) for h in holders)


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
        if not path.endswith((".py", *_PROSE)) and _spells_beside(text, key, declared):
            return True
    for user in sources_mentioning(truth, key):
        is_near = user is source or any(
            word in user.file.text for word in (absent.owner, *declared)
        )
        for node in user.strings.get(key, ()):
            holder = user.parents[node]
            if declared.intersection(map(user.string, getattr(holder, "elts", ()))):
                return True
            if user.value_under(node) and isinstance(holder, ast.Dict):
                is_merged = None in holder.keys or not isinstance(
                    user.parents[holder], ast.Assign | ast.Return
                )
                if declared.intersection(map(user.string, holder.keys)) or (is_near and is_merged):
                    return True
            elif is_near and (_is_stored(user, node) or last_name(holder) == "setdefault"):
                return True
        # A query, a header or a document names the columns of rows.
        texts = (text for text in user.strings if _COLUMNS.search(text))
        if any(_spells_beside(text, key, declared) for text in texts):
            return True
        makers = (last_name(user.parents[keyword]) for keyword in user.keywords.get(key, ()))
        if is_near and not {"dict", "update"}.isdisjoint(makers):
            return True
    return False


def _spells_beside(text: str, key: str, declared: set[str]) -> bool:
    words = set(re.findall(r"\w+", text)) if key in text else set()
    return key in words and not words.isdisjoint(declared)


def _is_given_with(truth: Truth, source: PythonSource, item: ast.Subscript, key: str) -> bool:
    """Whether the value may be made by a call that names the key, whatever it is annotated as."""
    parameters = (source.parents[binder] for binder in source.bindings(item.value))
    if any(getattr(held, "kwarg", None) in source.bindings(item.value) for held in parameters):
        return any(key in user.keywords for user in sources_mentioning(truth, key))
    values = given_values(truth, source, item.value)
    return any(k.arg == key for _, given in values for k in getattr(given, "keywords", ()))


def _is_filled_here(source: PythonSource, value: ast.expr, key: str) -> bool:
    """Whether the file gives this very dictionary keys that it computes, or has another do so."""
    stores = (item for item in source.nodes(ast.Subscript) if isinstance(item.ctx, ast.Store))
    filled = [item.value for item in stores if not isinstance(item.slice, ast.Constant)]
    filled += [use.value for use in source.uses("update", "setdefault") if hasattr(use, "value")]
    filled += [step.target for step in source.nodes(ast.AugAssign)]
    calls = filter(None, (call_taking(source, node) for node in source.strings[key]))
    filled += [given for call in calls for given in operands(call)]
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
    # The outcome of a test may be kept in a flag.
    holders = (source.parents[node] for node in source.strings[key])
    tests = (held for held in holders if isinstance(held, ast.Compare))
    is_tested = any(
        isinstance(source.parents[test], ast.Assign) and source.scope(test) is source.scope(item)
        for test in tests
    )
    is_tested |= any(".keys()" in ast.unparse(test) for test in conditions(source, item))
    return key in asked or is_tested or is_provoked(truth, source, item, KeyError)
