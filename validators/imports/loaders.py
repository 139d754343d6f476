"""Python that hands a dotted name to something which will import it."""

from __future__ import annotations

import ast
import importlib.util
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Truth, Unchecked, join, validator
from factlint.api.python import (
    PythonSource,
    argument,
    is_guarded,
    last_name,
    lookup_module,
    module_name,
    python_source,
    removed_names,
)

from .literals import listed_strings, text_of
from .references import check_reference
from .rules import UNKNOWN_REFERENCE

_MODULE_LOADERS = ("importlib.import_module", "builtins.__import__", "runpy.run_module")
_OBJECT_LOADERS = re.compile(
    r"pkgutil\.resolve_name|uvicorn\.(run|Config)|granian\.Granian"
    r"|(django|werkzeug)\.[\w.]*import_string|scrapy\.[\w.]*load_object"
)
_OBJECT_CALLS = ("resolve_name", "run", "Config", "Granian", "import_string", "load_object")
_CONFIG_METHODS = ("from_object", "config_from_object")
_LOGGING_SECTIONS = {"handlers", "formatters", "filters"}
_CLASS_PATH = re.compile(r"[a-z_]\w*(\.[a-z_]\w*)+\.[A-Z][A-Za-z0-9]*[a-z]\w*")
_SETTINGS_FILE = re.compile(r"(^|/)(\w*settings(/\w+)?|config)\.py$")
# Settings that list loggers or what has gone, and so need not name what exists.
_OF_OLD_NAMES = re.compile("LOG|DEPREC|RENAME|MOVED|LEGACY|IGNORE")
_SIGNS = (
    *("import_", "__import__", "run_module", "resolve_name", "load_object", "from_object"),
    *("uvicorn", "granian", "pytest_plugins", *_LOGGING_SECTIONS),
)
_ERRORS = (ImportError, AttributeError, ValueError, NameError)


@validator(UNKNOWN_REFERENCE, files=["*.py"], stranded_by=[removed_names], priority=-1)
def unknown_loaded_names(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    if not any(sign in file.text for sign in _SIGNS) and not _SETTINGS_FILE.search(file.path):
        return
    source = python_source(file)
    references = (
        *_loaded_modules(truth, source),
        *_loaded_objects(truth, source),
        *_logging_classes(source),
        *_settings_classes(truth, source),
    )
    for node, text in references:
        found = list(check_reference(truth, source.span(node), text))
        if found and not any(is_guarded(truth, source, node, error) for error in _ERRORS):
            yield from found


def _loaded_modules(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.expr, str]]:
    for node, name in listed_strings(source, "pytest_plugins"):
        # A bare name may be one of pytest's own plugins, or an entry point's name.
        if "." in name:
            yield node, f"{name}:"
    for call in source.calls("import_module", "__import__", "run_module"):
        first = argument(call, 0, "name", "mod_name")
        if not first or source.imported_name(call.func) not in _MODULE_LOADERS:
            continue
        if last_name(call) == "__import__" and argument(call, 4, "level"):
            continue
        name = text_of(truth, source, first) or ""
        if name.startswith("."):
            name = _absolute(truth, source, name, argument(call, 1, "package"))
        yield first, f"{name}:"


def _absolute(truth: Truth, source: PythonSource, name: str, package: ast.expr | None) -> str:
    if package and last_name(package) in ("__package__", "__name__"):
        path = (
            f"{source.file.folder}/__init__.py"
            if last_name(package) == "__package__"
            else source.path
        )
        anchor = module_name(truth, path.lstrip("/"))
    else:
        anchor = source.string(package) or ""
    try:
        return importlib.util.resolve_name(name, anchor)
    except ImportError:
        return ""


def _loaded_objects(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.expr, str]]:
    for call in source.calls(*_OBJECT_CALLS, *_CONFIG_METHODS):
        first = argument(call, 0, "app", "target")
        is_config = last_name(call) in _CONFIG_METHODS and "config" in ast.unparse(call.func)
        is_loader = _OBJECT_LOADERS.fullmatch(source.imported_name(call.func) or "")
        if not first or not (is_config or is_loader):
            continue
        text = text_of(truth, source, first)
        if not text or argument(call, None, "app_dir", "silent"):
            continue
        yield first, _from_own_folder(truth, source, text)


def _from_own_folder(truth: Truth, source: PythonSource, text: str) -> str:
    """A script that starts a server names itself, or a neighbour, as seen from its own folder."""
    module, colon, rest = text.partition(":")
    path = join(source.file.folder, f"{module.replace('.', '/')}.py")
    path = source.path if module == "__main__" else path
    return f"{module_name(truth, path)}:{rest}" if colon and truth.file(path) else text


def _logging_classes(source: PythonSource) -> Iterator[tuple[ast.expr, str]]:
    for key in (*source.strings.get("class", ()), *source.strings.get("()", ())):
        value = source.value_under(key)
        sections = (_key_of(source, above) for above in source.ancestors(key))
        text = source.string(value) or ""
        if value and "." in text and _LOGGING_SECTIONS & set(sections):
            yield value, text


def _settings_classes(truth: Truth, source: PythonSource) -> Iterator[tuple[ast.expr, str]]:
    """`"package.module.Class"` in a settings module's constants, where the package exists."""
    if not _SETTINGS_FILE.search(source.path):
        return
    for text in filter(_CLASS_PATH.fullmatch, source.strings):
        if isinstance(lookup_module(truth, text.partition(".")[0], source.path), Absent):
            continue
        for node in source.strings[text]:
            statement = source.enclosing(node, ast.Assign)
            name = last_name(statement.targets[0]) if statement else ""
            value = source.value_under(node)
            is_removal = isinstance(value, ast.Constant) and not value.value
            if name.isupper() and not is_removal and not _OF_OLD_NAMES.search(name):
                yield node, text


def _key_of(source: PythonSource, value: ast.AST) -> str | None:
    table = source.parents.get(value)
    if isinstance(table, ast.Dict) and isinstance(value, ast.expr) and value in table.values:
        return source.string(table.keys[table.values.index(value)])
    return None
