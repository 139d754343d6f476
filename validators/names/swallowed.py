"""Keywords that no signature rules out, but that nothing anywhere could read."""

import ast
import re
from collections.abc import Sequence

from factlint.api import UNKNOWN, Absent, Answer, Evidence, Truth, nearest
from factlint.api.frameworks import is_derived_name
from factlint.api.python import (
    Callee,
    Definition,
    Parameters,
    PythonSource,
    ancestry,
    classes_among,
    constructors,
    definitions_among,
    definitions_of,
    evidence_for,
    is_parameter_name,
    is_spelled_anywhere,
    is_used_beside_a_missing_package,
    last_name,
    may_be_anything,
    namesakes,
    types_of,
    variants,
)

_NEAR = 0.6
_TAKE_DATA = ("format", "update")
# Where more of a method's namesakes take `**kwargs`, its keywords are data, as a logger's are.
_MAX_OPEN_SHARE = 0.5


def lookup_swallowed(
    truth: Truth, source: PythonSource, call: ast.Call, keyword: str, callees: Sequence[Callee]
) -> Answer[Definition]:
    """A keyword that nothing reads is absent if it is a near miss of a parameter which the call
    leaves out or, on an unknown receiver, if no method of that name takes `**kwargs`."""
    if not callees and isinstance(
        absent := _on_unknown_receiver(truth, source, call, keyword), Absent
    ):
        return absent
    if not (callees := callees or _declared_callees(truth, source, call)):
        return UNKNOWN
    functions = [function for callee in callees for function in _functions(truth, callee)]
    left_out = _left_out(call, [Parameters.of(function.node) for function in functions])
    if not nearest(keyword, left_out, threshold=_NEAR) or not _is_unread(truth, source, keyword):
        return UNKNOWN
    return Absent(keyword, last_name(call), (evidence_for(truth, callees[0].definition),), left_out)


def _declared_callees(truth: Truth, source: PythonSource, call: ast.Call) -> list[Callee]:
    """A protocol's method or an object's `__call__`, if it is closed. What runs may take more."""
    if not isinstance(call.func, ast.Name | ast.Attribute):
        return []
    found = definitions_among(definitions_of(truth, source, [call.func])[0])
    if not any(each.is_function or each.is_class for each in found):
        classes = classes_among(types_of(truth, source, [call.func])[0])
        found = [method for cls in classes for method in ancestry(truth, cls).find("__call__")]
    is_closed = not any(Parameters.of(each.node).takes_any for each in found)
    return list(map(Callee, found)) if is_closed else []


def _on_unknown_receiver(
    truth: Truth, source: PythonSource, call: ast.Call, keyword: str
) -> Answer[Definition]:
    method = call.func
    if not truth.environment or not isinstance(method, ast.Attribute) or method.attr in _TAKE_DATA:
        return UNKNOWN
    if not _is_unread(truth, source, keyword) or may_be_anything(truth, source, method):
        return UNKNOWN
    # What a hook serves, such as a mark of pytest's, need not be any function of that name.
    owners = classes_among(types_of(truth, source, [method.value])[0])
    if any(ancestry(truth, owner).find("__getattr__") for owner in owners):
        return UNKNOWN
    signatures = namesakes(truth, method.attr)
    if not signatures or is_used_beside_a_missing_package(truth, method.attr):
        return UNKNOWN
    left_out = _left_out(call, signatures)
    open_share = sum(each.takes_any for each in signatures) / len(signatures)
    if open_share > (_MAX_OPEN_SHARE if nearest(keyword, left_out, threshold=_NEAR) else 0):
        return UNKNOWN
    note = f"nothing named {method.attr}, here or in the repository, names {keyword}"
    return Absent(keyword, method.attr, (Evidence(truth.environment.prefix, None, note),), left_out)


def _left_out(call: ast.Call, signatures: Sequence[Parameters]) -> tuple[str, ...]:
    unfilled = (each.names[min(len(call.args), each.positional) :] for each in signatures)
    names = {name for rest in unfilled for name in rest}
    return tuple(sorted(names - {given.arg for given in call.keywords}))


def _is_unread(truth: Truth, source: PythonSource, keyword: str) -> bool:
    """Whether the word is never spelled but to pass it: whoever takes it would have to name it."""
    if not truth.environment or "__" in keyword or is_parameter_name(truth, keyword):
        return False
    # `size=size` passes a local variable on, and reads no keyword.
    word = re.escape(keyword)
    other_use = re.compile(rf"{word}(?<![=\w]{word})\b(?! ?=[^=])")
    for path, text in truth.texts_mentioning(keyword):
        is_prose = path.endswith((".md", ".rst"))
        if not is_prose and (not path.endswith(".py") or other_use.search(text)):
            return False
    is_derived = is_derived_name(truth, keyword, source.path)
    return not is_derived and not is_spelled_anywhere(truth, source, keyword)


def _functions(truth: Truth, callee: Callee) -> list[Definition]:
    definition = callee.definition
    if not definition.is_class:
        return variants(truth, definition)
    # A mock's keywords become its attributes, whatever they are.
    return [] if definition.name.endswith("Mock") else constructors(truth, definition) or []
