"""Keywords that no signature rules out, but that nothing anywhere could read."""

import ast
import re
from collections.abc import Sequence

from factlint.api import UNKNOWN, Absent, Answer, Evidence, Truth, nearest
from factlint.api.frameworks import is_derived_name
from factlint.api.python import (
    BUILTIN_MEMBERS,
    Callee,
    Definition,
    Parameters,
    PythonSource,
    constructors,
    evidence_for,
    is_parameter_name,
    is_spelled_anywhere,
    is_used_beside_a_missing_package,
    last_name,
    may_be_anything,
    namesakes,
    variants,
)

_NEAR = 0.6
# Where more of a method's namesakes take `**kwargs`, its keywords are data, as a logger's are.
_MAX_OPEN_SHARE = 0.5


def is_only_a_keyword(truth: Truth, source: PythonSource, keyword: str) -> bool:
    """Whether the word is never spelled but to pass it: whoever takes it would have to name it."""
    if "__" in keyword or truth.defining(keyword) or is_parameter_name(truth, keyword):
        return False
    # `size=size` passes a local variable on, and reads no keyword.
    other_use = re.compile(rf"(?<![=\w]){re.escape(keyword)}\b(?! ?=[^=])")
    for path, text in truth.texts_mentioning(keyword):
        if not path.endswith((".md", ".rst")) and (
            not path.endswith(".py") or other_use.search(text)
        ):
            return False
    return not is_spelled_anywhere(truth, source, keyword)


def lookup_swallowed(
    truth: Truth, source: PythonSource, call: ast.Call, keyword: str, callees: Sequence[Callee]
) -> Answer[Definition]:
    """Such a keyword is absent if no callee takes `**kwargs`, or if it is a near miss of a
    parameter that the call leaves out."""
    if not truth.environment or not is_only_a_keyword(truth, source, keyword):
        return UNKNOWN
    if callees:
        functions = [function for callee in callees for function in _functions(truth, callee)]
        signatures = [Parameters.of(function.node) for function in functions]
        evidence = evidence_for(truth, callees[0].definition)
    elif isinstance(call.func, ast.Attribute) and not may_be_anything(truth, source, call.func):
        if is_used_beside_a_missing_package(truth, call.func.attr):
            return UNKNOWN
        signatures = list(namesakes(truth, call.func.attr))
        note = f"nothing named {call.func.attr}, here or in the repository, names {keyword}"
        evidence = Evidence(truth.environment.prefix, None, note)
    else:
        return UNKNOWN
    given = {other.arg for other in call.keywords}
    left_out = {name for each in signatures for name in each.names[len(call.args) :]} - given
    absent = Absent(keyword, last_name(call), (evidence,), tuple(sorted(left_out)))
    open_ones = sum(each.takes_any for each in signatures)
    if not callees and signatures and not open_ones:
        return absent
    is_vague = last_name(call) in BUILTIN_MEMBERS or open_ones > len(signatures) * _MAX_OPEN_SHARE
    if (is_vague and not callees) or not nearest(keyword, left_out, threshold=_NEAR):
        return UNKNOWN
    return UNKNOWN if is_derived_name(truth, keyword, source.path) else absent


def _functions(truth: Truth, callee: Callee) -> list[Definition]:
    definition = callee.definition
    if not definition.is_class:
        return variants(truth, definition)
    # A mock's keywords become its attributes, whatever they are.
    return [] if definition.name.endswith("Mock") else constructors(truth, definition) or []
