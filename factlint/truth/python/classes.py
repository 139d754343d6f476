"""Whether one class, leaving its subclasses aside, has a member."""

from __future__ import annotations

import ast
import re

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.definitions import Definition, Meanings, own_members
from factlint.truth.python.distributions import describe_origin
from factlint.truth.python.dynamics import Dynamism, dynamism, metaclasses
from factlint.truth.python.hooks import hook_may_serve
from factlint.truth.python.installed_words import LIBRARY, installed_words
from factlint.truth.python.modules import top_module
from factlint.truth.python.outside import is_set_from_outside
from factlint.truth.python.source import PythonSource, sources_mentioning
from factlint.truth.python.symbols import ancestry, bindings_for_python, inherits
from factlint.truth.python.twins import source_twin
from factlint.truth.python.vocabulary import (
    is_data_name,
    is_known_name,
    is_spelled_by,
    package_of,
)
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_MANGLED = re.compile(r"_[A-Za-z]\w*?(__\w+)")
# Their `__getattr__` serves columns and rows, which are never called as methods.
_LABELLED_DATA = ("pandas.DataFrame", "pandas.Series", "pandas.core.groupby.GroupBy")
_FRAME_REGISTRARS = (
    *("register_dataframe_accessor", "register_series_accessor", "register_dataframe_method"),
    *("PandasObject", "progress_apply", "parallel_apply"),
)


@fact
def class_member(
    truth: Truth, cls: Definition, name: str, called: bool = False
) -> Answer[Meanings]:
    """A member of the class or of its instances. `called` says that it is used as a method."""
    if found := declared_members(truth, cls, name):
        return Present(found)
    lineage = ancestry(truth, cls)
    if (
        lineage.unread
        or is_open(truth, cls, name, called)
        or (name.startswith("__") and name.endswith("__"))
    ):
        return UNKNOWN
    # A stub leaves out private names, and compiled code has no source to show them.
    if name.startswith("_") and any(c.path.endswith(".pyi") for c in lineage.classes):
        packages = [package_of(truth, base.path) for base in lineage.classes]
        if is_spelled_by(truth, [*filter(None, packages), LIBRARY], name):
            return UNKNOWN
    if is_set_from_outside(truth, cls, name):
        return UNKNOWN
    if called and inherits(truth, cls, *_LABELLED_DATA):
        if _may_extend_frames(truth, cls.source, name):
            return UNKNOWN
    elif _may_be_attached(truth, cls, name):
        return UNKNOWN
    evidence = Evidence(cls.path, cls.line, describe_origin(truth, cls.path))
    names = (n for n in lineage.member_names() if n[:1] != "_" or name[:1] == "_" or n[:2] != "__")
    real = tuple(sorted(n for n in names if declared_members(truth, cls, n, cheaply=True)))
    return Absent(name, cls.name, (evidence,), real)


def declared_members(
    truth: Truth, cls: Definition, name: str, cheaply: bool = False
) -> tuple[Definition, ...]:
    """Where the class, a base or its metaclass binds the name; in a stub or in its source."""
    mangled = _MANGLED.fullmatch(name)
    classes = ancestry(truth, cls).classes
    for group in (classes, None) if not cheaply else (classes,):
        for holder in group or _other_holders(truth, cls):
            members = own_members(holder)
            nodes = members.get(name) or (members.get(mangled[1]) if mangled else None)
            if nodes and (current := bindings_for_python(truth, holder.source, nodes)):
                return tuple(Definition(holder.source, node) for node in current)
    return ()


def is_open(truth: Truth, cls: Definition, name: str, called: bool = False) -> bool:
    """Whether the class could have this member although nothing anywhere spells it."""
    lineage = ancestry(truth, cls)
    # A base that installed code computes has only members which that code spells.
    packages = {unread.partition(".")[0] for unread in lineage.unread} - {""}
    if any(not top_module(truth, package, cls.path) for package in packages):
        return True
    # `type(x)` is some class or other.
    if cls.name == "type" or any(base.name == "Any" for base in lineage.classes):
        return True
    if not called and dynamism(truth, cls) is Dynamism.DATA:
        return True
    hooks = [
        Definition(holder.source, node)
        for holder in (*lineage.classes, *_other_holders(truth, cls))
        for hook in ("__getattr__", "__getattribute__")
        for node in own_members(holder).get(hook, ())
        # The stubs of built-in types list the ordinary lookup as if it were a hook.
        if not (hook == "__getattribute__" and holder.path.endswith("/builtins.pyi"))
    ]
    if not any(not _is_hidden(hook) and hook_may_serve(truth, hook, name) for hook in hooks):
        return False
    return not (called and inherits(truth, cls, *_LABELLED_DATA))


@fact
def _other_holders(truth: Truth, cls: Definition) -> tuple[Definition, ...]:
    """The real source behind stubs, and the metaclasses."""
    twins = filter(None, (source_twin(truth, base) for base in ancestry(truth, cls).classes))
    roots = [*twins, *filter(None, metaclasses(truth, cls))]
    return tuple(dict.fromkeys(base for root in roots for base in ancestry(truth, root).classes))


def _is_hidden(hook: Definition) -> bool:
    """Under `if not TYPE_CHECKING`, its author says that it serves no interface."""
    branch = hook.source.enclosing(hook.node, ast.If)
    return branch is not None and "TYPE_CHECKING" in ast.dump(branch.test)


def _may_extend_frames(truth: Truth, source: PythonSource, name: str) -> bool:
    """Other packages add methods to frames by registering them, or under names of their own."""
    if not is_known_name(truth, source, name):
        return False
    others = installed_words(truth).places.keys() - {"pandas"}
    packages = [package for package in sorted(others) if is_spelled_by(truth, [package], name)]
    return any(truth.mentioning(word) for word in _FRAME_REGISTRARS) or any(
        is_spelled_by(truth, packages, word) for word in _FRAME_REGISTRARS
    )


def _may_be_attached(truth: Truth, cls: Definition, name: str) -> bool:
    """Whether the class attaches members at run time, and something near it spells this one."""
    level = dynamism(truth, cls)
    if level is Dynamism.KEYWORDS:
        users = (s for s in sources_mentioning(truth, name) if cls.name in s.file.text)
        return any(keyword.arg == name for source in users for keyword in source.nodes(ast.keyword))
    if level is Dynamism.NONE:
        return False
    dynamic = [base for base in ancestry(truth, cls).classes if dynamism(truth, base)]
    makers = (*dynamic, *_other_holders(truth, cls))
    # `get_` and an alias from a table is a usual way to name a generated method.
    spellings = {name, name.partition("_")[2], name.lower()}
    if any(not spellings.isdisjoint(maker.source.strings) for maker in makers):
        return True
    # Only the repository's own machinery is likely to copy the repository's methods.
    if not package_of(truth, dynamic[-1].path):
        return is_known_name(truth, cls.source, name)
    is_decorated = any(getattr(base.node, "decorator_list", ()) for base in dynamic)
    packages = sorted({package_of(truth, base.path) for base in dynamic} - {""})
    return is_data_name(truth, name) or (is_decorated and is_spelled_by(truth, packages, name))
