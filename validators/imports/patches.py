"""Targets of `mock.patch`, pytest-mock and `monkeypatch` that do not exist."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Span, Truth, Unchecked, nearest, validator
from factlint.api.frameworks import is_derived_name
from factlint.api.python import (
    Definition,
    Meanings,
    Module,
    PythonSource,
    absent_at_run_time,
    argument,
    is_guarded,
    last_name,
    lookup_dotted,
    lookup_member,
    purpose_of,
    python_source,
    removed_names,
    resolve,
)

from .literals import text_of
from .references import REFERENCE, false_reference
from .rules import UNKNOWN_REFERENCE

_MOCK = re.compile(r"(?:unittest\.mock|(?:\w+\.)*mock|asynctest)\.(patch(?:\.\w+)?)")
_FIXTURE = re.compile(r"(?:\w+\.)*\w*mocker\.(patch(?:\.\w+)?|spy)")
_MONKEYPATCH = re.compile(r"(?i)(?:\w+\.)*\w*monkey\w*(?:\(\))?\.(setattr|delattr)")
_MULTIPLE_OPTIONS = {"target", "spec", "create", "spec_set", "autospec", "new_callable"}


@validator(
    UNKNOWN_REFERENCE, files=["*.py"], mentions=["patch", "mocker"], stranded_by=[removed_names]
)
def unknown_patch_targets(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    source = python_source(file)
    calls = source.calls("patch", "object", "multiple", "dict", "spy", "setattr", "delattr")
    patches = [(call, kind) for call in calls if (kind := _kind(source, call))]
    created = {
        text.rpartition(".")[2]
        for call, _ in patches
        if _creates(call)
        for given in call.args[:2]
        if (text := source.string(given))
    }
    for call, kind in patches:
        for target, name, span in _targets(truth, source, call, kind):
            may_lack = name in created or _creates(call)
            is_mock = kind.startswith("patch")
            if isinstance(target, str):
                found = list(_by_name(truth, span, target, "" if may_lack else name, is_mock))
            elif may_lack:
                continue
            else:
                found = list(_by_object(truth, source, span, target, name, is_mock))
            if found and not any(
                is_guarded(truth, source, call, error) for error in (AttributeError, ImportError)
            ):
                yield from found


def _kind(source: PythonSource, call: ast.Call) -> str | None:
    """`patch`, `patch.object`, `setattr` and so on, if the call is to one of them."""
    if found := _MOCK.fullmatch(source.imported_name(call.func) or ""):
        return found[1]
    if not isinstance(call.func, ast.Attribute):
        return None
    written = ast.unparse(call.func)
    if found := _FIXTURE.fullmatch(written) or _MONKEYPATCH.fullmatch(written):
        return found[1]
    # `with monkeypatch.context() as m`
    maker = ast.unparse(source.value(call.func.value)).removesuffix(".context()")
    found = _MONKEYPATCH.fullmatch(f"{maker}.{call.func.attr}")
    return found[1] if found else None


def _creates(call: ast.Call) -> bool:
    for keyword in call.keywords:
        strict = {"create": False, "raising": True}.get(keyword.arg or "")
        is_strict = isinstance(keyword.value, ast.Constant) and keyword.value.value is strict
        if strict is not None and not is_strict:
            return True
    return last_name(call) == "setattr" and len(call.args) > 3


def _targets(
    truth: Truth, source: PythonSource, call: ast.Call, kind: str
) -> Iterator[tuple[str | ast.expr, str, Span]]:
    """Each owner, as a dotted name or an expression, with the member that is replaced on it."""
    if (first := argument(call, 0, "target", "in_dict", "obj")) is None:
        return
    dotted = text_of(truth, source, first)
    if kind == "patch.multiple":
        for keyword in call.keywords:
            if keyword.arg and keyword.arg not in _MULTIPLE_OPTIONS:
                yield dotted or first, keyword.arg, source.name_span(keyword)
    elif dotted is not None:
        owner, _, name = dotted.rpartition(".")
        if kind in ("patch", "patch.dict", "setattr", "delattr") and owner:
            yield owner, name, source.span(first)
    elif kind in ("patch.object", "spy", "setattr", "delattr"):
        second = argument(call, 1, "attribute", "name")
        # `setattr(dotted, value)` may have a computed name and a string for its value.
        is_value = kind == "setattr" and len(call.args) + len(call.keywords) < 3
        if second and not is_value and (name := source.string(second) or "").isidentifier():
            yield first, name, source.span(second)


def _by_name(
    truth: Truth, span: Span, owner: str, name: str, is_mock: bool
) -> Iterator[Finding | Unchecked]:
    owner = owner.replace(":", ".")
    if not REFERENCE.fullmatch(owner):
        return
    answer = lookup_dotted(truth, owner, span.path)
    absent = answer if isinstance(answer, Absent) else None
    if isinstance(answer, Present) and name.isidentifier():
        absent = _missing(truth, span.path, _exact(truth, answer.value), name, is_mock)
    if absent:
        yield from false_reference(truth, span, f"{owner}.{name}".rstrip("."), absent)


def _by_object(
    truth: Truth, source: PythonSource, span: Span, target: ast.expr, name: str, is_mock: bool
) -> Iterator[Finding]:
    owners = _exact(truth, resolve(truth, source, target))
    absent = _missing(truth, source.path, owners, name, is_mock)
    if absent and purpose_of(truth, source.path) != "data":
        close = nearest(name, absent.alternatives)
        yield UNKNOWN_REFERENCE.at(
            span, name, f"{absent.owner} has no {name}", absent.evidence, close
        )


def _exact(truth: Truth, meanings: Meanings) -> Meanings:
    """A variable that is given one plain call of a class has that class's members."""
    if len(meanings) != 1 or not isinstance(variable := meanings[0], Definition):
        return meanings
    made = variable.value
    is_entered = isinstance(variable.source.parents[variable.node], ast.withitem)
    if is_entered or not isinstance(made, ast.Call):
        return meanings
    classes = resolve(truth, variable.source, made.func)
    is_plain = all(isinstance(cls, Definition) and cls.is_class for cls in classes)
    makes_others = is_plain and any(
        isinstance(new := lookup_member(truth, (cls,), "__new__"), Present)
        and any(isinstance(found, Definition) and found.path.endswith(".py") for found in new.value)
        for cls in classes
    )
    return classes if is_plain and not makes_others else meanings


def _missing(truth: Truth, path: str, owners: Meanings, name: str, is_mock: bool) -> Absent | None:
    module = owners[0] if len(owners) == 1 and isinstance(owners[0], Module) else None
    if module and is_mock and hasattr(builtins, name):
        # `patch` adds a builtin to a module that lacks it.
        return None
    answer = lookup_member(truth, owners, name)
    if isinstance(answer, Absent):
        return answer if module or not is_derived_name(truth, name, path) else None
    return absent_at_run_time(truth, module, name) if module else None
