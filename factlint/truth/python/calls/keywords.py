"""Whether a function or class takes a keyword, following `**kwargs` that is only passed on."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, replace

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present, either
from factlint.truth.frameworks.extensions import is_abbreviation, must_be_named
from factlint.truth.python.locations.distributions import describe_origin
from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.members.dynamics import metaclasses
from factlint.truth.python.members.outside import is_set_by_repository, is_written_around
from factlint.truth.python.resolution.decorators import wrappers
from factlint.truth.python.resolution.definitions import Definition, own_members, self_class
from factlint.truth.python.resolution.functions import returned_values
from factlint.truth.python.resolution.records import (
    declares_record,
    field_names,
    is_record_maker,
    named_tuple_fields,
    takes_field,
)
from factlint.truth.python.resolution.symbols import ancestry, bindings_for_python, resolve
from factlint.truth.python.resolution.twins import source_twin
from factlint.truth.python.syntax.expressions import callee_of, decorator_names, unpacks
from factlint.truth.python.syntax.source import Function, PythonSource, last_name
from factlint.truth.python.words.vocabulary import is_spelled_by, package_of
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_MAX_FORWARDS = 8
_BY_KEY = ("pop", "get", "setdefault")


def lookup_keyword(
    truth: Truth,
    callee: Definition,
    keyword: str,
    receiver: Definition | None = None,
    given: frozenset[str] | None = None,
) -> Answer[Definition]:
    """`receiver` is the class of the object that a method is called on, and `given` all the
    keywords of the call, if they are known."""
    return _Search(truth, keyword, receiver, 0, given).callee(callee)


def constructors(truth: Truth, cls: Definition) -> list[Definition] | None:
    """The methods that calling the class runs. A class among them stands for a constructor that
    is made from its fields. None if that cannot be told."""
    lineage = ancestry(truth, cls)
    for metaclass in metaclasses(truth, cls):
        if metaclass is None or ancestry(truth, metaclass).find("__call__")[:1] != _type_call(
            truth, metaclass
        ):
            return None
        if not is_installed(metaclass.path) and _writes_a_constructor(metaclass):
            return None
    if any(map(_makes_another_class, lineage.find("__new__"))):
        return None
    found = [new for new in lineage.find("__new__") if not _takes_anything(new)]
    for base in lineage.classes:
        # A base that cannot be read may come before this one.
        if len(ancestry(truth, base).unread) < len(lineage.unread):
            return None
        if methods := own_members(base).get("__init__"):
            return [*found, *(Definition(base.source, method) for method in methods)]
        if declares_record(base) or is_record_maker(truth, base):
            return [*found, cls]
        assert isinstance(base.node, ast.ClassDef)
        if base.node.decorator_list and not is_stdlib_stub(base.path):
            return None
    return None if lineage.unread or (lineage.find("__new__") and not found) else found


def variants(truth: Truth, function: Definition) -> list[Definition]:
    """The definitions under the function's name in its scope. Overloads count where, as in a stub,
    nothing else says what it takes."""
    source = function.source
    nodes = source.bound_in(source.scope(function.node), function.name)
    nodes = bindings_for_python(truth, source, nodes)
    real = [node for node in nodes if "overload" not in decorator_names(node)]
    is_explicit = real and all(isinstance(n, Function) and not n.args.kwarg for n in real)
    return [Definition(source, node) for node in (real if is_explicit else nodes)]


@fact
def _searched(
    truth: Truth,
    callee: Definition,
    keyword: str,
    receiver: Definition | None,
    depth: int,
    given: frozenset[str] | None,
) -> Answer[Definition]:
    """Overloads and forwards meet again and again, so each step is remembered."""
    return _Search(truth, keyword, receiver, depth, given).search(callee)


@dataclass(frozen=True)
class _Search:
    truth: Truth
    keyword: str
    receiver: Definition | None
    depth: int
    given: frozenset[str] | None

    def callee(self, callee: Definition) -> Answer[Definition]:
        return _searched(self.truth, callee, self.keyword, self.receiver, self.depth, self.given)

    def search(self, callee: Definition) -> Answer[Definition]:
        if self.depth > _MAX_FORWARDS:
            return UNKNOWN
        if callee.is_function:
            return either([self._function(each) for each in variants(self.truth, callee)])
        if (fields := named_tuple_fields(callee)) is not None:
            return Present(callee) if self.keyword in fields else self._absent(callee, fields)
        methods = constructors(self.truth, callee) if callee.is_class else None
        if methods is None:
            return UNKNOWN
        inside = replace(self, receiver=callee)
        answers = [inside._fields(m) if m.is_class else inside._function(m) for m in methods]
        return either(answers or [self._absent(callee, [])])

    def _function(self, function: Definition) -> Answer[Definition]:
        if not function.is_function:
            return UNKNOWN
        answer = self._signature(function)
        if not isinstance(answer, Present) and (twin := source_twin(self.truth, function)):
            # A stub may leave out a parameter, or hide where `**kwargs` goes.
            real = self._function(twin)
            is_looked_for = real is UNKNOWN and any(
                twin.source.scope(node) is twin.node
                and isinstance(twin.source.parents[node], ast.Compare)
                for node in twin.source.strings.get(self.keyword, ())
            )
            is_better = answer is UNKNOWN or isinstance(real, Present) or is_looked_for
            answer = real if is_better else answer
        if isinstance(answer, Absent) and self._decorator_may_take(function):
            return UNKNOWN
        return answer

    def _signature(self, function: Definition, wrapped: bool = False) -> Answer[Definition]:
        assert isinstance(function.node, Function)
        given = function.node.args
        names = [parameter.arg for parameter in (*given.args, *given.kwonlyargs)]
        if self.keyword in names or is_abbreviation(self.truth, function, names, self.keyword):
            return Present(function)
        own = self._absent(function, [name for name in names if name not in ("self", "cls")])
        if not given.kwarg or must_be_named(self.truth, function, names, self.keyword, self.given):
            return own
        if (
            function.name == "__init__"
            and self.receiver
            and _is_library_record(self.truth, function)
        ):
            return self._fields(self.receiver)
        onward = [
            own
            if wrapped and _is_parameter(function.source, call.func)
            else self._forwarded(function, call)
            for call in self._forwards(function, given.kwarg)
        ]
        annotation = given.kwarg.annotation
        # A subclass's method, to which the keywords go on, may take more than is declared here.
        is_taken = any(isinstance(answer, Present) for answer in onward)
        if (
            isinstance(annotation, ast.Subscript)
            and last_name(annotation) == "Unpack"
            and not is_taken
        ):
            tables = resolve(self.truth, function.source, annotation.slice)
            declared = [self._fields(t) for t in tables if isinstance(t, Definition) and t.is_class]
            if (
                (by_type := either([own, *declared])) is not UNKNOWN
                and declared
                and not self._is_picked_out(function)
            ):
                return by_type
        return either([own, *onward]) if onward else UNKNOWN

    def _is_picked_out(self, function: Definition) -> bool:
        """Whether code that extends the function's package takes the keyword from `**kwargs`."""
        picking = rf"""kw\w*(?:\.get\(|\.pop\(|\[)["']{self.keyword}["']"""
        return is_written_around(self.truth, function.path, self.keyword, picking)

    def _forwards(self, function: Definition, kwargs: ast.arg) -> list[ast.Call]:
        """The calls that get the keywords; none if the function may use this one itself."""
        source, calls = function.source, []
        if len(source.bound_in(function.node, kwargs.arg)) > 1:
            return []
        for read in source.reads.get(kwargs.arg, ()):
            if kwargs not in source.bindings(read):
                continue
            match parent := source.parents[read]:
                case ast.keyword(arg=None) if isinstance(to := source.parents[parent], ast.Call):
                    calls.append(to)
                    continue
                case ast.Attribute(attr=method) if (
                    method in _BY_KEY and (call := source.call_of(parent)) and call.args
                ):
                    key = call.args[0]
                case ast.Subscript(slice=key) | ast.Compare(left=key):
                    pass
                case ast.Attribute(attr="update") | ast.UnaryOp(op=ast.Not()):
                    continue
                case _:
                    return []
            if source.string(key) in (self.keyword, None):
                return []
        return calls

    def _forwarded(self, function: Definition, call: ast.Call) -> Answer[Definition]:
        source, deeper = function.source, replace(self, depth=self.depth + 1, given=None)
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        name, receiver = last_name(call.func), self.receiver or function.owner
        if isinstance(owner, ast.Call) and last_name(owner).endswith("super"):
            return deeper._inherited(function, name)
        if receiver and self_class(source, call.func):
            return deeper.callee(receiver) if function.name != "__call__" else UNKNOWN
        if owner and not self_class(source, owner):
            made = source.value(owner)
            classes = resolve(self.truth, source, made.func) if isinstance(made, ast.Call) else ()
            is_made = (
                len(classes) == 1 and isinstance(classes[0], Definition) and classes[0].is_class
            )
            receiver = classes[0] if is_made and isinstance(classes[0], Definition) else None
        if owner and receiver:
            members = ancestry(self.truth, receiver).find(name)
            targets: tuple[object, ...] = tuple(
                t for m in members for t in self._named_by(m, receiver)
            )
            deeper = replace(deeper, receiver=receiver)
        else:
            targets = resolve(self.truth, source, self._fallback(function, call.func) or call.func)
        return either([deeper.callee(t) if isinstance(t, Definition) else UNKNOWN for t in targets])

    def _named_by(self, member: Definition, receiver: Definition) -> tuple[object, ...]:
        """`rule_class = Rule` in a class body stands for that class, until someone sets another."""
        if not isinstance(member.value, ast.Name) or not member.owner:
            return (member,)
        is_replaced = self.truth.defining(member.name) or is_set_by_repository(
            self.truth, receiver, member.name
        )
        return (member,) if is_replaced else resolve(self.truth, member.source, member.value)

    def _fallback(self, function: Definition, callee: ast.expr) -> ast.expr | None:
        """`Option`, for a call that leaves out `cls` where `if cls is None: cls = Option`."""
        assert isinstance(function.node, Function)
        source, name = function.source, last_name(callee)
        if not isinstance(callee, ast.Name) or self.given is None or name in self.given:
            return None
        match source.bound_in(function.node, name):
            case [ast.arg() as first, other] | [other, ast.arg() as first]:
                branch = source.enclosing(other, ast.If)
                is_fallback = branch and ast.unparse(branch.test) == f"{name} is None"
                if is_fallback and first in function.node.args.kwonlyargs:
                    return source.assigned(other)
        return None

    def _inherited(self, function: Definition, name: str) -> Answer[Definition]:
        """What `super().name(...)` reaches from this method."""
        receiver = self.receiver or function.owner
        lineage = ancestry(self.truth, receiver) if receiver else None
        if not receiver or not lineage or lineage.unread or function.owner not in lineage.classes:
            return UNKNOWN
        for base in lineage.classes[lineage.classes.index(function.owner) + 1 :]:
            if methods := own_members(base).get(name):
                return self.callee(Definition(base.source, methods[0]))
            if name == "__init__" and declares_record(base):
                return self._fields(base)
            if name == "__init__" and decorator_names(base.node) and not is_stdlib_stub(base.path):
                return UNKNOWN
        return self._absent(function, []) if name == "__init__" and self.receiver else UNKNOWN

    def _decorator_may_take(self, function: Definition) -> bool:
        assert isinstance(function.node, Function)
        word = re.compile(rf"(?<![a-z]){self.keyword}(?![a-z])")
        if any(word.search(ast.unparse(written)) for written in function.node.decorator_list):
            return True
        for wrapper in wrappers(self.truth, function):
            if wrapper and isinstance(self._signature(wrapper, wrapped=True), Absent):
                continue
            # A library's decorator that picks out a keyword has to spell it.
            if wrapper and package_of(self.truth, wrapper.path):
                if f'"{self.keyword}"' in wrapper.source.file.text.replace("'", '"'):
                    return True
                if isinstance(self._signature(wrapper, wrapped=True), Present):
                    return True
            elif wrapper or not self._is_foreign_to_decorators(function):
                return True
        return False

    def _is_foreign_to_decorators(self, function: Definition) -> bool:
        assert isinstance(function.node, Function)
        for written in function.node.decorator_list:
            name = callee_of(written)
            found = resolve(self.truth, function.source, name)
            homes = [
                m for m in found if isinstance(m, Definition) and not isinstance(m.node, ast.alias)
            ]
            packages = [package_of(self.truth, home.path) for home in homes]
            if not packages or not all(packages):
                return False
            if package_of(self.truth, function.path) in packages:
                if any(self.keyword in home.source.strings for home in homes):
                    return False
            elif is_spelled_by(self.truth, packages, self.keyword):
                return False
        return True

    def _fields(self, cls: Definition) -> Answer[Definition]:
        fields = field_names(self.truth, cls)
        if fields is None:
            return UNKNOWN
        return Present(cls) if takes_field(fields, self.keyword) else self._absent(cls, fields[0])

    def _absent(self, owner: Definition, names: list[str] | tuple[str, ...]) -> Absent:
        evidence = Evidence(owner.path, owner.line, describe_origin(self.truth, owner.path))
        return Absent(self.keyword, owner.qualname, (evidence,), tuple(names))


def _is_library_record(truth: Truth, method: Definition) -> bool:
    """A library's model class, whose constructor hands its keywords to the subclass's fields."""
    owner = method.owner if package_of(truth, method.path) else None
    classes = ancestry(truth, owner).classes if owner else ()
    return any(is_record_maker(truth, cls) for cls in classes)


def _is_parameter(source: PythonSource, callee: ast.expr) -> bool:
    """Inside a decorator's wrapper, a parameter that is called is the decorated function."""
    binders = source.bindings(callee)
    return len(binders) == 1 and isinstance(binders[0], ast.arg)


def _writes_a_constructor(metaclass: Definition) -> bool:
    """Its methods define an `__init__`, or set one by that name."""
    methods = (step for step in getattr(metaclass.node, "body", ()) if isinstance(step, Function))
    nodes = (node for method in methods for step in method.body for node in ast.walk(step))
    return any(
        Definition(metaclass.source, node).name == "__init__" and not metaclass.source.call_of(node)
        for node in nodes
    )


def _makes_another_class(new: Definition) -> bool:
    """A `__new__` that hands its arguments to some other class, which then has the say."""
    calls = (value for value in returned_values(new) if isinstance(value, ast.Call))
    return any(last_name(call) != "__new__" and unpacks(call) for call in calls)


def _takes_anything(function: Definition) -> bool:
    return not isinstance(function.node, Function) or function.node.args.kwarg is not None


def _type_call(truth: Truth, metaclass: Definition) -> tuple[Definition, ...]:
    """The ordinary `type.__call__`, as this metaclass would inherit it."""
    plain = [base for base in ancestry(truth, metaclass).classes if base.name == "type"]
    return ancestry(truth, plain[0]).find("__call__")[:1] if plain else ()
