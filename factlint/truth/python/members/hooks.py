"""Works out whether a `__getattr__` can serve a name, by following its branches for that name."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from enum import Enum, Flag, auto

from factlint.truth.python.resolution.definitions import Definition, Symbol, own_members
from factlint.truth.python.resolution.functions import given_arguments, returned_function
from factlint.truth.python.resolution.symbols import resolve
from factlint.truth.python.resolution.tables import table_strings
from factlint.truth.python.syntax.expressions import positional_parameters
from factlint.truth.python.syntax.source import Function, PythonSource, last_name
from factlint.truth.tree import fact
from factlint.truth.truth import Truth
from factlint.truth.words import words_of

_MAX_CALL_DEPTH = 3
_NAMESPACES = ("globals", "__dict__", "vars")


class _End(Flag):
    """How a block can end, other than by raising."""

    RAISES = 0
    RETURNS = auto()
    GOES_ON = auto()


class _Value(Enum):
    ANY = auto()
    NAME = auto()
    # A string that is built around the name.
    LONGER = auto()
    NONE = auto()
    # The owner's own namespace, which is known to lack the name.
    NAMESPACE = auto()
    RAISES = auto()


@fact
def hook_may_serve(truth: Truth, hook: Definition, name: str) -> bool:
    """False only if every path through the hook raises for this name."""
    if hook.is_class:
        # A decorator turns such a class into a hook that serves the class's own members.
        return name in own_members(hook)
    function = returned_function(truth, hook)
    if function is None or not isinstance(function.node, Function):
        return True
    parameters = positional_parameters(function.node.args)
    values = {parameter.arg: _Value.NAME for parameter in parameters[-1:]}
    return bool(_Walk(truth, function.source, name, values).block(function.node.body))


def can_refuse(truth: Truth, hook: Definition) -> bool:
    """Whether a hook raises for some names, or hands the name on, and so does not make any up."""
    function = returned_function(truth, hook)
    steps = ast.walk(function.node) if function else ()
    return any(isinstance(step, ast.Raise) or last_name(step) == "getattr" for step in steps)


@dataclass
class _Walk:
    truth: Truth
    source: PythonSource
    name: str
    values: dict[str, _Value]
    # The strings in the tables that the function was passed, by parameter.
    tables: dict[str, frozenset[str] | None] = field(default_factory=dict)
    depth: int = 0

    def block(self, statements: list[ast.stmt]) -> _End:
        ends = _End.RAISES
        for statement in statements:
            end = self._statement(statement)
            ends |= end & _End.RETURNS
            if not end & _End.GOES_ON:
                return ends
        return ends | _End.GOES_ON

    def _statement(self, statement: ast.stmt) -> _End:
        match statement:
            case ast.Raise():
                return _End.RAISES
            case ast.Return(value=value):
                raises = value and self._value(value) is _Value.RAISES
                return _End.RAISES if raises else _End.RETURNS
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                result = self._value(value)
                for target in getattr(statement, "targets", None) or [statement.target]:  # type: ignore[union-attr]
                    self._bind(target, result)
                return _End.RAISES if result is _Value.RAISES else _End.GOES_ON
            case ast.If(test=test, body=body, orelse=orelse):
                holds = self._holds(test)
                branches = [body, orelse] if holds is None else [body if holds else orelse]
                return self._either(branches)
            case ast.Try(body=body, handlers=handlers, orelse=orelse):
                return self._either([body + orelse, *(handler.body for handler in handlers)])
            case ast.For(body=body, orelse=orelse) | ast.While(body=body, orelse=orelse):
                return self._either([body, orelse]) | _End.GOES_ON
            case ast.With(body=body):
                return self.block(body) | _End.GOES_ON
            case ast.Match():
                return _End.RETURNS
        return _End.GOES_ON

    def _either(self, branches: list[list[ast.stmt]]) -> _End:
        start, ends, outcomes = self.values, _End.RAISES, []
        for branch in branches:
            self.values = dict(start)
            end = self.block(branch)
            ends |= end
            outcomes += [self.values] if end & _End.GOES_ON else []
        first = outcomes[0] if outcomes else {}
        self.values = {k: v for k, v in first.items() if all(o.get(k) is v for o in outcomes)}
        return ends

    def _bind(self, target: ast.expr, value: _Value) -> None:
        for node in ast.walk(target):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.values[node.id] = value if node is target else _Value.ANY

    def _value(self, expression: ast.expr) -> _Value:
        match expression:
            case ast.Name(id=variable):
                return self.values.get(variable, _Value.ANY)
            case ast.NamedExpr(target=target, value=value):
                self._bind(target, result := self._value(value))
                return result
            case ast.JoinedStr(values=parts):
                fields = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
                return _Value.LONGER if _Value.NAME in map(self._value, fields) else _Value.ANY
            case ast.Subscript(value=table, slice=key) if self._lacks(table, key):
                return _Value.RAISES
            case ast.Call(func=ast.Attribute(table, "get"), args=[key, *rest]) if self._lacks(
                table, key
            ):
                gives_none = not rest or getattr(rest[0], "value", ...) is None
                return _Value.NONE if gives_none else _Value.ANY
            case ast.Call(func=ast.Attribute(attr="__getattribute__"), args=[*_, last]) if (
                self._value(last) is _Value.LONGER
            ):
                return _Value.RAISES
            case ast.Call(args=given) if _Value.NAME in map(self._value, given):
                return _Value.ANY if self._callee_may_return(expression) else _Value.RAISES
            case ast.Call() | ast.Attribute() if last_name(expression) in _NAMESPACES:
                owner = getattr(expression, "value", None)
                is_own = owner is None or last_name(owner) in ("self", "modules")
                return (
                    _Value.NAMESPACE
                    if is_own and not getattr(expression, "args", ())
                    else _Value.ANY
                )
        return _Value.ANY

    def _callee_may_return(self, call: ast.Call) -> bool:
        if last_name(call) == "__getattribute__" and "self._" not in ast.unparse(call):
            return False
        callees = resolve(self.truth, self.source, call.func)
        return not callees or any(self._enters(callee, call) for callee in callees)

    def _enters(self, callee: Symbol, call: ast.Call) -> bool:
        """Whether a helper that is handed the name may return."""
        function = returned_function(self.truth, callee) if isinstance(callee, Definition) else None
        if not function or function.path.endswith(".pyi") or self.depth >= _MAX_CALL_DEPTH:
            return True
        assert isinstance(function.node, Function)
        passed = {to.arg: given for to, given in given_arguments(function, call).items()}
        values = {to: self._value(given) for to, given in passed.items()}
        tables = {to: self._strings(given) for to, given in passed.items()}
        inside = _Walk(self.truth, function.source, self.name, values, tables, self.depth + 1)
        return bool(inside.block(function.node.body))

    def _strings(self, table: ast.expr) -> frozenset[str] | None:
        if isinstance(table, ast.Name) and table.id in self.tables:
            return self.tables[table.id]
        return table_strings(self.truth, self.source, table)

    def _holds(self, test: ast.expr) -> bool | None:
        match test:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                holds = self._holds(operand)
                return None if holds is None else not holds
            case ast.BoolOp(op=operator, values=values):
                decisive, results = isinstance(operator, ast.Or), [self._holds(v) for v in values]
                return (
                    decisive if decisive in results else None if None in results else not decisive
                )
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                holds = self._compares(left, operator, right)
                negated = isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot)
                return None if holds is None else holds != negated
            case ast.Call(
                func=ast.Attribute(value=subject, attr="startswith" | "endswith" as method),
                args=[ast.Constant(value=str(affix))],
            ) if self._value(subject) is _Value.NAME:
                return bool(getattr(self.name, method)(affix))
        return False if self._value(test) is _Value.NONE else None

    def _compares(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> bool | None:
        if isinstance(operator, ast.In | ast.NotIn):
            return False if self._lacks(right, left) else None
        if not isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            return None
        value = self._value(left)
        if isinstance(right, ast.Constant) and value is _Value.NONE:
            return right.value is None
        if isinstance(right, ast.Constant) and value is _Value.NAME:
            return right.value == self.name
        return False if self._lacks(right, left) else None

    def _lacks(self, table: ast.expr, key: ast.expr) -> bool:
        """Whether the key is the name, and the table certainly does not hold it."""
        value = self._value(key)
        if value not in (_Value.NAME, _Value.LONGER):
            return False
        if self._value(table) is _Value.NAMESPACE:
            return value is _Value.NAME
        strings = self._strings(table)
        if strings is None:
            return False
        if value is _Value.NAME:
            return self.name not in strings
        return self.name.encode() not in words_of(" ".join(strings))
