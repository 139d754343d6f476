"""Works out the text of a path expression, without running anything."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from factlint.truth.frameworks.django.assignments import setting_values
from factlint.truth.python.locations.modules import Module
from factlint.truth.python.paths import path_text
from factlint.truth.python.paths.path_text import HOLE, Operation, in_repository
from factlint.truth.python.resolution.definitions import Definition, self_class
from factlint.truth.python.resolution.functions import (
    given_arguments,
    is_property,
    parameter_default,
)
from factlint.truth.python.resolution.symbols import ancestry, find_symbols, resolve
from factlint.truth.python.resolution.variables import is_overridden, local_binders, own_definitions
from factlint.truth.python.syntax.expressions import (
    alternatives,
    callee_of,
    decorator_names,
    pairs_of,
    unpacks,
)
from factlint.truth.python.syntax.source import Function, PythonSource, argument, last_name
from factlint.truth.tree import folder_of, is_installed
from factlint.truth.truth import Truth

_MAX_VALUES = 16
_MAX_STEPS = 400
_EXISTENCE_TESTS = ("exists", "isfile", "isdir", "is_file", "is_dir")
_MAX_DEPTH = 60
# A longer function does more than spell a path.
_MAX_STATEMENTS = 6
ENVIRONMENT_READS = ("os.getenv", "os.environ.get")
_RESOURCES = re.compile(r"importlib[._]resources\.(files|path)|pkg_resources\.resource_filename")
_FIELD = re.compile(r"%s|\{\}")


@dataclass(frozen=True)
class Text:
    text: str
    # Something else may take its place at run time: an argument, a variable, another branch.
    is_default: bool = False
    # The string literal that spells its end.
    literal: Definition | None = None


Texts = tuple[Text, ...]
ANYTHING: Texts = (Text(HOLE),)


@dataclass(frozen=True)
class Frame:
    """A file, and what its parameters hold during one call."""

    source: PythonSource
    arguments: Mapping[ast.arg, tuple[Frame, ast.expr]] = field(default_factory=dict)
    # The function, if the call leaves no doubt about which parameters keep their defaults.
    function: ast.AST | None = None

    def entering(self, function: Definition, call: ast.Call) -> Frame:
        given = given_arguments(function, call).items()
        arguments = {parameter: (self, value) for parameter, value in given}
        return Frame(function.source, arguments, None if unpacks(call) else function.node)


class PathEvaluator:
    """For one question: it gives up after a fixed number of steps."""

    def __init__(self, truth: Truth) -> None:
        self._truth = truth
        self._steps = 0
        self._depth = 0

    def texts(self, frame: Frame, node: ast.AST | None) -> Texts:
        self._steps += 1
        if node is None or self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            return ANYTHING
        self._depth += 1
        found = tuple(dict.fromkeys(self._evaluate(frame, node)))
        self._depth -= 1
        return found if 0 < len(found) <= _MAX_VALUES else ANYTHING

    def resource(self, frame: Frame, package: ast.expr | None, names: Sequence[ast.expr]) -> Texts:
        """A file that is named by its package, as `importlib.resources` takes them."""
        if package is None or last_name(package) in ("__name__", "__package__"):
            folders = [frame.source.file.folder]
        else:
            symbols = resolve(self._truth, frame.source, package)
            if not any(isinstance(symbol, Module) for symbol in symbols):
                dotted, *others = self.texts(frame, package)
                is_name = not others and dotted.text.replace(".", "_").isidentifier()
                symbols = (
                    find_symbols(self._truth, dotted.text, frame.source.path) if is_name else ()
                )
            modules = [symbol for symbol in symbols if isinstance(symbol, Module)]
            folders = [folder for module in modules for folder in _resource_folders(module)]
        return _apply(path_text.joined, _place(folders), *(self.texts(frame, n) for n in names))

    def definitions(self, frame: Frame, node: ast.AST) -> Sequence[Definition]:
        members = self._members(frame, node) if isinstance(node, ast.Attribute) else ()
        return members or own_definitions(self._truth, frame.source, node)

    def _evaluate(self, frame: Frame, node: ast.AST) -> Texts:
        match node:
            case ast.Constant(value=str(text)) if text.isprintable():
                return (Text(text, literal=Definition(frame.source, node)),)
            case ast.Name(id="__file__"):
                return _place([frame.source.path])
            case ast.Name():
                return self._name(frame, node)
            case ast.Attribute():
                return self._attribute(frame, node)
            case ast.Call():
                return self._call(frame, node)
            case ast.BinOp(left, ast.Div(), right):
                return self._operate(frame, path_text.joined, left, right)
            case ast.BinOp(left, ast.Add(), right):
                return self._operate(frame, _concatenated, left, right)
            case ast.BinOp(left, ast.Mod(), right):
                values = right.elts if isinstance(right, ast.Tuple) else [right]
                return self._operate(frame, _filled, left, *values)
            case ast.JoinedStr(parts):
                return self._operate(frame, _concatenated, *parts)
            case ast.FormattedValue(value, -1, None) | ast.NamedExpr(_, value):
                return self.texts(frame, value)
            case ast.IfExp() | ast.BoolOp(ast.Or()) if given := _given_choice(frame, node):
                return self.texts(frame, given)
            case ast.IfExp(ast.Call() as test) if last_name(test) in _EXISTENCE_TESTS:
                # It picks whichever is there.
                return ANYTHING
            case ast.IfExp() | ast.BoolOp(ast.Or()):
                return _defaults(sum((self.texts(frame, each) for each in alternatives(node)), ()))
            case ast.Subscript(ast.Attribute(path, "parents"), ast.Constant(int(index))):
                found = self.texts(frame, path)
                for _ in range(min(index + 1, _MAX_DEPTH)):
                    found = _apply(path_text.parent, found)
                return found
            case ast.Subscript(ast.Attribute(module, "__path__"), ast.Constant(0)):
                return self.resource(frame, module, ())
            case ast.Subscript(ast.Call(split, [path]), ast.Constant(0)):
                if frame.source.imported_name(split) == "os.path.split":
                    return self._operate(frame, path_text.dirname, path)
            case ast.Subscript(table, ast.Constant(key)):
                if pairs := pairs_of(frame.source.value(table)):
                    chosen = [v for k, v in pairs if isinstance(k, ast.Constant) and k.value == key]
                    # Other code may store another value under the key.
                    return _defaults(self.texts(frame, chosen[-1] if chosen else None))
        return ANYTHING

    def _operate(self, frame: Frame, operation: Operation, *operands: ast.AST) -> Texts:
        return _apply(operation, *(self.texts(frame, operand) for operand in operands))

    def _name(self, frame: Frame, node: ast.Name) -> Texts:
        if not (binders := local_binders(frame.source, node)):
            return self._imported(frame, node)
        return self._variable(frame, [Definition(frame.source, binder) for binder in binders])

    def _imported(self, frame: Frame, node: ast.Name | ast.Attribute) -> Texts:
        if constant := path_text.CONSTANTS.get(frame.source.imported_name(node) or ""):
            return (Text(constant),)
        return self._variable(frame, own_definitions(self._truth, frame.source, node))

    def _attribute(self, frame: Frame, node: ast.Attribute) -> Texts:
        if node.attr == "__file__":
            modules = resolve(self._truth, frame.source, node.value)
            return _place([module.location for module in modules if isinstance(module, Module)])
        if frame.source.imported_name(node.value) == "django.conf.settings":
            assigned = setting_values(self._truth, node.attr)
            return self._variable(frame, [found for found in assigned if "settings" in found.path])
        if members := self._members(frame, node):
            found = self._variable(frame, members)
            is_open = found != ANYTHING and any(is_overridden(self._truth, m) for m in members)
            return _defaults(found) if is_open else found
        if node.attr in path_text.PROPERTIES:
            return self._operate(frame, path_text.PROPERTIES[node.attr], node.value)
        return self._imported(frame, node)

    def _members(self, frame: Frame, node: ast.Attribute) -> Sequence[Definition]:
        """The definitions of `x.name`, where `x` is a class, `self` or a plainly made instance."""
        if cls := self_class(frame.source, node.value):
            return ancestry(self._truth, Definition(frame.source, cls)).find(node.attr)
        receiver = callee_of(node.value)
        owners = own_definitions(self._truth, frame.source, receiver)
        if len(owners) == 1 and isinstance(made := owners[0].value, ast.Call):
            owners = own_definitions(self._truth, owners[0].source, made.func)
        if len(owners) == 1 and owners[0].is_class:
            return ancestry(self._truth, owners[0]).find(node.attr)
        return ()

    def _variable(self, frame: Frame, definitions: Sequence[Definition]) -> Texts:
        found: Texts = ()
        for definition in definitions:
            home = frame if definition.source is frame.source else Frame(definition.source)
            found += self._bound(home, definition.node)
        return _defaults(found) if len(definitions) > 1 else found or ANYTHING

    def _bound(self, frame: Frame, binder: ast.AST) -> Texts:
        source, statement = frame.source, frame.source.parents.get(binder)
        if isinstance(binder, ast.arg) and binder in frame.arguments:
            return self.texts(*frame.arguments[binder])
        if isinstance(binder, ast.arg):
            default = self.texts(frame, parameter_default(source, binder))
            return default if source.scope(binder) is frame.function else _defaults(default)
        if isinstance(binder, Function):
            return self._result(frame, binder) if is_property(binder) else ANYTHING
        if isinstance(statement, ast.For | ast.comprehension):
            items = source.value(statement.iter)
            if isinstance(items, ast.List | ast.Tuple | ast.Set):
                return sum((self.texts(frame, item) for item in items.elts), ())
        return self.texts(frame, source.assigned(binder))

    def _call(self, frame: Frame, call: ast.Call) -> Texts:
        callee = call.func
        dotted = frame.source.imported_name(callee) or ""
        if any(isinstance(given, ast.Starred) for given in call.args):
            return ANYTHING
        if dotted in path_text.FUNCTIONS:
            return self._operate(frame, path_text.FUNCTIONS[dotted], *call.args)
        if dotted in ENVIRONMENT_READS:
            return _defaults(self.texts(frame, argument(call, 1, "default")))
        if _RESOURCES.fullmatch(dotted):
            return self.resource(frame, argument(call, 0, "anchor", "package"), call.args[1:])
        if last_name(callee) in ("field", "Field"):
            return _defaults(self.texts(frame, argument(call, 0, "default")))
        if isinstance(callee, ast.Attribute):
            method = _filled if callee.attr == "format" else path_text.METHODS.get(callee.attr)
            if method:
                return self._operate(frame, method, callee.value, *call.args)
        functions = self.definitions(frame, callee)
        if len(functions) != 1 or not isinstance(function := functions[0].node, Function):
            return ANYTHING
        found = self._result(frame.entering(functions[0], call), function)
        return _defaults(found) if "fixture" in decorator_names(function) else found

    def _result(self, frame: Frame, function: Function) -> Texts:
        if len(function.body) > _MAX_STATEMENTS:
            return ANYTHING
        returns = frame.source.returns(function)
        if len(returns) != 1 or returns[0] is not function.body[-1]:
            return ANYTHING
        return self.texts(frame, returns[0].value)


def _given_choice(frame: Frame, choice: ast.AST) -> ast.expr | None:
    """The parameter in `folder or DEFAULT`, in a call that gives it a value."""
    for name in alternatives(choice):
        match local_binders(frame.source, name) if isinstance(name, ast.Name) else ():
            case [ast.arg() as parameter] if parameter in frame.arguments:
                value = frame.arguments[parameter][1]
                return None if isinstance(value, ast.Constant) and not value.value else name
    return None


def _resource_folders(module: Module) -> Sequence[str]:
    return module.folders or [folder_of(module.location)]


def _place(paths: Sequence[str]) -> Texts:
    is_certain = len(paths) == 1 and not is_installed(paths[0])
    return (Text(in_repository(paths[0])),) if is_certain else ANYTHING


def _defaults(texts: Texts) -> Texts:
    return tuple(text if text.text == HOLE else replace(text, is_default=True) for text in texts)


def _apply(operation: Operation, *operands: Texts) -> Texts:
    found = []
    for chosen in itertools.islice(itertools.product(*operands), _MAX_VALUES + 1):
        try:
            text = operation(*(operand.text for operand in chosen))
        except TypeError:  # The checked code passes more or fewer arguments than we know of.
            return ANYTHING
        literal = next((operand.literal for operand in reversed(chosen) if operand.literal), None)
        found.append(Text(text, any(operand.is_default for operand in chosen), literal))
    return tuple(found)


def _concatenated(*parts: str) -> str:
    return "".join(parts)


def _filled(template: str, *values: str) -> str:
    """`%` and `str.format`, for plain positional fields."""
    if len(_FIELD.findall(template)) != len(values) or re.search("[%{]", _FIELD.sub("", template)):
        return HOLE
    remaining = iter(values)
    return _FIELD.sub(lambda _: next(remaining), template)
