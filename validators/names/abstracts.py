"""Classes that are meant to be used, and leave a base's abstract method unimplemented."""

import ast
import contextlib
import re
from collections.abc import Iterator

from factlint.api import (
    Edit,
    File,
    Finding,
    Rule,
    Truth,
    Unreadable,
    Withdrawn,
    fact,
    is_installed,
    nearest,
    validator,
)
from factlint.api.history import before_change
from factlint.api.python import (
    Definition,
    ancestry,
    classes_in,
    decorator_names,
    evidence_for,
    is_handled,
    last_name,
    own_members,
    purpose_of,
    python_source,
    repository_subclasses,
    resolve,
    source_at,
    sources_mentioning,
)

UNIMPLEMENTED_METHOD = Rule(
    "unimplemented-method",
    "A class that lacks an abstract method of its base",
    """\
Checks each subclass of the repository's abstract classes against their `@abstractmethod`s. Renaming
or adding one reports the subclasses that no longer implement it.

```python
class Store(ABC):
    @abstractmethod
    def fetch(self): ...

class DiskStore(Store):
    def fetch_all(self): ...  # the method is fetch
```

Give the method the name that the base has for it, or add it.

A class may be abstract itself, so it is reported only if the repository calls it or, where it has
no subclasses, if it was complete before the change or has a near miss of the name. The abstract
classes of installed packages are not checked.
""",
)
_ABSTRACT = "abstractmethod"
_NEAR = 0.6


def new_abstract_methods(edit: Edit) -> Iterator[Withdrawn]:
    """A class that gains one is no longer what its subclasses implement."""
    if edit.path.endswith(".py") and edit.before and _ABSTRACT in edit.tree.text(edit.path):
        gained = Edit(edit.path, edit.after, edit.before, edit.tree).lost(_abstract_methods)
        for cls in dict.fromkeys(cls for cls, _ in gained):
            yield Withdrawn(cls, usage=rf"\bclass \w+[^:]*\b{cls}\b")
        if gained:
            for (_, name), line in edit.lost(_abstract_methods).items():
                yield Withdrawn(name, line, rf"\bdef {name}\b")


@validator(
    UNIMPLEMENTED_METHOD, files=["*.py"], mentions=["class "], stranded_by=[new_abstract_methods]
)
def unimplemented_methods(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    for cls in classes_in(source) if truth.mentioning(_ABSTRACT) else ():
        bases = map(last_name, getattr(cls.node, "bases", ()))
        if not any(_may_be_abstract(truth, base) for base in bases):
            continue
        missing = _unimplemented(truth, cls)
        if not missing or purpose_of(truth, file.path) == "data":
            continue
        strays = _own_methods(truth, cls)
        misnamed = {m: nearest(m.name, strays, threshold=_NEAR) for m in missing}
        if not _is_meant_for_use(truth, cls, any(misnamed.values())):
            continue
        for method, close in misnamed.items():
            place = source.name_span(strays[close[0]] if close else cls.node)
            message = f"{cls.name} does not implement the abstract method {method.qualname}"
            evidence = [evidence_for(truth, method)]
            yield UNIMPLEMENTED_METHOD.at(place, method.name, message, evidence, [method.name])


@fact
def _may_be_abstract(truth: Truth, name: str) -> bool:
    """Read as text, so that the bases of other classes are never parsed."""
    names = [name]
    for current in names:
        for file in filter(None, map(truth.file, sorted(truth.defining(current)))):
            if (bases := file.derive(_written_bases).get(current)) is not None:
                if file.holds(_ABSTRACT):
                    return True
                names += [base for base in bases if base not in names]
    return False


def _written_bases(file: File) -> dict[str, list[str]]:
    bases: dict[str, list[str]] = {}
    with contextlib.suppress(Unreadable):
        for name, header in re.findall(r"class (\w+) *([(\[][^:]*)?:", file.text):
            bases.setdefault(name, []).extend(re.findall(r"\w+", header))
    return bases


def _unimplemented(truth: Truth, cls: Definition) -> list[Definition]:
    """Nothing for a class that declares itself abstract, or that may get members unseen."""
    lineage = ancestry(truth, cls)
    enforcers = [base for base in lineage.classes if _has_abstract_metaclass(base)]
    declared = [name for base in lineage.classes for name in _abstract_names(base)]
    if lineage.unread or not enforcers or cls in enforcers or _abstract_names(cls):
        return []
    if set(decorator_names(cls.node)) - {"final"}:
        return []
    found = (lineage.find(name)[0] for name in dict.fromkeys(declared))
    # A stub may call abstract what the real class implements.
    own = (method for method in found if not is_installed(method.path))
    return [method for method in own if _ABSTRACT in decorator_names(method.node)]


def _is_meant_for_use(truth: Truth, cls: Definition, has_near_miss: bool) -> bool:
    if truth.mentioning(f"__abstractmethods__ {cls.name}"):
        return False
    expects_failure = [
        is_handled(source, use, TypeError) or last_name(source.parents[use]) == "assertRaises"
        for source in sources_mentioning(truth, cls.name)
        for use in source.uses(cls.name)
        if (source.call_of(use) or last_name(source.parents[use]) == "assertRaises")
        and cls in resolve(truth, source, use)
    ]
    if expects_failure:
        return not any(expects_failure)
    if repository_subclasses(truth, cls):
        return False
    return has_near_miss or any(before_change(truth, _is_complete, cls.path, cls.qualname))


@fact
def _is_complete(truth: Truth, path: str, qualname: str) -> bool:
    source = source_at(truth, path)
    same = [cls for cls in (classes_in(source) if source else ()) if cls.qualname == qualname]
    return any(_implements_its_bases(truth, cls) for cls in same)


def _implements_its_bases(truth: Truth, cls: Definition) -> bool:
    has_duties = any(map(_abstract_names, ancestry(truth, cls).classes[1:]))
    return has_duties and not _abstract_names(cls) and not _unimplemented(truth, cls)


def _own_methods(truth: Truth, cls: Definition) -> dict[str, ast.AST]:
    """Those that override nothing."""
    inherited = {name for base in ancestry(truth, cls).classes[1:] for name in own_members(base)}
    members = ((name, nodes[0]) for name, nodes in own_members(cls).items())
    return {
        name: node
        for name, node in members
        if name not in inherited and Definition(cls.source, node).is_function
    }


def _has_abstract_metaclass(cls: Definition) -> bool:
    assert isinstance(cls.node, ast.ClassDef)
    written = (*cls.node.bases, *(keyword.value for keyword in cls.node.keywords))
    return not {"ABC", "ABCMeta", "Protocol"}.isdisjoint(map(last_name, written))


def _abstract_names(cls: Definition) -> list[str]:
    members = own_members(cls).items()
    return [name for name, nodes in members if _ABSTRACT in decorator_names(nodes[0])]


def _abstract_methods(file: File) -> dict[tuple[str, str], int]:
    return {
        (cls.name, name): Definition(cls.source, own_members(cls)[name][0]).line
        for cls in classes_in(python_source(file))
        for name in _abstract_names(cls)
    }
