"""Whether a Django or Jinja template exists, in the repository or in an installed package."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import (
    UNKNOWN,
    Absent,
    Answer,
    Evidence,
    Present,
    Truth,
    fact,
    folder_of,
    folders_above,
    is_ignored,
    is_sample,
    join,
    name_of,
    nearest,
    paths_ending,
    python_paths,
)
from factlint.api.paths import text_patterns
from factlint.api.python import (
    PythonSource,
    argument,
    installed_distributions,
    items_of,
    last_name,
    lookup_module,
    sources_mentioning,
    string_constants,
)

_CUSTOMARY = ("templates", "jinja2")
# The position and keyword of the argument that names a folder.
_LOADERS = {
    "FileSystemLoader": (0, "searchpath"),
    "PackageLoader": (1, "package_path"),
    "Jinja2Templates": (0, "directory"),
}
_COMPUTING = ("PrefixLoader", "FunctionLoader", "BaseLoader", "ModuleLoader")
_APPLICATION = re.compile(rf"(?m)^[ \t]*INSTALLED_APPS\b.*=|\b(Flask|Quart|{'|'.join(_LOADERS)})\(")
_SHIPPED = re.compile(r"(?m)^[^,\n]*?/(?:templates|jinja2)/([^,\n]+),")


@dataclass(frozen=True)
class Setup:
    """How the repository's code finds its templates."""

    # The last names of the folders that hold them; `*` if one is computed.
    folder_names: frozenset[str]
    # Some loader of its own decides what a name means.
    is_computed: bool


@fact
def setup(truth: Truth) -> Setup:
    names, is_computed = set(_CUSTOMARY), False
    words = (*_LOADERS, *_COMPUTING, "template_folder", "TEMPLATES DIRS")
    for source in sources_mentioning(truth, *words):
        for expression in _folder_expressions(source):
            for pattern in text_patterns(truth, source, expression):
                last = name_of(pattern.rstrip("/"))
                is_named = last.strip(".") and "*" not in last
                names.add(last if is_named else _CUSTOMARY[0] if is_sample(source.path) else "*")
        own_loaders = (text for text in source.strings if text.endswith("Loader") and "." in text)
        computes = source.uses(*_COMPUTING) or any(not t.startswith("django.") for t in own_loaders)
        is_computed |= bool(computes) and not is_sample(source.path)
    return Setup(frozenset(names), is_computed)


def _folder_expressions(source: PythonSource) -> Iterator[ast.expr]:
    given = [k.value for k in source.nodes(ast.keyword) if k.arg == "template_folder"]
    for name, place in _LOADERS.items():
        given += filter(None, (argument(call, *place) for call in source.calls(name)))
    stores = source.attributes.get("template_folder", ())
    given += filter(None, map(source.assigned, stores))
    for key in source.strings.get("DIRS", ()):
        if value := source.value_under(key) or source.assigned(source.parents[key]):
            given.append(value)
    for value in map(source.value, given):
        yield from items_of(value)


def roots_of(truth: Truth, path: str) -> list[str]:
    """The folders above a file that it may be loaded from, nearest first."""
    names = setup(truth).folder_names
    return [f for f in folders_above(path) if name_of(f) in names or "*" in names]


def lookup_template(truth: Truth, name: str) -> Answer[str]:
    if not re.fullmatch(r"\w[\w /.+@-]*", name) or ".." in name:
        return UNKNOWN
    homes = {path: path.removesuffix(name).rstrip("/") for path in paths_ending(truth, name)}
    # The customary folders come first, since they need no settings to be read.
    for path, home in homes.items():
        if name_of(home) in _CUSTOMARY:
            return Present(path)
    for path, home in homes.items():
        if home in roots_of(truth, path):
            return Present(path)
    own = own_templates(truth)
    roots = list(dict.fromkeys(own.values()))
    if name in _installed_templates(truth) or _is_in_memory(truth, name):
        return Present(name)
    if any(is_ignored(truth, join(root, name)) for root in roots):
        return UNKNOWN
    same_name = [other for other in own if f"/{other}".endswith(f"/{name_of(name)}")]
    close = [*nearest(name, same_name, 2, threshold=0), *nearest(name, own)]
    folder = folder_of(name)
    searched = sorted(roots, key=lambda root: not truth.kind(join(root, folder)))
    evidence = tuple(Evidence(root, None, f"has no {name}") for root in searched[:1])
    return Absent(name, "", evidence, tuple(dict.fromkeys(close))[:3])


@fact
def own_templates(truth: Truth) -> dict[str, str]:
    """The name of each template in the repository, and the folder that it is loaded from."""
    names = sorted(setup(truth).folder_names - {"*"})
    paths = truth.paths(*(f"{name}/*" for name in names))
    roots = {p: [f for f in folders_above(p) if name_of(f) in names] for p in paths}
    return {path[len(root) + 1 :]: root for path, above in roots.items() for root in above[:1]}


@fact
def _installed_templates(truth: Truth) -> frozenset[str]:
    names: set[str] = set()
    for distribution in installed_distributions(truth).values():
        record = truth.text(f"{distribution.folder}/RECORD")
        if "/templates/" in record or "/jinja2/" in record:
            names.update(_SHIPPED.findall(record))
    return frozenset(names)


@fact
def unseen_providers(truth: Truth) -> tuple[str, ...]:
    """The Django apps and Flask extensions that may bring templates, and are not installed."""
    wanted: set[tuple[str, str]] = set()
    for source in sources_mentioning(truth, "INSTALLED_APPS", "Flask"):
        for name, binders in source.binders.items():
            values = map(source.assigned, binders) if name.endswith("_APPS") else ()
            texts = (text for value in values if value for text, _ in string_constants(value))
            wanted.update((text, source.path) for text in texts)
        modules = (source.import_target(a).partition(".")[0] for a in source.nodes(ast.alias))
        wanted.update((module, source.path) for module in modules if module.startswith("flask_"))
    tops = {app: lookup_module(truth, app.partition(".")[0], path) for app, path in wanted}
    return tuple(sorted(app for app, answer in tops.items() if isinstance(answer, Absent)))


@fact
def has_application(truth: Truth) -> bool:
    """False for a reusable app, whose users supply some of its templates."""
    words = ("INSTALLED_APPS", "Flask", "Quart", *_LOADERS)
    own = (path for path in python_paths(truth, *words) if not is_sample(path))
    return any(_APPLICATION.search(truth.text(path)) for path in own)


def _is_in_memory(truth: Truth, name: str) -> bool:
    """Whether it is a key of a dictionary, as in-memory loaders take their templates."""
    for source in sources_mentioning(truth, name):
        for node in source.strings.get(name, ()):
            parent = source.parents[node]
            is_stored = isinstance(parent, ast.Subscript) and last_name(parent) == "mapping"
            if is_stored or source.value_under(node):
                return True
    return False
