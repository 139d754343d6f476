"""Keywords that the callee does not take."""

import ast
import sys
from collections.abc import Iterator

from factlint.api import (
    UNKNOWN,
    Absent,
    Answer,
    File,
    Finding,
    Rule,
    Truth,
    nearest,
    validator,
)
from factlint.api.frameworks import pandas_receivers
from factlint.api.packs import breaches, rules_in_force
from factlint.api.python import (
    STDLIB,
    Definition,
    PythonSource,
    all_in_play,
    callees,
    declared_members,
    definitions_of,
    either,
    imported_packages,
    in_play,
    is_in_sources,
    is_installed_package,
    is_parameter_name,
    last_name,
    lookup_keyword,
    named_callees,
    purpose_of,
    python_source,
    removed_names,
    start_screening,
    swallowed_keywords,
    types_of,
)

from .leads import doubted_calls, is_expected_to_fail
from .precedent import tempered
from .swallowed import lookup_swallowed
from .unpacked import unpacked_keys

UNKNOWN_KEYWORD = Rule(
    "unknown-keyword",
    "A keyword argument that the function or class does not take",
    """\
Checks each keyword against the real signature: a function's, a method's and its overrides', a
constructor's, or the fields of a dataclass, an attrs class or a Pydantic model (which would drop
the value silently). `**kwargs` is followed for as long as it is only passed on, and the keys of a
dictionary that is written out and unpacked count as keywords.

```python
httpx.get(url, allow_redirects=True)   # httpx.get() has no parameter allow_redirects
httpx.get(url, follow_redirects=True)  # the repair
```

A call passes behind a version test or a handler of `TypeError`, and where `**kwargs` is stored,
searched or ignored, or a decorator may take the keyword. Even then, a keyword that nothing anywhere
reads is reported if it is a near miss of a parameter that the call leaves out.
It only warns where the project already passed the same keyword three times before the change.
""",
)

_PASSING_ON = ("partial", "to_thread", "add_middleware")
_ASGI = frozenset(("fastapi", "starlette"))


@validator(UNKNOWN_KEYWORD, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def unknown_keywords(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    doubted = doubted_calls(truth, source)
    fresh = set(all_in_play(truth, source, ast.keyword))
    swallowed = set(swallowed_keywords(truth, source, sorted(fresh, key=source.span)))
    doubted |= _refused_by_pandas(truth, source, fresh)
    for keyword in source.nodes(ast.keyword):
        written = source.parents[keyword]
        if not keyword.arg or not isinstance(written, ast.Call):
            continue
        call = _meant_call(source, written)
        is_suspect = (
            written in doubted
            or (keyword in fresh and _is_suspect(truth, source, call, keyword.arg))
            or (
                (keyword in swallowed or call is not written)
                and _is_refused(truth, source, call, keyword.arg)
            )
        )
        if is_suspect:
            yield from _judged(truth, source, written, keyword.arg, keyword)
    for keyword in source.nodes(ast.keyword):
        written = source.parents[keyword]
        if not keyword.arg and isinstance(written, ast.Call):
            for name, key in unpacked_keys(source, keyword.value):
                is_fresh = keyword in fresh or in_play(truth, source, [key])
                if is_fresh and (written in doubted or _is_suspect(truth, source, written, name)):
                    yield from _judged(truth, source, written, name, key)


def _judged(
    truth: Truth, source: PythonSource, written: ast.Call, keyword: str, place: ast.AST
) -> Iterator[Finding]:
    call = _meant_call(source, written)
    answer = _lookup(truth, source, call, keyword)
    if not isinstance(answer, Absent) or is_expected_to_fail(truth, source, written):
        return
    if _is_only_deprecated(truth, source, place):
        return
    callee = source.imported_name(call.func) or last_name(call)
    message = f"{callee.removeprefix('builtins.').lstrip('.')}() has no parameter {keyword}"
    unused = set(answer.alternatives) - {given.arg for given in call.keywords}
    close = nearest(keyword, unused) or nearest(keyword, unused, threshold=0)
    found = UNKNOWN_KEYWORD.at(source.name_span(place), keyword, message, answer.evidence, close)
    yield tempered(truth, found, answer, _like_calls, last_name(written), f"{keyword}=")


def _like_calls(truth: Truth, source: PythonSource, callee: str, keyword: str) -> Iterator[object]:
    for given in source.keywords.get(keyword, ()):
        call = source.parents[given]
        if not isinstance(call, ast.Call) or last_name(call) != callee:
            continue
        if not is_expected_to_fail(truth, source, call):
            yield _lookup(truth, source, call, keyword)


def _is_only_deprecated(truth: Truth, source: PythonSource, keyword: ast.AST) -> bool:
    """A built-in pack knows that the installed version still takes it, through `**kwargs`."""
    found = breaches(truth, source.file, rules_in_force(truth, source.path))
    rules = (breach.broken for breach in found if breach.site.node is keyword)
    return any(each.status == "deprecated" and not each.rule.origin for each in rules)


def _refused_by_pandas(
    truth: Truth, source: PythonSource, fresh: set[ast.keyword]
) -> set[ast.Call]:
    """The calls with a keyword that the method lacks, on values that the analyser lost."""
    calls = {
        call.func: call
        for keyword in fresh
        if isinstance(call := source.parents[keyword], ast.Call)
        and isinstance(call.func, ast.Attribute)
    }
    return {
        calls[use]
        for use, classes in pandas_receivers(truth, source, calls).items()
        for cls in classes
        for method in declared_members(truth, cls, use.attr)[-1:]
        for keyword in calls[use].keywords
        if keyword.arg and isinstance(lookup_keyword(truth, method, keyword.arg, cls), Absent)
    }


def _meant_call(source: PythonSource, call: ast.Call) -> ast.Call:
    """`partial(f, x=1)` claims what `f(x=1)` does."""
    if not call.args or last_name(call) not in _PASSING_ON:
        return call
    first, name = call.args[0], source.imported_name(call.func)
    if isinstance(first, ast.Name | ast.Attribute) and (
        name in ("functools.partial", "asyncio.to_thread")
        or (last_name(call) == "add_middleware" and not _ASGI.isdisjoint(imported_packages(source)))
    ):
        return ast.Call(first, call.args[1:], call.keywords)
    return call


def _is_refused(truth: Truth, source: PythonSource, call: ast.Call, keyword: str) -> bool:
    """By the definition that the call names, which costs less than finding its overrides."""
    assert isinstance(call.func, ast.Name | ast.Attribute)
    owner = getattr(call.func, "value", None)
    cls = types_of(truth, source, [owner])[0][0] if isinstance(owner, ast.Name) else None
    receiver = cls if isinstance(cls, Definition) and cls.is_class else None
    return any(
        isinstance(found, Definition)
        and isinstance(lookup_keyword(truth, found, keyword, receiver, _given(call)), Absent)
        for found in definitions_of(truth, source, [call.func])[0]
    )


def _given(call: ast.Call) -> frozenset[str] | None:
    names = [keyword.arg or "" for keyword in call.keywords]
    return frozenset(names) if all(names) else None


def _is_suspect(truth: Truth, source: PythonSource, call: ast.Call, keyword: str) -> bool:
    """The analyser lets any keyword into `**kwargs`, or into a callee of unknown type."""
    packages = imported_packages(source)
    written = source.imported_name(call.func) or ""
    top = written.partition(".")[0]
    if is_installed_package(truth, top):
        return not is_in_sources(truth, [top], keyword)
    if top in sys.stdlib_module_names:
        return not is_in_sources(truth, [STDLIB], keyword)
    if found := named_callees(truth, source, call):
        answer = either([lookup_keyword(truth, c.definition, keyword, c.receiver) for c in found])
        return isinstance(answer, Absent) or (
            answer is UNKNOWN and not is_parameter_name(truth, keyword)
        )
    return not is_in_sources(truth, packages, keyword) and not is_parameter_name(truth, keyword)


def _lookup(truth: Truth, source: PythonSource, call: ast.Call, keyword: str) -> Answer[Definition]:
    found, given = callees(truth, source, call, keyword), _given(call)
    answer = either(
        [lookup_keyword(truth, c.definition, keyword, c.receiver, given) for c in found]
    )
    if answer is UNKNOWN and call in source.parents:
        return lookup_swallowed(truth, source, call, keyword, found)
    return answer
