"""The steps by which a tracer follows a variable or an attribute back to its values."""

from __future__ import annotations

import ast

from factlint.truth.python.locations.modules import Module
from factlint.truth.python.resolution.definitions import Definition, own_members
from factlint.truth.python.resolution.symbols import find_symbols, resolve
from factlint.truth.python.syntax.source import (
    PythonSource,
    position,
    sources_binding,
)
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_LOOPS = (ast.For, ast.AsyncFor, ast.While)


def own_definitions(truth: Truth, source: PythonSource, node: ast.AST) -> list[Definition]:
    """What a name stands for within the repository. Installed code, slow to read, is left alone."""
    top = (source.imported_name(node) or "").partition(".")[0]
    modules = find_symbols(truth, top, source.path) if top else ()
    is_foreign = not any(isinstance(m, Module) and m.is_first_party for m in modules)
    if top and is_foreign and (top != "builtins" or "*" not in source.binders):
        return []
    meanings = resolve(truth, source, node)
    return [m for m in meanings if isinstance(m, Definition) and not is_installed(m.path)]


def reaching(source: PythonSource, name: ast.Name) -> list[ast.AST]:
    """The bindings of a name, less those that have surely been replaced or not yet run."""
    binders = source.bindings(name)
    scope = source.scope(name)
    if len(binders) < 2 or any(source.scope(binder) is not scope for binder in binders):
        return binders
    around = list(source.ancestors(name))
    found: list[ast.AST] = []
    for binder in reversed(binders):
        statement = source.parents[binder]
        is_pending = isinstance(statement, ast.Assign | ast.AnnAssign) and statement in around
        if is_pending or position(binder) > position(name):
            if any(isinstance(a, _LOOPS) and a in around for a in source.ancestors(binder)):
                found.append(binder)
        elif _always_precedes(source, statement, around):
            is_in_same_loop = source.enclosing(binder, *_LOOPS) is source.enclosing(name, *_LOOPS)
            earlier = (b for b in found if not is_in_same_loop or position(b) < position(name))
            return [binder, *earlier]
        else:
            found.append(binder)
    return found


def local_binders(source: PythonSource, name: ast.Name) -> list[ast.AST]:
    """As `reaching`, but none for a name that may come from another file."""
    binders = reaching(source, name)
    return [] if any(isinstance(binder, ast.alias) for binder in binders) else binders


def binding_statement(source: PythonSource, target: ast.AST) -> ast.AST:
    """The assignment, loop or `with` item that binds a target, past any unpacking."""
    unpacking = (ast.Tuple, ast.List, ast.Starred)
    return next(above for above in source.ancestors(target) if not isinstance(above, unpacking))


def _always_precedes(source: PythonSource, statement: ast.AST, around: list[ast.AST]) -> bool:
    if isinstance(statement, ast.withitem):
        return source.parents[statement] in around
    if isinstance(statement, ast.For):
        return statement in around
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    blocks = (getattr(source.parents[statement], field, None) for field in ("body", "orelse"))
    block = next((b for b in blocks if isinstance(b, list) and statement in b), ())
    return any(a in block for a in around)


@fact
def is_overridden(truth: Truth, member: Definition) -> bool:
    """Whether a class's attribute is a field, or a subclass or other code sets it too."""
    cls = member.source.enclosing(member.node, ast.ClassDef)
    if cls is None:
        return False
    is_annotated = isinstance(member.source.parents[member.node], ast.AnnAssign)
    if member.owner and is_annotated and (cls.bases or cls.decorator_list):
        return True
    own = own_members(Definition(member.source, cls)).get(member.name, [])
    for source in sources_binding(truth, member.name, beside=cls.name):
        stores = (a for a in source.attributes.get(member.name, ()) if type(a.ctx) is ast.Store)
        binders = source.binders.get(member.name, ())
        in_classes = (node for node in binders if isinstance(source.scope(node), ast.ClassDef))
        if any(node not in own for node in (*stores, *in_classes)):
            return True
    return False
