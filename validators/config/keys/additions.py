"""Whether the program can give a section a key that its file lacks."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.api import Truth
from factlint.api.paths import files_named
from factlint.api.python import (
    Definition,
    Function,
    PythonSource,
    argument,
    given_arguments,
    last_name,
    sources_at,
)

from ..places import code_mentioning
from .evaluation import SectionEvaluator
from .loaders import uses_in_file
from .sections import ANY, Keys, Section
from .sites import Site
from .tracing import OriginTracer

_MERGING = re.compile(r"(?i)update|merge|setattr|setitem|read_dict|override|extend|append|insert")
_FETCHING = re.compile(r"(?i)get|load|default|conf|cfg|setting")
_SETTERS = ("setdefault", "set", "add_section", "__setitem__")


def may_be_added(truth: Truth, reader: PythonSource, section: Section, key: str) -> bool:
    changes = _Changes(truth)
    if any(changes.adds(holder, (*keys, key)) for holder, keys in section.holders):
        return True
    paths = {reader.path, *code_mentioning(truth, key)}
    sources = sources_at(truth, sorted(paths))
    receivers = (Site(source, node) for source in sources for node in _stored_in(source, key))
    return any(_may_hold(truth, receiver, section) for receiver in receivers)


def _may_hold(truth: Truth, site: Site, section: Section) -> bool:
    """What cannot be traced may be this config, unless a call outside the project just made it."""
    if found := SectionEvaluator(truth).section(site):
        return bool(set(found.roots) & set(section.roots))
    origins = [origin.node for origin in OriginTracer(truth).origins(site)]
    return not all(isinstance(o, ast.Call) and not _FETCHING.search(last_name(o)) for o in origins)


def is_written(truth: Truth, section: Section) -> bool:
    """Whether the program saves the file, which then holds its state rather than its settings."""
    files = {root.file for root in section.roots}
    paths = {path for file in files for path in code_mentioning(truth, file.name)}
    paths |= {holder.path for holder, _ in section.holders}
    for source in sources_at(truth, sorted(paths)):
        for target in _written_paths(source):
            named = files_named(truth, source, target)
            if files.intersection(named):
                return True
    return False


def _written_paths(source: PythonSource) -> Iterator[ast.expr]:
    for call in source.calls("open", "write_text", "write_bytes"):
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        mode = source.string(argument(call, 0 if receiver else 1, "mode")) or ""
        if last_name(call) != "open" or set(mode) & set("wa+"):
            yield from [receiver] if receiver else call.args[:1]


def _stored_in(source: PythonSource, key: str) -> Iterator[ast.expr]:
    """The receivers of `x["key"] = ...` and its like."""
    for constant in source.strings.get(key, ()):
        match source.parents[constant]:
            case ast.Subscript(receiver, ctx=ast.Store()):
                yield receiver
            case ast.Call(ast.Attribute(receiver, method)) if method in _SETTERS:
                yield receiver


class _Changes:
    """Follows a variable forwards, to the statements that change what it holds."""

    def __init__(self, truth: Truth) -> None:
        self._truth = truth
        self._seen: set[tuple[ast.AST, Keys]] = set()

    def adds(self, holder: Definition, keys: Keys) -> bool:
        if not keys or (holder.node, keys) in self._seen:
            return False
        self._seen.add((holder.node, keys))
        source = holder.source
        if isinstance(source.parents.get(holder.node), ast.AugAssign):
            return True
        rebound = source.bound_in(source.scope(holder.node), holder.name)
        if any(isinstance(source.parents.get(binder), ast.AugAssign) for binder in rebound):
            return True
        return any(self._flows(use.source, use.node, keys) for use in self._uses(holder))

    def _uses(self, holder: Definition) -> Iterator[Site]:
        yield from (Site(holder.source, use) for use in uses_in_file(holder))
        is_local = isinstance(holder.source.scope(holder.node), Function)
        if isinstance(holder.node, ast.Attribute) or not is_local:
            others = (p for p in code_mentioning(self._truth, holder.name) if p != holder.path)
            for source in sources_at(self._truth, others):
                for use in source.uses(holder.name):
                    if isinstance(use, ast.Attribute) or source.imported_name(use):
                        yield Site(source, use)

    def _flows(self, source: PythonSource, value: ast.AST, keys: Keys) -> bool:
        """Whether what is done with a value may add `keys`, the path to a missing key below it."""
        if not keys:
            return False
        parent = source.parents[value]
        match parent:
            case ast.Subscript(receiver, index, context) if receiver is value:
                return _may_be(source, index, keys[0]) and (
                    isinstance(context, ast.Store) or self._flows(source, parent, keys[1:])
                )
            case ast.Attribute(_, name, context):
                if call := source.call_of(parent):
                    return self._method(source, call, name, keys)
                is_store = isinstance(context, ast.Store)
                return name == keys[0] and (is_store or self._flows(source, parent, keys[1:]))
            case ast.Assign([*_, ast.Name() | ast.Attribute() as target]) | ast.AnnAssign(target):
                return self.adds(Definition(source, target), keys)
            case ast.For(target) | ast.comprehension(target):
                names = (node for node in ast.walk(target) if isinstance(node, ast.Name))
                return any(self.adds(Definition(source, name), keys[1:]) for name in names)
            case ast.BoolOp() | ast.IfExp() | ast.keyword():
                return self._flows(source, parent, keys)
            case ast.Call():
                passed = value.value if isinstance(value, ast.keyword) else value
                return self._passed(source, parent, passed, keys)
        return False

    def _method(self, source: PythonSource, call: ast.Call, name: str, keys: Keys) -> bool:
        if name in ("items", "values"):
            return self._flows(source, call, keys)
        is_on_path = bool(call.args) and _may_be(source, call.args[0], keys[0])
        if name == "get" or (name == "setdefault" and keys[1:]):
            return is_on_path and self._flows(source, call, keys[1:])
        if name == "set" and len(keys) == len(call.args) - 1 == 2:
            return is_on_path and _may_be(source, call.args[1], keys[1])
        if name in _SETTERS:
            return is_on_path
        if name == "update" and all(isinstance(given, ast.Dict) for given in call.args):
            written = [key for given in call.args for key in getattr(given, "keys", ())]
            is_given = any(key is None or _may_be(source, key, keys[0]) for key in written)
            return is_given or any(keyword.arg in (None, keys[0]) for keyword in call.keywords)
        return bool(_MERGING.search(name))

    def _passed(self, source: PythonSource, call: ast.Call, value: ast.AST, keys: Keys) -> bool:
        tracer, site = OriginTracer(self._truth), Site(source, call)
        callees = tracer.functions(site, call.func)
        callees += [init for cls in callees for init in tracer.members(cls, "__init__")]
        for callee in callees:
            if isinstance(callee.node, Function):
                given = given_arguments(Definition(callee.source, callee.node), call)
                parameters = (Definition(callee.source, p) for p in given if given[p] is value)
                if any(self.adds(parameter, keys) for parameter in parameters):
                    return True
        return not callees and call.args[:1] == [value] and _is_merging(source, call)


def _is_merging(source: PythonSource, call: ast.Call) -> bool:
    """`merge(config, x)` changes its argument; `x.update(config)` changes only `x`."""
    is_function = isinstance(call.func, ast.Name) or source.imported_name(call.func)
    return bool(is_function and _MERGING.search(last_name(call)))


def _may_be(source: PythonSource, expression: ast.expr, key: str) -> bool:
    return key == ANY or source.string(expression) in (None, key)
