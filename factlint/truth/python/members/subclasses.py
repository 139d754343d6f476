"""The classes that derive from a class: a value may be one of them, whatever its declared type."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from factlint.truth.file import File
from factlint.truth.python.locations.distributions import providers, top_level_names
from factlint.truth.python.locations.modules import is_stdlib_stub
from factlint.truth.python.locations.purpose import Purpose, purpose_of
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    classes_among,
    own_members,
)
from factlint.truth.python.resolution.symbols import ancestry, dotted_name, resolve
from factlint.truth.python.syntax.expressions import callee_of
from factlint.truth.python.syntax.source import (
    PythonSource,
    last_name,
    python_source,
    source_at,
    sources_at,
    sources_binding,
)
from factlint.truth.python.words.installed_words import LIBRARY, STDLIB, installed_words
from factlint.truth.python.words.vocabulary import package_of
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

_LITERALS = (ast.Constant, ast.JoinedStr, ast.List, ast.Dict, ast.Set, ast.Tuple, ast.ListComp)
_RENAMING = re.compile(rb" as (\w+)")
_CLASS_HEADER = re.compile(rb"class[ ]+(\w+)[\[(]([^:]*)")


@fact
def repository_subclasses(
    truth: Truth, cls: Definition, user: Purpose | None = None
) -> tuple[Definition, ...]:
    """Descendants that reach the class through the repository's own classes.

    Given the purpose of a user's file, a test's or an example's count only for their like.
    """
    found, seen = [cls], {cls}
    for parent in found:
        truth.seconds_left()
        for child in _children(truth, parent, user):
            if child not in seen:
                seen.add(child)
                found.append(child)
    return tuple(found[1:])


@fact
def relatives_with(
    truth: Truth, cls: Definition, name: str, cousins: bool
) -> tuple[Definition, ...]:
    """The repository's classes that declare a name, and that a value of this class may really be.

    They derive from it through a library or a computed base or, with `cousins`, share one of the
    repository's bases with it: an annotation often names one member of such a family.
    """
    own_bases = {base for base in ancestry(truth, cls).classes if not is_installed(base.path)}
    family = own_bases if cousins and own_bases else {cls}
    names = [kin.name for kin in (cls, *repository_subclasses(truth, cls))] if own_bases else []
    found = []
    for source in sources_binding(truth, name):
        for node in source.nodes(ast.ClassDef):
            if name in own_members(holder := Definition(source, node)):
                kin = (
                    holder,
                    *(repository_subclasses(truth, holder) if cousins and own_bases else ()),
                )
                lineages = [ancestry(truth, relative) for relative in kin]
                if any(family.intersection(each.classes) for each in lineages) or (
                    own_bases
                    and not all(base.endswith(".TypedDict") for base in lineages[0].unread)
                    and any(word in source.file.text for word in names)
                ):
                    found.append(holder)
    return tuple(found)


def installed_subclasses_spelling(
    truth: Truth, cls: Definition, packages: Iterable[str], name: str
) -> list[Definition]:
    """Descendants in these packages, for each package that spells the name at all."""
    words = installed_words(truth)
    wanted = dict.fromkeys([*_shipped_together(truth, package_of(truth, cls.path)), *packages])
    spelling = [package for package in wanted if package and words.spells(package, name)]
    heirs = (h for package in spelling for h in _installed_subclasses(truth, cls, package, name))
    is_container = cls.name in ("list", "dict") and is_stdlib_stub(cls.path)
    return [heir for heir in heirs if not is_container or _is_in_reach(truth, heir)]


def _is_in_reach(truth: Truth, container: Definition) -> bool:
    """A list is no `NodeList`, with a `length`, in a repository that never names `xml`."""
    top = dotted_name(truth, container).partition(".")[0]
    return not is_stdlib_stub(container.path) or top == "collections" or bool(truth.mentioning(top))


def is_exact(truth: Truth, source: PythonSource, receiver: ast.expr) -> bool:
    """A literal, a class itself or a call of one cannot be a subclass."""
    value = source.value(receiver)
    if isinstance(value, _LITERALS):
        return True
    meanings = resolve(truth, source, callee_of(value))
    if (
        isinstance(value, ast.Call)
        and isinstance(value.func, ast.Attribute)
        and _give_self(meanings)
    ):
        return bool(classes_among(resolve(truth, source, value.func.value)))
    return bool(meanings) and all(
        isinstance(meaning, Definition)
        and meaning.is_class
        and (
            not isinstance(value, ast.Call)
            or not (makers := ancestry(truth, meaning).find("__new__"))
            or _give_self(makers)
        )
        for meaning in meanings
    )


def _give_self(makers: Meanings) -> bool:
    """As `date.today` does. The standard library's word is taken for it."""
    return bool(makers) and all(
        isinstance(maker, Definition)
        and is_stdlib_stub(maker.path)
        and last_name(getattr(maker.node, "returns", None) or maker.node) == "Self"
        for maker in makers
    )


def is_stand_in(truth: Truth, cls: Definition) -> bool:
    """A test's own bare class, which has only as much of the real thing as the test needs."""
    has_tests = any(name.startswith("test") for name in own_members(cls))
    is_bare = not is_installed(cls.path) and len(ancestry(truth, cls).classes) == 1
    return is_bare and not has_tests and purpose_of(truth, cls.path) == "test"


def is_same_class(truth: Truth, one: Definition, other: Definition) -> bool:
    """A stub and its source describe one class."""
    return one == other or (
        one.name == other.name and dotted_name(truth, one) == dotted_name(truth, other)
    )


@fact
def _shipped_together(truth: Truth, package: str) -> list[str]:
    """A package and the others of its distribution, as matplotlib has mpl_toolkits."""
    is_distributed = package not in ("", STDLIB, LIBRARY)
    found = providers(truth, package) if is_distributed else ()
    others = top_level_names(truth, found[0]) if len(found) == 1 else frozenset()
    return [package, *sorted(others & installed_words(truth).places.keys())]


@fact
def _installed_subclasses(
    truth: Truth, cls: Definition, package: str, name: str
) -> tuple[Definition, ...]:
    """Class headers are matched as text, so that only the files which matter are parsed."""
    headers = _class_headers(truth, package)
    holding = {path for path, _ in installed_words(truth).sources_holding(package, name)}
    holding_classes = {
        child for rows in headers.values() for path, child, _ in rows if path in holding
    }
    names, candidates = [cls.name], []
    for parent in names:
        for path, child, bases in headers.get(parent, ()):
            names += [child] if child not in names else []
            if path in holding or (len(bases) > 1 and holding_classes & set(bases) - {parent}):
                candidates.append((path, child))
    found = []
    for path, child in dict.fromkeys(candidates):
        truth.seconds_left()
        source = source_at(truth, path)
        if not source:
            continue
        for node in source.nodes(ast.ClassDef):
            if node.name == child:
                above = ancestry(truth, Definition(source, node)).classes
                found += (
                    [above[0]] if any(is_same_class(truth, cls, base) for base in above) else []
                )
    return tuple(found)


@fact
def _class_headers(truth: Truth, package: str) -> dict[str, list[tuple[str, str, list[str]]]]:
    """For each word in a list of bases: the file, the class and all of those words."""
    headers: dict[str, list[tuple[str, str, list[str]]]] = {}
    for path, data in installed_words(truth).sources_holding(package, "class"):
        aliases = _renamed(data)
        for child, written in _CLASS_HEADER.findall(data):
            bases = re.findall(r"\w+", re.sub(r"\[.*?\]", "", written.decode(errors="replace")))
            for base in dict.fromkeys((*bases, *(aliases.get(base, base) for base in bases))):
                headers.setdefault(base, []).append((path, child.decode(), bases))
    return headers


def _renamed(data: bytes) -> dict[str, str]:
    """The class before each `as`, by the word after it. Some are only prose."""
    return {
        found[1].decode(): old.decode(errors="replace").lstrip("(")
        for found in _RENAMING.finditer(data)
        for old in data[max(found.start() - 80, 0) : found.start()].split()[-1:]
        if old.lstrip(b"(")[:1].isupper()
    }


@fact
def _children(truth: Truth, parent: Definition, user: Purpose | None) -> tuple[Definition, ...]:
    found = []
    namesakes = truth.defining(parent.name) - {parent.path}
    paths = (
        path
        for path in sorted(truth.deriving(parent.name))
        if not user or purpose_of(truth, path) in ("shipped", user)
        if path not in namesakes or not _has_only_its_own(truth.text(path), parent.name)
    )
    for source in sources_at(truth, paths):
        for node in source.file.derive(_classes_by_base).get(parent.name, ()):
            lineage = ancestry(truth, Definition(source, node))
            # A base that cannot be read may be this very class.
            unread = any(name.endswith(f".{parent.name}") for name in lineage.unread)
            if unread or any(is_same_class(truth, parent, base) for base in lineage.classes[1:]):
                found.append(lineage.classes[0])
    return tuple(found)


def _has_only_its_own(text: str, name: str) -> bool:
    """Whether a file defines a class of this name outright, and has no way to name another."""
    ways = (f".{name}", f"{name} as ", f"= {name}", f"class {name}({name}")
    is_defined = f"\nclass {name}(" in text or f"\nclass {name}:" in text
    return is_defined and not any(way in text for way in ways)


def _classes_by_base(file: File) -> dict[str, list[ast.ClassDef]]:
    """By the name that each base has where it is defined."""
    source = python_source(file)
    renamed = {alias.asname: alias.name for alias in source.nodes(ast.alias) if alias.asname}
    classes: dict[str, list[ast.ClassDef]] = {}
    for node in source.nodes(ast.ClassDef):
        written = (last_name(source.value(base)) for base in node.bases)
        for name in dict.fromkeys(renamed.get(name, name) for name in written):
            classes.setdefault(name, []).append(node)
    return classes
