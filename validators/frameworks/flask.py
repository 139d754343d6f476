"""The endpoints that Flask's `url_for` names."""

import ast
import re
import sys
from collections.abc import Iterator

from factlint.api import (
    Absent,
    Evidence,
    File,
    Finding,
    Rule,
    Span,
    Truth,
    fact,
    validator,
)
from factlint.api.python import (
    PythonSource,
    argument,
    call_taking,
    callee_of,
    imported_packages,
    is_guarded,
    is_installed_package,
    is_spelled_by,
    last_name,
    purpose_of,
    python_source,
    removed_names,
    sources_mentioning,
)

from .findings import part_span, report

UNKNOWN_ENDPOINT = Rule(
    "unknown-flask-endpoint",
    "An endpoint that no view of a Flask application or blueprint has",
    """\
Checks the name given to `url_for`, in Python and in templates, against the functions that the
repository decorates with `route`, `get`, `post` and their kin.

```python
@app.route("/")
def index():
    return url_for("home")  # the view is index
```

Use the name of the view's function, after that of its blueprint.

It passes any name that the repository gives to some view, or spells in a string for another end.
It is silent on blueprints from packages, where code or an extension may add rules, and in a
library, whose only applications are in its tests and examples.
""",
)

_ROUTES = ("route", "get", "post", "put", "patch", "delete")
_MARKUP = re.compile(r"(?s)\{#.*?#\}|\{%-?\s*raw\b.*?endraw\b|(\{\{.*?\}\}|\{%.*?%\})")
_IN_TEMPLATE = re.compile(r"""(?<![\w.])url_for\(\s*(["'])([\w.]+)\1\s*[,)]""")
# By these, endpoints come about that no decorated function is named for.
_COMPUTED = re.compile(r"add_url_rule|add_resource|url_build_error_handlers|view_functions|Rule\(")


class BuildError(LookupError):
    """Stands for Werkzeug's own, which handlers name."""


@validator(UNKNOWN_ENDPOINT, files=["*.py"], mentions=["url_for"], stranded_by=[removed_names])
def endpoints_in_python(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    for call in source.calls("url_for"):
        match argument(call, 0, "endpoint"):
            case ast.Constant(str(name)) as given if (
                source.imported_name(call.func) == "flask.url_for"
            ):
                found = _check(truth, part_span(source, given, name), name)
                yield from (f for f in found if not is_guarded(truth, source, call, BuildError))


@validator(UNKNOWN_ENDPOINT, files=["*.html"], mentions=["url_for"], stranded_by=[removed_names])
def endpoints_in_templates(file: File, truth: Truth) -> Iterator[Finding]:
    if any(truth.mentioning(other) for other in ("starlette", "fastapi", "sanic")):
        return
    for markup in _MARKUP.finditer(file.text):
        for call in _IN_TEMPLATE.finditer(file.text, *markup.span()) if markup[1] else ():
            yield from _check(truth, file.span(*call.span(2)), call[2])


def _check(truth: Truth, span: Span, endpoint: str) -> Iterator[Finding]:
    prefix, _, name = endpoint.rpartition(".")
    blueprints, views = _routing(truth)
    if name == "static" or name in views or not views or (prefix and prefix not in blueprints):
        return
    # An extension may add rules to a blueprint that it is given, and routes to the application.
    if _is_extended(truth, "add_url_rule") or (
        "." not in endpoint and _is_extended(truth, "route")
    ):
        return
    users = sources_mentioning(truth, name)
    if not any(_is_given_otherwise(source, each) for source in users for each in (name, endpoint)):
        evidence = (Evidence(min(views.values()), None, "no view is named so"),)
        real = tuple(endpoint.removesuffix(name) + view for view in views)
        message = f"no view has the endpoint {endpoint}"
        yield report(UNKNOWN_ENDPOINT, span, Absent(endpoint, "", evidence, real), message)


@fact
def _routing(truth: Truth) -> tuple[frozenset[str | None], dict[str, str]]:
    """The names of the blueprints, and each view's file. No views, if one may go unseen."""
    makers = list(sources_mentioning(truth, "flask Flask", "flask Blueprint"))
    own = (source for source in makers if purpose_of(truth, source.path) in ("shipped", "script"))
    if not any(source.calls("Flask") for source in own):
        return frozenset(), {}
    calls = ((source, call) for source in makers for call in source.calls("Blueprint"))
    blueprints = frozenset(source.string(argument(call, 0, "name")) for source, call in calls)
    views: dict[str, str] = {}
    for source in sources_mentioning(truth, "flask", "route", "add_url_rule", "app get", "bp get"):
        if _COMPUTED.search(source.file.text) or any(
            _is_computed(source, c) for c in source.calls(*_ROUTES)
        ):
            return blueprints, {}
        routed = (f for f in source.functions if set(_ROUTES) & {*map(last_name, f.decorator_list)})
        views |= {function.name: source.path for function in routed}
    return blueprints, views


def _is_computed(source: PythonSource, route: ast.Call) -> bool:
    """It names its endpoint by a variable, or is applied by hand, as a helper would."""
    endpoint = argument(route, None, "endpoint")
    is_route = last_name(route) == "route"
    has_rule = is_route or (source.string(argument(route, 0, "rule")) or "").startswith("/")
    is_applied = has_rule and source.call_of(route) is not None
    is_hidden = is_route and any(keyword.arg is None for keyword in route.keywords)
    return (
        is_applied or is_hidden or (endpoint is not None and not isinstance(endpoint, ast.Constant))
    )


@fact
def _is_extended(truth: Truth, method: str) -> bool:
    """Whether an extension spells the method, or cannot be read. It is a package that is named
    for Flask, or one that is called with the application."""
    sources = list(sources_mentioning(truth, "flask", "Flask", "Api", "init_app"))
    packages = {top for source in sources for top in imported_packages(source) if "flask" in top}
    packages |= {top for source in sources for top in _given_the_app(source)}
    return any(
        not is_installed_package(truth, top) or is_spelled_by(truth, [top], method)
        for top in sorted(packages - {"flask", "werkzeug"})
        if not _is_own(truth, top)
    )


def _given_the_app(source: PythonSource) -> Iterator[str]:
    for use in source.reads.get("app", ()):
        if call := call_taking(source, use):
            maker = callee_of(source.value(getattr(call.func, "value", call.func)))
            top = (source.imported_name(maker) or "").partition(".")[0]
            if top and top not in sys.stdlib_module_names:
                yield top


def _is_own(truth: Truth, top: str) -> bool:
    return bool(truth.paths(f"{top}.py", f"{top}/*.py"))


def _is_given_otherwise(source: PythonSource, name: str) -> bool:
    """As a function with any decorator, or as a string that is not itself for `url_for`."""
    is_decorated = any(getattr(node, "decorator_list", ()) for node in source.binders.get(name, ()))
    holders = (source.parents[node] for node in source.strings.get(name, ()))
    return is_decorated or any(last_name(holder) != "url_for" for holder in holders)
