"""What apps contribute through their folders: management commands and template libraries."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.dependencies.manifests import all_declarations
from factlint.truth.frameworks.django.settings import is_site, uses_django
from factlint.truth.frameworks.django.sources import django_files, installed_app_files
from factlint.truth.python.locations.distributions import installed_distributions, providers
from factlint.truth.python.locations.modules import top_module
from factlint.truth.python.resolution.definitions import string_constants
from factlint.truth.python.syntax.source import PythonSource, sources_mentioning
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, folder_of
from factlint.truth.truth import Truth

COMMANDS, LIBRARIES = "management/commands", "templatetags"
_APP_LIST = re.compile(r"\w*APPS\b")
_APP_PACKAGE = re.compile(r"(django|wagtail)(?!.*stubs|-types)")
_BUILT_IN = tuple(
    f"template/{name}.py" for name in ("defaulttags", "defaultfilters", "loader_tags")
)
_OF_TEMPLATES = re.compile(r"template|@register\.|parser\.")
_BORROWS = re.compile(
    r"import (\*|.*\bregister\b)|\.(tags|filters)(\.update|\[)"
    r"""|register\S+\((name=)?(f["']|[\w.]+[,)])"""
)


def lookup_contribution(truth: Truth, folder: str, name: str) -> Answer[tuple[str, ...]]:
    """The modules of this name in that folder of any app, whether or not the app is switched on."""
    if not uses_django(truth):
        return UNKNOWN
    modules = _contributions(truth, folder)
    if name in modules:
        return Present(modules[name])
    # The settings may give a library any name.
    is_named = re.compile(rf"""["']{re.escape(name)}["']\s*[:\]]""").search
    if folder == LIBRARIES and any(is_named(f.text) for f in python_mentioning(truth, "libraries")):
        return UNKNOWN
    if not modules or not _sees_all_apps(truth):
        return UNKNOWN
    settings = min(truth.mentioning("INSTALLED_APPS"), key=lambda p: ("settings" not in p, p))
    evidence = Evidence(settings, None, f"no app has {folder}/{name}.py")
    return Absent(name, "Django", (evidence,), tuple(modules))


def lookup_template_word(truth: Truth, name: str, loaded: frozenset[str]) -> Answer[None]:
    """Whether a tag or filter may exist. If only Django's own libraries have it, and none of them
    is loaded, they are the alternatives."""
    word = re.compile(rf"""(def |["']){name}\b""")
    if any(word.search(file.text) for file in django_files(truth, *_BUILT_IN)):
        return Present(None)
    modules = _contributions(truth, LIBRARIES)
    texts = [truth.text(path) for library in loaded for path in modules.get(library, ())]
    if any(word.search(text) for text in texts):
        return Present(None)
    if (
        not _sees_all_apps(truth)
        or not loaded <= modules.keys()
        or any(map(_BORROWS.search, texts))
        or _has_more_built_ins(truth)
    ):
        return UNKNOWN
    defined = re.compile(rf"""def {name}\(|register\.\w+\((name=)?["']{name}["']""")
    homes = {n: p for n, paths in modules.items() for p in paths if defined.search(truth.text(p))}
    if homes:
        evidence = tuple(Evidence(path, None, f"defines {name}") for path in homes.values())
        # A module that has no library of its own adds to another's, such as the built-in one.
        is_apart = all("Library(" in truth.text(path) for path in homes.values())
        return Absent(name, "", evidence, tuple(homes)) if is_apart else UNKNOWN
    others = [truth.text(path) for paths in modules.values() for path in paths]
    others += [f.text for f in (*python_mentioning(truth, name), *installed_app_files(truth))]
    if any(name in text and word.search(text) and _OF_TEMPLATES.search(text) for text in others):
        return UNKNOWN
    searched = (
        Evidence(f.path, None, "the built-in tags") for f in django_files(truth, _BUILT_IN[0])
    )
    return Absent(name, "Django", tuple(searched))


def offered_words(truth: Truth, loaded: frozenset[str]) -> list[str]:
    """The tags and filters that a template can use, for suggestions."""
    modules = _contributions(truth, LIBRARIES)
    texts = [truth.text(path) for library in loaded for path in modules.get(library, ())]
    texts += [file.text for file in django_files(truth, *_BUILT_IN)]
    registered = re.compile(r"""@register\.\w+(?:\((?:name=)?["'](\w+)|.*\n(?:@.*\n)*def (\w+))""")
    return ["".join(names) for text in texts for names in registered.findall(text)]


@fact
def _has_more_built_ins(truth: Truth) -> bool:
    files = (*python_mentioning(truth, "builtins"), *installed_app_files(truth))
    return any(
        re.search(r"""["']builtins["']\s*[:\],]|\.(template_)?builtins\b""", f.text) for f in files
    )


@fact
def _contributions(truth: Truth, folder: str) -> dict[str, tuple[str, ...]]:
    paths = [*truth.paths(f"{folder}/*.py", f"{folder}/*/__init__.py")]
    for distribution in installed_distributions(truth).values():
        if f"/{folder}/" in (record := truth.text(f"{distribution.folder}/RECORD")):
            listed = re.findall(rf"(?m)^(.*/{folder}/\w+(?:/__init__)?\.py),", record)
            paths += [f"{folder_of(distribution.folder)}/{path}" for path in listed]
    modules: dict[str, tuple[str, ...]] = {}
    for path in paths:
        name = re.split(r"[/.]", path.rpartition(f"{folder}/")[2])[0]
        modules[name] = (*modules.get(name, ()), path)
    modules.pop("__init__", None)
    return modules


@fact
def _sees_all_apps(truth: Truth) -> bool:
    """Whether this is a site, and each app that its settings name is its own or is installed."""
    apps = {
        (text.partition(".")[0], source.path)
        for source in sources_mentioning(truth, "INSTALLED_APPS")
        for kind in (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)
        for statement in source.nodes(kind)
        if _APP_LIST.match(source.file.lines[statement.lineno - 1].lstrip())
        for text in _strings_behind(source, statement)
        if re.fullmatch(r"[A-Za-z_][\w.]*", text)
    }
    is_known = bool(apps) and is_site(truth) and _is_listed(truth, "django", "")
    # Settings that are not here, or are computed, may switch on whatever the project declares.
    declared = all_declarations(truth).dependencies
    wanted = {each.name for each in declared if _APP_PACKAGE.match(each.name)}
    is_whole = wanted <= installed_distributions(truth).keys()
    return is_known and is_whole and all(_is_listed(truth, *app) for app in apps)


def _strings_behind(source: PythonSource, statement: ast.AST) -> Iterator[str]:
    """Its own, and those of the lists that it names."""
    values = [source.assigned(b) for name in ast.walk(statement) for b in source.bindings(name)]
    lists = (value for value in values if isinstance(value, ast.List | ast.Tuple))
    return (text for node in (statement, *lists) for text, _ in string_constants(node))


def _is_listed(truth: Truth, package: str, importer: str) -> bool:
    """Only a wheel lists its files: an egg or an editable install from elsewhere does not."""
    module = top_module(truth, package, importer)
    if module and module.is_first_party:
        return not module.opaque
    records = (truth.text(f"{holder.folder}/RECORD") for holder in providers(truth, package))
    return any(f"\n{package}/" in record or f"\n{package}.py" in record for record in records)
