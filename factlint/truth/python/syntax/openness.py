"""Signs that a module makes names at run time, so that reading it does not show them all."""

from __future__ import annotations

import ast

from factlint.truth.file import File
from factlint.truth.python.syntax.expressions import positional_parameters
from factlint.truth.python.syntax.source import Function, PythonSource, last_name, python_source

_READ_ONLY = {"get", "keys", "items", "values", "copy"}
_HARMLESS_CALLEES = {"list", "sorted", "set", "tuple", "dict", "len", "eval", "__import__"}
_MAX_HOPS = 3
_NAMESPACE_WRITERS = ("global_enum", "_convert_", "install_as_module")


def makes_names(source: PythonSource) -> bool:
    """Whether the module writes to its own namespace, or hands it to someone who may."""
    return source.file.derive(_makes_names)


def may_make_name(source: PythonSource, name: str) -> bool:
    """A module that only exports the members of its own enums makes no name that it lacks."""
    return makes_names(source) and (name in source.binders or not _only_exports_enums(source))


def makes_submodules(source: PythonSource) -> bool:
    """Whether the module sets its own search path, registers modules or installs an importer."""
    return source.file.derive(_makes_submodules)


def _makes_names(file: File) -> bool:
    source = python_source(file)
    top = source.tree
    if _written_namespaces(source):
        return True
    if any(source.scope(call) is top and len(call.args) == 1 for call in source.calls("exec")):
        return True
    # `install(__name__)`: a helper that is told the module's name can fill it.
    for name in source.reads.get("__name__", ()):
        call = source.parents[name]
        is_statement = isinstance(call, ast.Call) and isinstance(source.parents[call], ast.Expr)
        if is_statement and source.scope(call) is top:
            return True
    return bool(source.uses(*_NAMESPACE_WRITERS))


def _written_namespaces(source: PythonSource) -> list[ast.AST]:
    top = source.tree
    namespaces: list[ast.AST] = [
        *source.calls("globals"),
        *(c for c in source.calls("locals", "vars") if not c.args and source.scope(c) is top),
        *(lookup for lookup in _module_table_entries(source) if _is_own_name(lookup.slice)),
    ]
    return [n for n in namespaces if _may_be_written(source, n) and not _in_hook(source, n)]


def _only_exports_enums(source: PythonSource) -> bool:
    """`for kind in (Own, Enums): for item in kind: setattr(module, item.name, item.value)`."""
    owners = _written_namespaces(source)
    holder = _next_holder(source, owners[0]) if len(owners) == 1 else None
    if not isinstance(holder, ast.Name) or source.uses("exec", *_NAMESPACE_WRITERS):
        return False
    reads = [read for read in source.reads.get(holder.id, ()) if holder in source.bindings(read)]
    for read in reads:
        match source.parents[read], [a for a in source.ancestors(read) if isinstance(a, ast.For)]:
            case ast.Call(args=[_, ast.Attribute(attr="name"), _]), [*_, ast.For(iter=listed)]:
                kinds = [last_name(kind) for kind in getattr(listed, "elts", [listed])]
                if {cls.name for cls in source.nodes(ast.ClassDef)}.issuperset(kinds):
                    continue
        return False
    return bool(reads)


def _makes_submodules(file: File) -> bool:
    source = python_source(file)
    return bool(
        source.bound_in(source.tree, "__path__")
        or any(isinstance(source.parents[use], ast.Attribute) for use in source.uses("__path__"))
        or source.uses("meta_path", "declare_namespace")
        or any(isinstance(entry.ctx, ast.Store) for entry in _module_table_entries(source))
        or any(
            last_name(source.parents[use]) in ("update", "setdefault")
            for use in source.attributes.get("modules", ())
        )
    )


def _module_table_entries(source: PythonSource) -> list[ast.Subscript]:
    parents = (source.parents[use] for use in source.uses("modules"))
    return [parent for parent in parents if isinstance(parent, ast.Subscript)]


def _is_own_name(expression: ast.expr) -> bool:
    return last_name(expression) == "__name__"


def _may_be_written(source: PythonSource, namespace: ast.AST, hops: int = 0) -> bool:
    parent = source.parents[namespace]
    if hops < _MAX_HOPS and (holder := _next_holder(source, namespace)):
        name = holder.arg if isinstance(holder, ast.arg) else holder.id
        reads = source.reads_of(holder, name)
        return any(_may_be_written(source, read, hops + 1) for read in reads)
    if isinstance(parent, ast.Subscript):
        return not isinstance(parent.ctx, ast.Load)
    if isinstance(parent, ast.Attribute):
        return parent.attr not in _READ_ONLY
    if isinstance(parent, ast.Call):
        return last_name(parent) not in (*_HARMLESS_CALLEES, "getattr", "hasattr", "dir")
    return not isinstance(parent, ast.Compare | ast.comprehension | ast.For | ast.BinOp)


def _next_holder(source: PythonSource, value: ast.AST) -> ast.Name | ast.arg | None:
    """The variable that a value is assigned to, or its parameter in a function of this file."""
    match source.parents[value]:
        case ast.Assign(targets=[ast.Name() as variable]):
            return variable if not isinstance(source.scope(variable), ast.ClassDef) else None
        case ast.Call(ast.Name() as callee, [first, *_]) if first is value:
            match source.bindings(callee):
                case [ast.FunctionDef(args=given, decorator_list=[])]:
                    return next(iter(positional_parameters(given)), None)
    return None


def _in_hook(source: PythonSource, node: ast.AST) -> bool:
    """A `__getattr__` that caches what it serves is judged by what it serves."""
    function = source.scope(node)
    return isinstance(function, Function) and function.name in ("__getattr__", "__dir__")
