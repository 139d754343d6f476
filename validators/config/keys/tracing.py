"""Follows an expression back through variables, attributes, calls and parameters."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from factlint.api import File, Truth, is_installed
from factlint.api.python import (
    Definition,
    Function,
    PythonSource,
    alternatives,
    ancestry,
    argument,
    dotted_name,
    last_name,
    local_binders,
    own_definitions,
    own_members,
    parameter_default,
    root_of,
    self_class,
    sources_at,
)

from ..places import code_mentioning
from .files import CONFIG_LIKE, loading_files
from .options import option_default
from .sites import Site, entering

_MAX_STEPS = 300
_MAX_CALLER_FILES = 12


class OriginTracer:
    """For one question: it gives up after a fixed number of steps."""

    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        # The variables and parameters that were passed through, in order.
        self.holders: list[Definition] = []
        self._active: set[ast.AST] = set()
        self._steps = 0

    def origins(self, site: Site) -> list[Site]:
        """The expressions that make the value. What cannot be followed stands for itself."""
        self._steps += 1
        if self._steps > _MAX_STEPS:
            return [site.at(site.source.tree)]
        if site.node in self._active:
            return []
        self._active.add(site.node)
        earlier = () if tied_files(self.truth, site) else self._step(site)
        found = [origin for step in earlier for origin in self.origins(step)] if earlier else [site]
        self._active.remove(site.node)
        return found

    def functions(self, site: Site, callee: ast.expr) -> list[Site]:
        """The repository's functions and classes that an expression names."""
        found = self.origins(site.at(callee))
        return [origin for origin in found if isinstance(origin.node, Function | ast.ClassDef)]

    def members(self, receiver: Site, name: str) -> list[Site]:
        """What binds a name on `self`, a class or an instance, knowing how that was made."""
        if cls := self_class(receiver.source, receiver.node):
            return self._members(receiver.at(cls), name)
        found: list[Site] = []
        for origin in self.origins(receiver):
            if isinstance(origin.node, ast.ClassDef):
                found += self._members(origin, name)
            elif isinstance(origin.node, ast.arg) and origin.node.annotation:
                classes = self._classes(origin, origin.node.annotation)
                found += [member for cls in classes for member in self._members(cls, name)]
            elif isinstance(origin.node, ast.Call):
                for made in self._classes(origin, origin.node.func):
                    for init in self._members(made, "__init__")[:1]:
                        entered = entering(origin, init)
                        made = replace(made, arguments=entered.arguments, calls=entered.calls)
                    found += _given_field(origin, made, name) or self._members(made, name)
        return found

    def _classes(self, site: Site, callee: ast.expr) -> list[Site]:
        if cls := self_class(site.source, callee):
            return [site.at(cls)]
        return [f for f in self.functions(site, callee) if isinstance(f.node, ast.ClassDef)]

    def _members(self, cls: Site, name: str) -> list[Site]:
        members = ancestry(self.truth, Definition(cls.source, cls.node)).find(name)
        own = (member for member in members if not is_installed(member.path))
        return [Site(member.source, member.node, cls.arguments, cls.calls) for member in own]

    def _step(self, site: Site) -> Sequence[Site]:
        source, node = site.source, site.node
        match node:
            case ast.Name(ctx=ast.Load()):
                return [*map(site.at, local_binders(source, node))] or self._imported(site)
            case ast.Attribute(ctx=ast.Load()):
                return self._imported(site) or self.members(site.at(node.value), node.attr)
            case ast.Name() | ast.Attribute():
                self.holders.append(Definition(source, node))
                statement = source.parents[node]
                if isinstance(statement, ast.AnnAssign) and not statement.value:
                    return self._field(site, statement)
                return [site.at(value)] if (value := _assigned(source, node)) else []
            case ast.arg():
                self.holders.append(Definition(source, node))
                return [site.arguments[node]] if node in site.arguments else self._passed(site)
            case ast.FunctionDef() if any("property" in last_name(d) for d in node.decorator_list):
                return _results(site)
            case ast.Call(ast.Attribute(_, "to_thread"), [function, *rest], keywords):
                return [site.at(ast.Call(function, rest, keywords))]
            case ast.Call(callee) if not self_class(source, callee):
                callees = self.functions(site, node.func)
                functions = [callee for callee in callees if isinstance(callee.node, Function)]
                if node.args and functions and all(map(_keeps_keys, functions)):
                    return [site.at(node.args[0])]
                return [result for f in functions for result in _results(entering(site, f))]
        return [site.at(value) for value in alternatives(node)]

    def _field(self, site: Site, declaration: ast.AnnAssign) -> list[Site]:
        """A bare annotation gives no value, unless it is a field that callers fill in."""
        scope = site.source.scope(declaration)
        is_field = isinstance(scope, ast.ClassDef) and (scope.decorator_list or scope.bases)
        if not is_field:
            return [site.at(ast.Constant(None))]
        name, cls = last_name(declaration.target), Definition(site.source, scope)
        given = (_given_field(call, site.at(scope), name) for call in self._calls(cls, name))
        return [value for values in given for value in values]

    def _imported(self, site: Site) -> list[Site]:
        root = root_of(site.node)
        is_starred = root is site.node and "*" in site.source.binders
        name = site.source.imported_name(root)
        if not name or (name.startswith("builtins.") and not is_starred):
            return []
        return [Site(d.source, d.node) for d in own_definitions(self.truth, site.source, site.node)]

    def _passed(self, site: Site) -> list[Site]:
        """What the repository's code, other than tests, passes for a parameter."""
        parameter, function = site.node, site.source.scope(site.node)
        assert isinstance(parameter, ast.arg)
        if not isinstance(function, Function):
            return []
        callee = site.at(function)
        called = Definition(site.source, function)
        called = called.owner if called.name == "__init__" and called.owner else called
        calls = self._calls(called, parameter.arg)
        passed = [entering(call, callee).arguments.get(parameter) for call in calls]
        if None in passed:
            return []
        default = option_default(function, parameter) or parameter_default(site.source, parameter)
        # A dictionary written out for one call says nothing of the file that another passes.
        given = [value for value in passed if value and not _is_written_out(value)]
        return given or list(filter(None, passed)) or ([site.at(default)] if default else [])

    def _calls(self, called: Definition, parameter: str) -> Iterator[Site]:
        paths = code_mentioning(self.truth, called.name)
        if not CONFIG_LIKE.search(parameter):
            paths = sorted({called.path, *loading_files(self.truth).intersection(paths)})
        if len(paths) > _MAX_CALLER_FILES:
            return
        for source in sources_at(self.truth, paths):
            for call in source.calls(called.name, *["cls"] * called.is_class):
                site = Site(source, call)
                callees = (self._classes if called.is_class else self.functions)(site, call.func)
                if any(callee.node is called.node for callee in callees):
                    yield site


def _assigned(source: PythonSource, target: ast.AST) -> ast.expr | None:
    targets = source.parents[target]
    values = source.assigned(targets)
    if isinstance(targets, ast.Tuple) and isinstance(values, ast.Tuple):
        pairs = zip(targets.elts, values.elts, strict=False)
        return next((value for name, value in pairs if name is target), None)
    return source.assigned(target)


def _given_field(call: Site, cls: Site, name: str) -> list[Site]:
    """What the making of a dataclass or a model gives one of its fields."""
    assert isinstance(call.node, ast.Call) and isinstance(cls.node, ast.ClassDef)
    fields = [last_name(s.target) for s in cls.node.body if isinstance(s, ast.AnnAssign)]
    if name not in fields or "__init__" in own_members(Definition(cls.source, cls.node)):
        return []
    value = argument(call.node, None if cls.node.bases else fields.index(name), name)
    return [call.at(value)] if value else []


def _is_written_out(site: Site) -> bool:
    value = site.source.value(site.node) if isinstance(site.node, ast.expr) else None
    return isinstance(value, ast.Dict) and None not in value.keys


def tied_files(truth: Truth, site: Site) -> list[File]:
    """The files that the settings tie to a variable, or to a function and its keyless calls."""
    node = site.node
    if not truth.settings.config_files:
        return []
    if isinstance(node, ast.Call) and not any(map(site.source.string, node.args[:1])):
        node = node.func
    names = (dotted_name(truth, found) for found in own_definitions(truth, site.source, node))
    pattern = next(filter(None, map(truth.settings.config_files.get, names)), "")
    files = truth.files(pattern) if pattern else []
    return [file for file in files if file.path == pattern] or files


def _results(function: Site) -> list[Site]:
    assert isinstance(function.node, Function)
    return [
        function.at(step.value) for step in function.source.returns(function.node) if step.value
    ]


def _keeps_keys(function: Site) -> bool:
    """Whether it copies a document and changes only its leaves, as one that expands `${X}` does."""
    assert isinstance(function.node, Function)
    parameters = [parameter.arg for parameter in function.node.args.args]
    for result in _results(function):
        match result.node:
            case ast.DictComp(
                ast.Name(key),
                ast.Call(callee, [ast.Name()]),
                [ast.comprehension(ast.Tuple([ast.Name(each), _]), ast.Call(items), [])],
            ) if key == each and last_name(callee) == function.node.name:
                return any(ast.unparse(items) == f"{name}.items" for name in parameters)
    return False
