"""Django settings: the dotted paths that they hold, and the names that code reads from them."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from factlint.api import Absent, File, Finding, Rule, Truth, Unchecked, is_ignored, validator
from factlint.api.dependencies import doubt_about, possible_suppliers
from factlint.api.frameworks import lookup_setting, uses_django
from factlint.api.python import (
    PythonSource,
    conditions,
    is_guarded,
    last_name,
    lookup_dotted,
    pairs_of,
    purpose_of,
    python_source,
    removed_names,
    top_module_names,
)

from .findings import literal_strings, part_span, report

UNKNOWN_SETTING = Rule(
    "unknown-django-setting",
    "A Django setting that nothing defines",
    """\
Checks `settings.NAME` against the project's settings modules and Django's defaults.

```python
send_mail(subject, body, settings.DEFAULT_EMAIL_FROM, to)  # it is DEFAULT_FROM_EMAIL
```

Use the real name, or define the setting.

It is silent in reusable apps, which have no `manage.py` of their own, and where the settings
import from a module that is not in the repository or compute their names.
""",
)
UNKNOWN_PATH = Rule(
    "unknown-django-path",
    "A dotted path in Django's settings or URL patterns that cannot be imported",
    """\
Checks the apps, middleware, backends, context processors and other dotted paths in settings, and
the module that `include` names, against the repository and the installed packages.

```python
MIDDLEWARE = ["django.middleware.csrf.CSRFMiddleware"]  # it is CsrfViewMiddleware
```

Correct the path, or install and declare the package.

It cannot see paths that are computed. A package that is declared but not installed is left alone.
""",
)

_PATH_SETTINGS = (
    *("INSTALLED_APPS", "MIDDLEWARE", "AUTHENTICATION_BACKENDS", "PASSWORD_HASHERS"),
    *("STATICFILES_FINDERS", "FILE_UPLOAD_HANDLERS", "ROOT_URLCONF", "WSGI_APPLICATION"),
    *("ASGI_APPLICATION", "EMAIL_BACKEND", "SESSION_ENGINE", "DEFAULT_AUTO_FIELD", "TEST_RUNNER"),
    *("MESSAGE_STORAGE", "FORM_RENDERER", "CSRF_FAILURE_VIEW"),
    *("DJANGO_APPS", "THIRD_PARTY_APPS", "LOCAL_APPS"),
)
# Django translates these before it imports them.
_ALIASES = ("django.db.backends.postgresql_psycopg2",)
# Settings that hold dictionaries, and the endings of the keys whose values are dotted paths.
_PATH_KEYS = {
    "TEMPLATES": ("BACKEND", "context_processors", "builtins"),
    "DATABASES": ("ENGINE",),
    "CACHES": ("BACKEND",),
    "STORAGES": ("BACKEND",),
    "CHANNEL_LAYERS": ("BACKEND",),
    "AUTH_PASSWORD_VALIDATORS": ("NAME",),
    "REST_FRAMEWORK": ("_CLASSES", "_CLASS", "_BACKENDS", "EXCEPTION_HANDLER"),
}


@validator(
    UNKNOWN_SETTING, files=["*.py"], mentions=["settings."], stranded_by=[removed_names], priority=1
)
def django_settings(file: File, truth: Truth) -> Iterator[Finding]:
    if "django.conf" not in file.text or not uses_django(truth):
        return
    source = python_source(file)
    for use in source.uses("settings"):
        node = source.parents[use]
        is_read = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
        if not is_read or source.imported_name(use) != "django.conf.settings":
            continue
        assert isinstance(node, ast.Attribute)
        answer = lookup_setting(truth, node.attr) if node.attr.isupper() else None
        if isinstance(answer, Absent) and not is_guarded(truth, source, node, AttributeError):
            message = f"nothing defines the setting {node.attr}"
            yield report(UNKNOWN_SETTING, source.name_span(node), answer, message)


@validator(
    UNKNOWN_PATH,
    files=["*.py"],
    mentions=[*_PATH_SETTINGS, *_PATH_KEYS, "include("],
    stranded_by=[removed_names],
    priority=1,
)
def django_paths(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    if not uses_django(truth):
        return
    source = python_source(file)
    for path, node in _dotted_paths(source):
        answer = lookup_dotted(truth, path, file.path)
        if not isinstance(answer, Absent) or is_guarded(truth, source, node, ImportError):
            continue
        span = part_span(source, node, answer.name, len(answer.owner))
        if doubt := doubt_about(truth, path, answer, file.path):
            yield from doubt.unchecked(file.path)
        elif answer.owner:
            yield report(UNKNOWN_PATH, span, answer, f"{answer.owner} has no {answer.name}")
        elif not any(conditions(source, node)) and _is_nowhere(truth, answer.name, file.path):
            answer = replace(answer, alternatives=tuple(top_module_names(truth, file.path)))
            message = f"{answer.name} is not in the repository, installed or declared"
            yield report(UNKNOWN_PATH, span, answer, message)


def _dotted_paths(source: PythonSource) -> Iterator[tuple[str, ast.Constant]]:
    values: list[ast.expr] = [
        call.args[0]
        for call in source.calls("include")
        if call.args and source.imported_name(call.func) == "django.urls.include"
        if isinstance(call.args[0], ast.Constant)
    ]
    if "settings" in source.path or "INSTALLED_APPS" in source.binders:
        for setting in _PATH_SETTINGS:
            values += _given_to(source, setting)
        for setting, endings in _PATH_KEYS.items():
            tables = _given_to(source, setting)
            values += (value for table in tables for value in _under_keys(table, endings))
    for value in values:
        for path, node in literal_strings(value):
            if all(part.isidentifier() for part in path.split(".")) and path not in _ALIASES:
                yield path, node


def _given_to(source: PythonSource, setting: str) -> Iterator[ast.expr]:
    for binder in source.bound_in(source.tree, setting):
        if value := getattr(source.parents[binder], "value", None):
            yield value
    for use in source.reads.get(setting, ()):
        call = source.call_of(source.parents[use])
        if call and last_name(call) in ("append", "insert", "extend"):
            yield from call.args[-1:]


def _under_keys(value: ast.expr, endings: tuple[str, ...]) -> Iterator[ast.expr]:
    for table in ast.walk(value):
        for key, item in pairs_of(table):
            if any(text.endswith(endings) for text, _ in literal_strings(key)):
                yield item


def _is_nowhere(truth: Truth, package: str, importer: str) -> bool:
    """Whether a top-level name is not even a folder, and no absent dependency could hold it."""
    if truth.paths(f"{package}/*.py", f"{package}.py") or is_ignored(truth, f"{package}/apps.py"):
        return False
    # The settings of tests and examples often need more than this environment has.
    runs_here = purpose_of(truth, importer) in ("shipped", "script")
    return runs_here and not possible_suppliers(truth, importer, True)
