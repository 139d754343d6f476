"""Management commands, and the libraries, tags and filters of templates."""

import ast
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    Edit,
    File,
    Finding,
    Rule,
    Truth,
    Withdrawn,
    is_sample,
    nearest,
    removed_lines,
    validator,
)
from factlint.api.frameworks import (
    COMMANDS,
    LIBRARIES,
    lookup_contribution,
    lookup_template_word,
    offered_words,
    uses_django,
)
from factlint.api.python import argument, is_guarded, module_stem, python_source
from factlint.api.shell import UNKNOWN_TARGET

from .findings import NOT_RENDERED, part_span, report

UNKNOWN_TAG = Rule(
    "unknown-django-tag",
    "A template library, tag or filter that no Django app has, or that is not loaded",
    """\
Checks `{% load %}` against the `templatetags` folders of the repository and its installed apps, and
each tag and filter against the built-in ones and the libraries that the template loads.

```html
{% load staticfiles %}
{% load static %} {# the repair #}
```

It is silent in a reusable app, and while an app that is in the settings or is declared is not
installed. Tags and filters are checked only in templates that use `load`, or else `url` or
`csrf_token` if the site has no Jinja backend. They pass where the site adds built-in libraries.
""",
)

_LOAD = re.compile(r"\{%\s*load\s+(?:[\w\s]+\sfrom\s+)?([\w.\s-]+)%\}")
# Jinja has these only by extensions.
_IS_DJANGO = re.compile(r"\{%\s*(url\s|csrf_token\b)")
_MARKUP = re.compile(r"\{%.*?%\}|\{\{.*?\}\}")
_WORD = re.compile(r""""[^"]*"|'[^']*'|(?:\{%|(?<!\|)\|)\s*(?!end)([a-z]\w*)(?![\w.-])""")


class CommandError(Exception):
    """Stands for Django's own, which handlers name."""


def _removed_modules(edit: Edit) -> Iterator[Withdrawn]:
    if edit.after is None and (f"{COMMANDS}/" in edit.path or f"{LIBRARIES}/" in edit.path):
        yield Withdrawn(module_stem(edit.path))


@validator(
    UNKNOWN_TARGET, files=["*.py"], mentions=["call_command"], stranded_by=[_removed_modules]
)
def management_commands(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    for call in source.calls("call_command"):
        is_djangos = source.imported_name(call.func) == "django.core.management.call_command"
        match argument(call, 0, "command_name"):
            case ast.Constant(str(name)) as given if is_djangos:
                answer = lookup_contribution(truth, COMMANDS, name)
                if isinstance(answer, Absent) and not is_guarded(truth, source, call, CommandError):
                    span = part_span(source, given, name)
                    yield report(UNKNOWN_TARGET, span, answer, f"Django has no command {name}")


@validator(
    UNKNOWN_TAG,
    files=["*.html", "templates/*"],
    mentions=["load ", "url ", "csrf_token"],
    stranded_by=[_removed_modules, removed_lines(f"{LIBRARIES}/*.py")],
)
def template_words(file: File, truth: Truth) -> Iterator[Finding]:
    is_template = "templates/" in file.path and not file.name.endswith(".py")
    if not is_template or is_sample(file.path) or not uses_django(truth):
        return
    text = NOT_RENDERED.sub(lambda hidden: " " * len(hidden[0]), file.text)
    loaded = set()
    for load in _LOAD.finditer(text):
        for name in re.compile(r"\S+").finditer(text, *load.span(1)):
            loaded.add(name[0])
            answer = lookup_contribution(truth, LIBRARIES, name[0])
            if isinstance(answer, Absent) and "." not in name[0]:
                message = f"no app has a template library {name[0]}"
                yield report(UNKNOWN_TAG, file.span(*name.span()), answer, message)
    if loaded or (_IS_DJANGO.search(text) and not _has_jinja(truth)):
        yield from _check_words(truth, file, text, frozenset(loaded))


def _has_jinja(truth: Truth) -> bool:
    return bool(truth.mentioning("BACKEND Jinja2"))


def _check_words(truth: Truth, file: File, text: str, loaded: frozenset[str]) -> Iterator[Finding]:
    words = (w for markup in _MARKUP.finditer(text) for w in _WORD.finditer(text, *markup.span()))
    for name, word in {w[1]: w for w in reversed(list(words)) if w[1]}.items():
        if isinstance(answer := lookup_template_word(truth, name, loaded), Absent):
            noun = "filter" if word[0][0] == "|" else "tag"
            message = f"no library that the template loads has a {noun} {name}"
            close = [f"{{% load {library} %}}" for library in answer.alternatives]
            close = close or [*nearest(name, offered_words(truth, loaded))]
            yield UNKNOWN_TAG.at(file.span(*word.span(1)), name, message, answer.evidence, close)
