"""URL names in Python and in templates."""

import ast
import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Rule, Span, Truth, nearest, validator
from factlint.api.frameworks import lookup_url, removed_url_names, uses_django
from factlint.api.python import argument, is_guarded, last_name, python_source

from .findings import NOT_RENDERED, part_span

UNKNOWN_URL_NAME = Rule(
    "unknown-url-name",
    "A Django URL name that no pattern has",
    """\
Checks the name in `reverse`, `reverse_lazy`, `redirect` and `{% url %}` against the URL patterns of
the repository and its installed apps, with their namespaces, the admin site and REST framework's
routers.

```python
reverse("detail")  # the pattern is in an app with app_name = "shop"
```

Write the full name, here `shop:detail`, or add the pattern.

Without a `ROOT_URLCONF` in the repository, only its own apps' namespaces are checked. It is silent
where patterns come from a package that is not installed, and for names that a computed pattern
name could match.
""",
)

_NAME = r"[\w.-]+(?::[\w.-]+)*"
_REVERSERS = {
    *("django.urls.reverse", "django.urls.reverse_lazy", "django.urls.base.reverse"),
    *("django.shortcuts.redirect", "django.shortcuts.reverse", "django.shortcuts.resolve_url"),
}
# With `as`, the tag gives an empty string for an unknown name.
_TAG = re.compile(rf"""\{{%\s*url\s+(["'])({_NAME})\1(?=[\s%])(?![^%]*\sas\s)""")


class NoReverseMatch(Exception):
    """Stands for Django's own, which handlers name."""


@validator(
    UNKNOWN_URL_NAME,
    files=["*.py"],
    mentions=["reverse", "redirect", "resolve_url"],
    stranded_by=[removed_url_names],
    priority=1,
)
def url_names_in_python(file: File, truth: Truth) -> Iterator[Finding]:
    if "django" not in file.text or not uses_django(truth):
        return
    source = python_source(file)
    for call in source.calls("reverse", "reverse_lazy", "redirect", "resolve_url"):
        given = argument(call, 0, "viewname", "to")
        if source.imported_name(call.func) not in _REVERSERS or not isinstance(given, ast.Constant):
            continue
        name = source.string(given) or ""
        # To `redirect`, a string with a dot may be an address.
        is_address = "." in name and not last_name(call).startswith("reverse")
        if re.fullmatch(_NAME, name) and not is_address and not argument(call, None, "urlconf"):
            found = _check(truth, part_span(source, given, name), name)
            yield from (f for f in found if not is_guarded(truth, source, call, NoReverseMatch))


@validator(
    UNKNOWN_URL_NAME,
    files=["*.html", "templates/*"],
    mentions=["url "],
    stranded_by=[removed_url_names],
    priority=1,
)
def url_names_in_templates(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_django(truth) or file.name.endswith(".py"):
        return
    hidden = [range(*found.span()) for found in NOT_RENDERED.finditer(file.text)]
    for tag in _TAG.finditer(file.text):
        if not any(tag.start() in part for part in hidden):
            yield from _check(truth, file.span(*tag.span(2)), tag[2])


def _check(truth: Truth, span: Span, name: str) -> Iterator[Finding]:
    if isinstance(answer := lookup_url(truth, name), Absent):
        last = name.rpartition(":")[2]
        elsewhere = [known for known in answer.alternatives if known.rpartition(":")[2] == last]
        close = [*nearest(name, elsewhere, threshold=0), *nearest(name, answer.alternatives)]
        message = f"no URL pattern is named {name}"
        yield UNKNOWN_URL_NAME.at(span, name, message, answer.evidence, [*dict.fromkeys(close)][:3])
