"""Names on mocks that look like assertions and check nothing."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Rule, Truth, fact, validator
from factlint.api.frameworks import Tracer
from factlint.api.python import (
    Definition,
    Function,
    PythonSource,
    argument,
    definitions_among,
    evidence_for,
    find_symbols,
    fixtures_named,
    last_name,
    own_members,
    python_source,
    returned_values,
    sources_mentioning,
)

from .findings import is_excused, report

FALSE_ASSERTION = Rule(
    "unknown-mock-assertion",
    "A name on a mock that looks like an assertion and is none",
    """\
A mock answers to any name, so an invented assertion can pass whatever the code did. This checks
names about calls and awaits, on objects that come from `Mock`, `patch`, `mocker` or a fixture that
returns one, against those that `unittest.mock` defines.

```python
assert send.called_once_with("hi")  # never checks anything
```

Call the real method as a statement: `send.assert_called_once_with("hi")`.

It cannot see mocks that arrive through other helpers' parameters.
""",
)

_LIKE_ASSERTION = re.compile(
    r"(assert|assret|asert|aseert|assrt)\w*?(?i:call|await|once)\w*"
    r"|(was_|is_|has_been_|have_been_)?(not_|never_)?(called|awaited)(_\w+)?"
    r"|(any|has)_(call|await)s?|(call|await)(s_count|ed_count|_counts)|times_called"
)
_MAKERS = re.compile(
    r"(unittest\.)?mock\.(mock\.)?((NonCallable)?(Magic|Async|Property)?Mock|create_autospec|mock_open)"
    r"|\w*mocker\.(\w*Mock|spy|\w*stub)"
)
_PATCHERS = re.compile(r"((unittest\.)?mock|\w*mocker)\.patch(\.object)?")


class _MockTracer(Tracer[bool]):
    def of_call(self, source: PythonSource, call: ast.Call) -> bool | None:
        callee = source.imported_name(call.func) or _on_mocker(call.func)
        is_made = _MAKERS.fullmatch(callee)
        is_from_mock = isinstance(call.func, ast.Attribute) and self.of(source, call.func.value)
        is_started = is_from_mock and last_name(call) == "start"
        return bool(is_made or is_started or _gives_mock(source, call)) or None

    def of_member(self, owner: bool, name: str) -> bool | None:
        return True

    def of_parameter(self, source: PythonSource, parameter: ast.arg) -> bool | None:
        function = source.scope(parameter)
        if not isinstance(function, Function):
            return None
        holders = (function, source.scope(function))
        marks = [m for holder in holders for m in getattr(holder, "decorator_list", ())]
        patched = sum(isinstance(mark, ast.Call) and _gives_mock(source, mark) for mark in marks)
        taken = [p for p in function.args.args if p.arg not in ("self", "cls")][:patched]
        return parameter in taken or self._from_fixture(source, parameter.arg)

    def _from_fixture(self, source: PythonSource, name: str) -> bool | None:
        for fixture in fixtures_named(self.truth, source, name)[:1]:
            found = [self.of(fixture.source, value) for value in returned_values(fixture)]
            return (bool(found) and all(found)) or None
        return None


def _on_mocker(callee: ast.expr) -> str:
    """The dotted name of something reached from pytest-mock's fixture."""
    if isinstance(callee, ast.Attribute):
        return (owner := _on_mocker(callee.value)) and f"{owner}.{callee.attr}"
    return callee.id if isinstance(callee, ast.Name) and callee.id.endswith("mocker") else ""


def _gives_mock(source: PythonSource, call: ast.Call) -> bool:
    """A patch makes a mock unless it is given the replacement."""
    callee = source.imported_name(call.func) or _on_mocker(call.func)
    replacement = argument(call, 2 if callee.endswith(".object") else 1, "new")
    factory = argument(call, None, "new_callable")
    is_mock = replacement is None and (factory is None or last_name(factory).endswith("Mock"))
    return is_mock and bool(_PATCHERS.fullmatch(callee))


@validator(
    FALSE_ASSERTION, files=["*.py"], mentions=["called", "awaited", "_call", "assert_"], priority=1
)
def mock_assertions(file: File, truth: Truth) -> Iterator[Finding]:
    source, tracer = python_source(file), _MockTracer(truth)
    for name in filter(_LIKE_ASSERTION.fullmatch, source.attributes):
        real = _real_members(truth)
        if not real or name in real:
            continue
        for node in source.attributes[name]:
            if type(node.ctx) is not ast.Load or not tracer.of(source, node.value):
                continue
            if not _is_declared(truth, name) and not is_excused(truth, source, node):
                # Most of these are a real assertion without its prefix.
                meant = (f"assert_{name}",) if f"assert_{name}" in real else tuple(real)
                absent = Absent(name, "", (evidence_for(truth, real["assert_called"]),), meant)
                message = f"mocks have no {name}, so this checks nothing"
                yield report(FALSE_ASSERTION, source.name_span(node), absent, message)


@fact
def _real_members(truth: Truth) -> dict[str, Definition]:
    names = ("NonCallableMock", "AsyncMockMixin")
    found = (cls for name in names for cls in find_symbols(truth, f"unittest.mock.{name}", "/"))
    classes = definitions_among(found)
    return {name: cls for cls in classes for name in own_members(cls) if name[0] != "_"}


def _is_declared(truth: Truth, name: str) -> bool:
    """The mock may stand for an object that has such a member, or be given one."""
    given = re.compile(rf"\b{name}=")
    return any(
        name in source.binders
        or given.search(source.file.text)
        or any(type(use.ctx) is ast.Store for use in source.attributes.get(name, ()))
        for source in sources_mentioning(truth, name)
    )
