"""Keywords that the callee does not take."""

import ast
import sys
from collections.abc import Iterator

from factlint.api import (
    UNKNOWN,
    Absent,
    Answer,
    Evidence,
    File,
    Finding,
    Rule,
    Truth,
    nearest,
    validator,
)
from factlint.api.python import (
    STDLIB,
    Definition,
    PythonSource,
    callees,
    either,
    imported_packages,
    in_play,
    is_installed_package,
    is_parameter_name,
    is_spelled_anywhere,
    is_spelled_by,
    last_name,
    lookup_keyword,
    may_be_anything,
    may_take_any_keyword,
    named_callees,
    parameters_of_namesakes,
    purpose_of,
    python_source,
    removed_names,
    start_screening,
)

from .leads import doubted_calls, is_expected_to_fail

UNKNOWN_KEYWORD = Rule(
    "unknown-keyword",
    "A keyword argument that the function or class does not take",
    """\
Checks each keyword against the real signature: a function's, a method's and its overrides', a
constructor's, or the fields of a dataclass, an attrs class or a Pydantic model (which would drop
the value silently). `**kwargs` is followed for as long as it is only passed on.

```python
httpx.get(url, allow_redirects=True)   # httpx.get() has no parameter allow_redirects
httpx.get(url, follow_redirects=True)  # the repair
```

A call passes behind a version test or a handler of `TypeError`, and where `**kwargs` is stored,
searched or ignored, or a decorator may take the keyword.
""",
)


@validator(UNKNOWN_KEYWORD, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def unknown_keywords(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    doubted = doubted_calls(truth, source)
    fresh = set(in_play(truth, source, source.nodes(ast.keyword)))
    for keyword in source.nodes(ast.keyword):
        call = source.parents[keyword]
        if not keyword.arg or not isinstance(call, ast.Call):
            continue
        if call not in doubted and not (
            keyword in fresh and _is_suspect(truth, source, call, keyword.arg)
        ):
            continue
        answer = _lookup(truth, source, call, keyword.arg)
        if isinstance(answer, Absent) and not is_expected_to_fail(truth, source, call):
            callee = source.imported_name(call.func) or last_name(call)
            message = (
                f"{callee.removeprefix('builtins.').lstrip('.')}() has no parameter {keyword.arg}"
            )
            unused = set(answer.alternatives) - {given.arg for given in call.keywords}
            close = nearest(keyword.arg, unused) or nearest(keyword.arg, unused, threshold=0)
            yield UNKNOWN_KEYWORD.at(
                source.name_span(keyword), keyword.arg, message, answer.evidence, close
            )


def _is_suspect(truth: Truth, source: PythonSource, call: ast.Call, keyword: str) -> bool:
    """The analyser lets any keyword into `**kwargs`, or into a callee of unknown type."""
    packages = imported_packages(source)
    written = source.imported_name(call.func) or ""
    top = written.partition(".")[0]
    if is_installed_package(truth, top):
        return not is_spelled_by(truth, [top], keyword)
    if top in sys.stdlib_module_names:
        return not is_spelled_by(truth, [STDLIB], keyword)
    if found := named_callees(truth, source, call):
        answers = (lookup_keyword(truth, c.definition, keyword, c.receiver) for c in found)
        return all(isinstance(answer, Absent) for answer in answers)
    return not is_spelled_by(truth, packages, keyword) and not is_parameter_name(truth, keyword)


def _lookup(truth: Truth, source: PythonSource, call: ast.Call, keyword: str) -> Answer[Definition]:
    if found := callees(truth, source, call, keyword):
        return either([lookup_keyword(truth, c.definition, keyword, c.receiver) for c in found])
    if not truth.environment or not isinstance(call.func, ast.Attribute):
        return UNKNOWN
    if is_parameter_name(truth, keyword) or is_spelled_anywhere(truth, source, keyword):
        return UNKNOWN
    if may_take_any_keyword(truth, call.func.attr) or may_be_anything(truth, source, call.func):
        return UNKNOWN
    note = f"nothing named {call.func.attr}, here or in the repository, takes {keyword}"
    evidence = Evidence(truth.environment.prefix, None, note)
    return Absent(
        keyword, call.func.attr, (evidence,), parameters_of_namesakes(truth, call.func.attr)
    )
