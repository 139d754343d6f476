"""The keys of a dictionary that is declared, written out, or returned by a call."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present, either
from factlint.truth.edits import Edit, Withdrawn, line_changes
from factlint.truth.python.calls.callees import callees
from factlint.truth.python.members.lookup import evidence_for
from factlint.truth.python.members.outside import is_replaced_from_outside
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.resolution.definitions import Definition, own_members
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.symbols import ancestry
from factlint.truth.python.resolution.variables import own_definitions
from factlint.truth.python.syntax.source import (
    Function,
    PythonSource,
    last_name,
    sources_mentioning,
)
from factlint.truth.truth import Truth

_MAX_STEPS = 6
_RARE = 3
_KEY = re.compile(r"""["'](\w+)["']: |\(\?P<(\w+)>""")
_READING = ("get", "items", "keys", "values")


def declared_key(truth: Truth, cls: Definition, key: str) -> Answer[None]:
    """Whether a `TypedDict`, or one that derives from it, has the key."""
    if not cls.is_class or not is_typed_dict(truth, cls):
        return UNKNOWN
    family = [ancestry(truth, kin) for kin in (cls, *repository_subclasses(truth, cls))]
    if any(key in kin.member_names() for kin in family):
        return Present(None)
    options = (k.arg for base in family[0].classes for k in getattr(base.node, "keywords", ()))
    if "extra_items" in options or not all(is_typed_dict(truth, kin.classes[0]) for kin in family):
        return UNKNOWN
    keys = (name for base in family[0].classes for name in own_members(base) if name[:2] != "__")
    return Absent(key, cls.name, (evidence_for(truth, cls),), tuple(keys))


def required_keys(truth: Truth, cls: Definition) -> set[str]:
    return {
        last_name(step.target)
        for base in ancestry(truth, cls).classes
        if isinstance(base.node, ast.ClassDef) and not base.node.keywords
        for step in base.node.body
        if isinstance(step, ast.AnnAssign) and "NotRequired" not in ast.unparse(step.annotation)
    }


def is_typed_dict(truth: Truth, cls: Definition) -> bool:
    unread = ancestry(truth, cls).unread
    return bool(unread) and all(name.endswith(".TypedDict") for name in unread)


def written_key(
    truth: Truth, source: PythonSource, value: ast.expr, key: str, steps: int = 0
) -> Answer[None]:
    """Whether a dictionary display has the key, if nothing on its way here can have added one."""
    if steps > _MAX_STEPS:
        return UNKNOWN
    earlier: list[tuple[PythonSource, ast.expr | None]] = []
    match value:
        case ast.Dict(keys) if keys and all(isinstance(each, ast.Constant) for each in keys):
            names = tuple(str(getattr(each, "value", "")) for each in keys)
            place = Evidence(source.path, value.lineno, "the dictionary is written out here")
            return Present(None) if key in names else Absent(key, "", (place,), names)
        case ast.Await(ast.Call() as call) | (ast.Call() as call):
            for function in _functions(truth, source, call):
                is_plain = isinstance(function.node, Function) and not function.node.decorator_list
                results = returned_values(function) if is_plain else []
                earlier += [(function.source, result) for result in results or (None,)]
            answer = _key_of_any(truth, earlier, key, steps)
            is_sure = isinstance(answer, Absent) and not is_replaced_from_outside(
                truth, last_name(call)
            )
            return answer if is_sure else UNKNOWN
        case ast.Name() | ast.Attribute():
            variables = _variables(truth, source, value)
            earlier = [(variable.source, variable.value) for variable in variables]
            answer = _key_of_any(truth, earlier, key, steps)
            is_sure = isinstance(answer, Absent) and all(_is_only_read(truth, v) for v in variables)
            return answer if is_sure else UNKNOWN
    return UNKNOWN


def _functions(truth: Truth, source: PythonSource, call: ast.Call) -> list[Definition]:
    """None where the file may patch the name. Only a rare method is worth asking the analyser."""
    name = last_name(call)
    if not (homes := truth.defining(name)) or any(text.endswith(name) for text in source.strings):
        return []
    if isinstance(call.func, ast.Attribute) and not source.imported_name(call.func):
        is_likely = len(homes) <= _RARE and all("return {" in truth.text(path) for path in homes)
        return [callee.definition for callee in callees(truth, source, call)] if is_likely else []
    return [found for found in own_definitions(truth, source, call.func) if not found.owner]


def _key_of_any(
    truth: Truth, values: list[tuple[PythonSource, ast.expr | None]], key: str, steps: int
) -> Answer[None]:
    return either([written_key(truth, s, v, key, steps + 1) if v else UNKNOWN for s, v in values])


def _variables(truth: Truth, source: PythonSource, name: ast.expr) -> list[Definition]:
    """The bindings of a variable of this file, or of one that is imported."""
    if source.imported_name(name):
        return own_definitions(truth, source, name)
    return [Definition(source, binder) for binder in source.bindings(name)]


def _is_only_read(truth: Truth, variable: Definition) -> bool:
    source, name = variable.source, variable.name
    statement = source.parents[variable.node]
    if isinstance(statement, ast.withitem | ast.NamedExpr) or getattr(statement, "targets", ())[1:]:
        return False
    if isinstance(scope := source.scope(variable.node), Function):
        results = [step.value for step in source.returns(scope)]
        return all(_reads(source, r) or r in results for r in source.reads_of(variable.node, name))
    # A string may name it for a patch or for `getattr`.
    return not variable.owner and all(
        all(_reads(user, use) for use in user.uses(name))
        and not any(name in text for text in user.strings)
        for user in sources_mentioning(truth, name)
    )


def _reads(source: PythonSource, use: ast.expr) -> bool:
    match source.parents[use]:
        case ast.Subscript(ctx=ast.Load()) | ast.Compare() | ast.keyword(arg=None):
            return True
        case ast.For() | ast.comprehension() | ast.If() | ast.UnaryOp() | ast.FormattedValue():
            return True
        case ast.Attribute(attr=method):
            return method in _READING
    return False


def removed_keys(edit: Edit) -> Iterator[Withdrawn]:
    """Keys that went from a file's dictionary displays, and names of groups from its patterns."""
    if not edit.path.endswith(".py") or not edit.before or not edit.after:
        return
    with contextlib.suppress(Unreadable):
        changed = "\n".join(line_changes(edit.before, edit.after).texts)
        for written in _KEY.finditer(changed):
            if edit.after.text.count(written[0]) < edit.before.text.count(written[0]):
                key, line = written[1] or written[2], edit.before.find(written[0], 1).line
                yield Withdrawn(key, line, rf"""(\[|group\()["']{key}["']""")
