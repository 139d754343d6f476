"""Whether one class, leaving its subclasses aside, has a member."""

from __future__ import annotations

import ast
import re

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.python.locations.distributions import describe_origin
from factlint.truth.python.locations.modules import top_module
from factlint.truth.python.members.dynamics import Dynamism, dynamism, metaclasses
from factlint.truth.python.members.hooks import hook_may_serve
from factlint.truth.python.members.outside import is_set_from_outside
from factlint.truth.python.members.typing_only import is_for_type_checkers
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    classes_among,
    own_members,
    string_constants,
)
from factlint.truth.python.resolution.symbols import (
    ancestry,
    bindings_for_python,
    inherits,
    resolve,
)
from factlint.truth.python.resolution.twins import source_twin
from factlint.truth.python.syntax.expressions import callee_of, unpacks
from factlint.truth.python.syntax.source import (
    Function,
    PythonSource,
    last_name,
    sources_at,
    sources_mentioning,
)
from factlint.truth.python.words.installed_words import LIBRARY, installed_words
from factlint.truth.python.words.vocabulary import (
    MANGLED,
    is_data_name,
    is_declared_name,
    is_known_name,
    is_spelled_by,
    package_of,
)
from factlint.truth.texts import python_paths
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_LABELLED_DATA = (
    "pandas.DataFrame",
    "pandas.Series",
    "pandas.core.groupby.GroupBy",
    "pandas.core.window.rolling.BaseWindow",
)
# By these, code finds the members of an object that it did not declare.
_INSPECTORS = ("dir", "getmembers", "vars", "__dict__")
# Its `__setattr__` is there to refuse new attributes.
_FROZEN = "pandas.core.base.NoNewAttributesMixin"
# Python supplies many special names unasked, but never these.
_OPERATOR = re.compile(r"__((get|set|del)item|a?iter|a?enter|len)__")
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
        or (name.startswith("__") and name.endswith("__") and not _OPERATOR.fullmatch(name))
    ):
        return UNKNOWN
    if name.startswith("_") and _may_be_hidden_by_a_stub(truth, cls, name):
        return UNKNOWN
    if is_set_from_outside(truth, cls, name):
        return UNKNOWN
    if called and is_labelled_data(truth, cls):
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
    mangled = MANGLED.fullmatch(name)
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
    may_be_data = not called and not _OPERATOR.fullmatch(name)
    if may_be_data and dynamism(truth, cls) is Dynamism.DATA and not inherits(truth, cls, _FROZEN):
        return True
    if _may_be_made_by_a_field(truth, cls, name):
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
    return not (called and is_labelled_data(truth, cls))


def is_labelled_data(truth: Truth, cls: Definition) -> bool:
    """Whether the class's `__getattr__` serves columns and rows, which are never called."""
    return inherits(truth, cls, *_LABELLED_DATA)


@fact
def _other_holders(truth: Truth, cls: Definition) -> tuple[Definition, ...]:
    """The real source behind stubs, and the metaclasses."""
    twins = filter(None, (source_twin(truth, base) for base in ancestry(truth, cls).classes))
    roots = [*twins, *filter(None, metaclasses(truth, cls))]
    return tuple(dict.fromkeys(base for root in roots for base in ancestry(truth, root).classes))


def _is_hidden(hook: Definition) -> bool:
    """Under `if not TYPE_CHECKING`, its author says that it serves no interface."""
    branch = hook.source.enclosing(hook.node, ast.If)
    if branch is None or "TYPE_CHECKING" not in ast.dump(branch.test):
        return False
    return is_installed(hook.path) or not is_for_type_checkers(hook.source, hook.node)


def _may_be_hidden_by_a_stub(truth: Truth, cls: Definition, name: str) -> bool:
    """A stub leaves out private names, and compiled code has no source to show them."""
    classes = ancestry(truth, cls).classes
    if all(not base.path.endswith(".pyi") or source_twin(truth, base) for base in classes):
        return False
    packages = [package_of(truth, base.path) for base in classes]
    return not truth.environment or is_spelled_by(truth, [*filter(None, packages), LIBRARY], name)


def _may_be_made_by_a_field(truth: Truth, cls: Definition, name: str) -> bool:
    """A descriptor that is told its name may keep `_size`, or add `reset_size`, for `size`."""
    shorter = {name.lstrip("_"), name.lstrip("_").partition("_")[2], name.rpartition("_")[0]}
    for field in (f for each in shorter - {name} for f in ancestry(truth, cls).find(each)):
        made = [callee_of(field.value)] if isinstance(field.value, ast.Call) else []
        for maker in (*made, *getattr(field.node, "decorator_list", ())):
            for kind in classes_among(resolve(truth, field.source, maker)):
                for hook in ancestry(truth, kind).find("__set_name__"):
                    if _builds_name(hook, name.replace(field.name, "", 1)):
                        return True
    return False


def _builds_name(hook: Definition, affix: str) -> bool:
    return any(re.sub(r"%s|\{\w*\}", "", text) == affix for text, _ in string_constants(hook.node))


def _may_extend_frames(truth: Truth, source: PythonSource, name: str) -> bool:
    """Other code adds methods to frames by registering them, in the file that names them."""
    if not is_known_name(truth, source, name):
        return False
    if any(truth.mentioning(f"{word} {name}") for word in _FRAME_REGISTRARS):
        return True
    words = installed_words(truth)
    return any(
        name.encode() in data
        for package in sorted(words.places.keys() - {"pandas"})
        if is_spelled_by(truth, [package], name)
        for word in _FRAME_REGISTRARS
        for _, data in words.sources_holding(package, word)
    )


def _may_be_attached(truth: Truth, cls: Definition, name: str) -> bool:
    """Whether the class attaches members at run time, and something near it spells this one."""
    level = dynamism(truth, cls)
    if level is Dynamism.NONE:
        return False
    if _is_given_to_a_method(truth, cls, name):
        return True
    dynamic = [base for base in ancestry(truth, cls).classes if dynamism(truth, base)]
    if level is Dynamism.BORROWED and is_known_name(truth, cls.source, name):
        return True
    if level is Dynamism.KEYWORDS:
        return _may_be_a_keyword(truth, cls, name)
    makers = [maker.source for maker in (*dynamic, *_other_holders(truth, cls))]
    # `get_` and an alias from a table is a usual way to name a generated method.
    spellings = {name, name.lstrip("_").partition("_")[2] or name, name.lower()}
    if is_data_name(truth, name) or any(not spellings.isdisjoint(m.strings) for m in makers):
        return True
    # Only the repository's own machinery is likely to copy the members of other classes.
    if not package_of(truth, dynamic[-1].path):
        is_inspecting = any(
            maker.uses(*_INSPECTORS) for maker in makers if not is_installed(maker.path)
        )
        return (
            is_known_name(truth, cls.source, name)
            if is_inspecting
            else is_declared_name(truth, name)
        )
    is_decorated = any(getattr(base.node, "decorator_list", ()) for base in dynamic)
    packages = sorted({package_of(truth, base.path) for base in dynamic} - {""})
    return is_decorated and is_spelled_by(truth, packages, name)


@fact
def _setting_methods(truth: Truth, cls: Definition) -> set[str]:
    """Those that turn their keywords into attributes."""
    return {
        method.name
        for holder in ancestry(truth, cls).classes
        for member in own_members(holder)
        for method in declared_members(truth, cls, member, cheaply=True)
        if isinstance(method.node, Function) and method.node.args.kwarg and _sets_by_name(method)
    }


def _is_given_to_a_method(truth: Truth, cls: Definition, name: str) -> bool:
    """As in `environment.extend(name=...)`, here or in the class's own package."""
    setters = _setting_methods(truth, cls)
    words, package = installed_words(truth), package_of(truth, cls.path)
    installed = words.sources_holding(package, name) if package and setters else ()
    passing = [path for path, data in installed if f"{name}=".encode() in data]
    passing += python_paths(truth, *(f"{setter} {name}" for setter in setters - {"__init__"}))
    return any(
        last_name(source.parents[keyword]) in setters
        for source in sources_at(truth, passing)
        for keyword in source.keywords.get(name, ())
    )


def _sets_by_name(method: Definition) -> bool:
    return any(last_name(node) in ("setattr", "__dict__") for node in ast.walk(method.node))


def _may_be_a_keyword(truth: Truth, cls: Definition, name: str) -> bool:
    """One that the class is called with, or an option that its own module collects for it."""
    for source in sources_mentioning(truth, f"{cls.name} {name}"):
        if any(keyword.arg == name for keyword in source.nodes(ast.keyword)):
            return True
    home = (source_twin(truth, cls) or cls).source
    holders = (home.parents[use] for use in home.reads.get(cls.name, ()))
    is_made_unseen = any(
        isinstance(holder, ast.Assign)
        or (
            isinstance(holder, ast.Call)
            and (unpacks(holder) or last_name(holder) in ("get", "getattr"))
        )
        for holder in holders
    )
    return is_made_unseen and (is_data_name(truth, name) or is_declared_name(truth, name))
