"""Whether a value is of a given class, and an attribute that class's member."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Sequence

from factlint.truth.packs.identity import is_name, module_named, spellings
from factlint.truth.packs.model import last_part
from factlint.truth.python.resolution.definitions import Definition, Symbol, own_members, self_class
from factlint.truth.python.resolution.inference import Types, definitions_of, types_of
from factlint.truth.python.resolution.symbols import (
    ancestry,
    dotted_name,
    find_symbols,
    inherits,
    resolve,
)
from factlint.truth.python.syntax.source import Function, PythonSource, last_name
from factlint.truth.python.values.proxies import may_be_anything
from factlint.truth.python.words.namesakes import namesakes
from factlint.truth.python.words.vocabulary import (
    BUILTIN_MEMBERS,
    imported_packages,
    is_installed_package,
    is_spelled_by,
)
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

# A class that was read, or the dotted name of one that cannot be.
Class = Definition | str
_LITERALS = {
    ast.JoinedStr: "str",
    ast.List: "list",
    ast.ListComp: "list",
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.Set: "set",
    ast.SetComp: "set",
    ast.Tuple: "tuple",
}
_STRING_METHODS = ("format", "join", "replace", "strip", "lower", "upper")


def refers(truth: Truth, source: PythonSource, node: ast.AST, old: str, new: str = "") -> bool:
    """Whether an expression is this module, function, class or member of a class."""
    if is_name(truth, source, node, old, new):
        return True
    owner, _, member = old.rpartition(".")
    if not isinstance(node, ast.Attribute) or node.attr != member or "." not in owner:
        return False
    if module_named(truth, owner, source.path):
        return False
    classes = receiver_classes(truth, source, node, old.partition(".")[0])
    if not classes:
        return _fits_nothing_else(truth, source, node, old.partition(".")[0])
    skip = last_name(node.value) == "super"
    return all(_takes_from(truth, c, owner, member, skip) for c in classes)


def is_instance(truth: Truth, source: PythonSource, node: ast.expr, dotted: str) -> bool:
    """The analyser is asked only what it answers at once: a pattern can match at every line."""
    classes = _evident_classes(truth, source, node)
    is_named = isinstance(node, ast.Name | ast.Attribute)
    if not classes and is_named and not dotted.startswith("builtins."):
        classes = _known_classes(types_of(truth, source, [node])[0])
    return bool(classes) and all(derives(truth, cls, dotted) for cls in classes)


def derives(truth: Truth, cls: Class, dotted: str) -> bool:
    """False too where an import picks between this base and a namesake, as from `pydantic.v1`."""
    if isinstance(cls, str):
        return cls == dotted
    if not inherits(truth, cls, dotted):
        return False
    name, lineage = last_part(dotted), ancestry(truth, cls)
    if any(last_part(base) == name and base != dotted for base in lineage.unread):
        return False
    return all(inherits(truth, base, dotted) for base in lineage.classes if base.name == name)


def receiver_classes(
    truth: Truth, source: PythonSource, node: ast.Attribute, package: str = ""
) -> tuple[Class, ...]:
    """The classes on which an attribute may be looked up; none if any is not known.

    Given a package, attributes that are defined outside it may be left unknown.
    """
    if evident := _evident_classes(truth, source, node.value):
        return evident
    return _inferred_receivers(truth, source, node.attr, package).get(node, ())


def keywords_taken(
    truth: Truth, callees: Iterable[Symbol | None], named_only: bool = False
) -> set[str] | None:
    """The parameters of functions, or of classes' constructors; None if there may be more."""
    names: set[str] = set()
    for callee in callees:
        functions: Sequence[Symbol | None] = [callee]
        if isinstance(callee, Definition) and callee.is_class:
            functions = ancestry(truth, callee).find("__init__")
        for function in functions or (None,):
            node = function.node if isinstance(function, Definition) else None
            if not isinstance(node, Function):
                return None
            if not named_only and (node.args.kwarg or node.decorator_list):
                return None
            names.update(name.arg for name in (*node.args.args, *node.args.kwonlyargs))
    return names or None


def _fits_nothing_else(
    truth: Truth, source: PythonSource, use: ast.Attribute, package: str
) -> bool:
    """On a value of unknown type, in a file that imports the package: whether no method that
    exists could take this call, as with `rows.append(row, ignore_index=True)`."""
    call, name = source.call_of(use), use.attr
    if not call or package not in imported_packages(source) or truth.defining(name):
        return False
    keywords = {keyword.arg for keyword in call.keywords if keyword.arg}
    if not is_installed_package(truth, package) or source.imported_name(use):
        return False
    if name in BUILTIN_MEMBERS:
        is_theirs = keywords and all(is_spelled_by(truth, [package], k) for k in keywords)
        if not is_theirs or any(keywords.issubset(other.names) for other in namesakes(truth, name)):
            return False
    elif namesakes(truth, name):
        return False
    is_untyped = types_of(truth, source, [use.value])[0] == (None,)
    return is_untyped and not may_be_anything(truth, source, use)


def _takes_from(truth: Truth, cls: Class, owner: str, member: str, skip_own: bool) -> bool:
    if not derives(truth, cls, owner):
        return False
    if isinstance(cls, str):
        return True
    definers = [c for c in ancestry(truth, cls).classes[skip_own:] if member in own_members(c)]
    owners = _only_classes(find_symbols(truth, owner, cls.path))
    return set(definers) <= {base for known in owners for base in ancestry(truth, known).classes}


@fact
def _inferred_receivers(
    truth: Truth, source: PythonSource, member: str, package: str
) -> dict[ast.Attribute, tuple[Class, ...]]:
    """Ask about all the uses of one name together, since each question can cost a re-check."""
    nodes = [n for n in source.attributes[member] if not _evident_classes(truth, source, n.value)]
    computed = [n for n in nodes if package and not isinstance(n.value, ast.Name | ast.Attribute)]
    # The member's definition, at a fraction of that cost, shows whose it is. One that has none is
    # worth the cost only in a file that names the package.
    for node, symbols in zip(computed, definitions_of(truth, source, computed), strict=True):
        homes = {dotted_name(truth, symbol).partition(".")[0] for symbol in symbols if symbol}
        if homes - {package} or not (homes or package in source.file.text):
            nodes.remove(node)
    types = types_of(truth, source, [node.value for node in nodes])
    return dict(zip(nodes, map(_known_classes, types), strict=True))


def _evident_classes(
    truth: Truth, source: PythonSource, node: ast.expr, hops: int = 0
) -> tuple[Class, ...]:
    """What the file itself shows: a literal, a constructor, an annotation, `self` or a class."""
    if own := self_class(source, node):
        return (Definition(source, own),)
    binders = source.bindings(node)
    if len(binders) == 1 and isinstance(binders[0], ast.arg) and binders[0].annotation:
        is_packed = binders[0] in _packed_parameters(source, binders[0])
        return () if is_packed else _named_classes(truth, source, binders[0].annotation)
    value = source.value(node)
    if isinstance(value, ast.Constant):
        return (f"builtins.{type(value.value).__name__}",) if value.value is not None else ()
    if type(value) in _LITERALS:
        return (f"builtins.{_LITERALS[type(value)]}",)
    text = None
    match value:
        case ast.BinOp(left=left, op=ast.Add() | ast.Mod()):
            text = left
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _STRING_METHODS:
            text = owner
        case ast.Call(func=ast.Name(id="super")) if cls := source.enclosing(value, ast.ClassDef):
            return (Definition(source, cls),)
        case ast.Call(func=callee):
            return _named_classes(truth, source, callee)
        case ast.Subscript(
            value=frame, slice=ast.Constant(str()) | ast.Compare() | ast.List() as key
        ) if "pandas" in source.file.text:
            is_part = not isinstance(source.value(frame), ast.Subscript) and is_instance(
                truth, source, frame, "pandas.DataFrame"
            )
            return (
                ("pandas.Series" if isinstance(key, ast.Constant) else "pandas.DataFrame",)
                if is_part
                else ()
            )
        case ast.Name() | ast.Attribute():
            return _only_classes(resolve(truth, source, value))
    inner = _evident_classes(truth, source, text, hops + 1) if text and hops < 20 else ()
    return inner if inner == ("builtins.str",) else ()


def _packed_parameters(source: PythonSource, parameter: ast.arg) -> list[ast.arg | None]:
    arguments = source.parents[parameter]
    assert isinstance(arguments, ast.arguments)
    return [arguments.vararg, arguments.kwarg]


def _named_classes(truth: Truth, source: PythonSource, node: ast.expr) -> tuple[Class, ...]:
    written = source.imported_name(node) or ""
    if written.startswith("builtins.") and "*" not in source.binders:
        kind = getattr(builtins, last_part(written), None)
        return (written,) if isinstance(kind, type) and kind is not type else ()
    names = spellings(truth, source, node)
    missing = [n for n in names if not module_named(truth, n.partition(".")[0], source.path)]
    if missing and last_part(missing[0])[:1].isupper():
        return (missing[0],)
    classes = _only_classes(resolve(truth, source, node))
    return () if any(dotted_name(truth, cls) == "typing.Any" for cls in classes) else classes


def _known_classes(types: Types) -> tuple[Definition, ...]:
    """An optional value counts as what it is when set.

    After `frame = frame.gone()` in a loop, the analyser takes `frame` to be a frame or unknown.
    """
    known = (symbol for symbol in types if symbol)
    return _only_classes(s for s in known if getattr(s, "name", "") not in ("NoneType", "Unknown"))


def _only_classes(symbols: Iterable[Symbol]) -> tuple[Definition, ...]:
    """None of them, unless all are classes."""
    known = list(symbols)
    classes = tuple(s for s in known if isinstance(s, Definition) and s.is_class)
    return classes if len(classes) == len(known) else ()
