"""Names that code gives to models from outside their classes, and registered lookups."""

from __future__ import annotations

import ast
import re

from factlint.truth.file import File
from factlint.truth.frameworks.django.sources import django_files, installed_app_files
from factlint.truth.python.resolution.definitions import string_constants
from factlint.truth.python.syntax.source import last_name, source_at, sources_at
from factlint.truth.texts import python_mentioning, python_paths
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_NAMING_BY_STRING = ("extra", "add_annotation")
ANNOTATING = ("annotate", "alias", *_NAMING_BY_STRING)
_QUOTED = re.compile(r"""["'](\w+)["']""")
_DEFAULT_RELATED_NAME = re.compile(r"""related_(?:query_)?name["']\W{1,6}["'](\w+)["']""")
_SET_ATTRIBUTE = re.compile(
    r"""(?:instance|obj|object|[uU]ser|[mM]odel|sender|page|node|child|parent)\.(\w+) = """
    r"""|(?:setattr\([^,\n]*,\s*|to_attr=)["'](\w+)["']"""
)
_LOOKUP = re.compile(r"""(?:lookup_name\s*=|register_lookup\([^,()\n]+,)\s*["'](\w+)["']""")
_LOOKUP_FILES = (
    "db/models/lookups.py",
    "db/models/functions/datetime.py",
    "contrib/postgres/lookups.py",
    "contrib/postgres/search.py",
)


@fact
def is_contributed(truth: Truth, name: str) -> bool:
    """Whether code that adds fields to models at run time quotes the name."""
    own = python_mentioning(truth, name)
    return any(name in file.derive(_contributed) for file in (*own, *installed_app_files(truth)))


def _contributed(file: File) -> set[str]:
    text = file.text
    adds = "add_to_class" in text or re.search(r"(?<!super\(\))\.contribute_to_class\(", text)
    return {*_DEFAULT_RELATED_NAME.findall(text), *(_QUOTED.findall(text) if adds else ())}


@fact
def is_annotation(truth: Truth, name: str) -> bool:
    """Whether some query annotates its rows with this name."""
    as_key = rf"""["']{name}["'](:|\] =)|\b{name}="""
    paths = python_paths(truth, *(f"{name} {method}" for method in ANNOTATING))
    for source in sources_at(truth, paths):
        for call in source.calls(*ANNOTATING):
            given = {keyword.arg for keyword in call.keywords}
            named = dict(string_constants(call)) if last_name(call) in _NAMING_BY_STRING else ()
            if name in given or name in named:
                return True
            if None in given and re.search(as_key, source.file.text):
                return True
    given_as = re.compile(rf"""\b{name}=|["']{name}["']""")
    files = (file for file in installed_app_files(truth) if name in file.text)
    return any(".annotate(" in file.text and given_as.search(file.text) for file in files)


@fact
def is_attached(truth: Truth, name: str) -> bool:
    """Whether a prefetch, raw SQL or an installed app puts this attribute on instances."""
    attached = re.compile(rf"""to_attr\s*=\s*["']{name}["']|\b(?i:as) "?{name}\b""")
    for file in python_mentioning(truth, f"{name} to_attr", f"{name} raw"):
        if attached.search(file.text):
            return True
    files = (*installed_app_files(truth), *django_files(truth, "contrib/auth/__init__.py"))
    return any(name in file.derive(_set_attributes) for file in files if name in file.text)


def _set_attributes(file: File) -> set[str]:
    return {name for pair in _SET_ATTRIBUTE.findall(file.text) for name in pair}


@fact
def stock_lookups(truth: Truth) -> frozenset[str]:
    """The lookups and transforms that Django registers on its ordinary fields."""
    files = django_files(truth, *_LOOKUP_FILES)
    return frozenset(name for file in files for name in _LOOKUP.findall(file.text))


@fact
def is_custom_lookup(truth: Truth, name: str) -> bool:
    own = python_mentioning(truth, "register_lookup", "lookup_name")
    function = re.compile(rf"(?i)\b{name.replace('_', '')}\b")
    return any(
        name in _LOOKUP.findall(file.text) or _registers_function(truth, file, function)
        for file in (*own, *installed_app_files(truth))
        if "lookup_name" in file.text or "register_lookup" in file.text
    )


def _registers_function(truth: Truth, file: File, function: re.Pattern[str]) -> bool:
    """`register_lookup(Length)` makes a transform of a database function."""
    source = source_at(truth, file.path) if "register_lookup" in file.text else None
    calls = source.calls("register_lookup", "register_class_lookup") if source else ()
    return any(function.search(ast.unparse(given)) for call in calls for given in call.args)
