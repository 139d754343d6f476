"""Templates that are rendered, extended or included, and do not exist."""

import ast
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Rule,
    Span,
    Truth,
    Unchecked,
    is_sample,
    join,
    nearest,
    removed_paths,
    similarity,
    validator,
)
from factlint.api.history import first_removal, removed_paths_ending
from factlint.api.paths import path_values, project_definitions, resource_values
from factlint.api.python import (
    Definition,
    PythonSource,
    ancestry,
    argument,
    is_handled,
    last_name,
    python_source,
)

from .template_folders import (
    has_application,
    lookup_template,
    own_templates,
    roots_of,
    setup,
    unseen_providers,
)

MISSING_TEMPLATE = Rule(
    "missing-template",
    "A Django, Flask or Jinja template that does not exist",
    """\
Checks the names given to `render`, `render_template`, `get_template` and their kin, a view's
`template_name`, and `extends`, `include`, `import` and `from` in templates. They are looked up in
the repository's `templates` folders, in the folders that its settings and loaders name, and in
installed packages.

```python
return render_template("plants/detail.html")  # only plants/list.html exists
```

Use a real template, or write this one.

It cannot see computed names or what a custom loader serves. Where an app is not installed, or
the project is itself a reusable app, only names in the project's own folders are checked.
""",
)

# The position of the template's name among the arguments.
_RENDERERS = {
    **{f"{web}.{verb}_template": 0 for web in ("flask", "quart") for verb in ("render", "stream")},
    "flask.get_template_attribute": 0,
    "django.shortcuts.render": 1,
    "django.template.loader.get_template": 0,
    "django.template.loader.render_to_string": 0,
    "django.template.response.SimpleTemplateResponse": 0,
    "django.template.response.TemplateResponse": 1,
}
_KEYWORDS = ("template_name", "template_name_or_list", "template", "name", "filename")
_ATTRIBUTE = re.compile(r"(\w+_)?template_name|(change|add|delete|object)_\w+_template")
_CLOSE = 0.7
_HIDDEN = re.compile(
    r"(?s)\{#.*?(?:#\}|\Z)|\{%[-+]?\s*(comment|raw|verbatim)\b.*?(?:\{%[-+]?\s*end\1|\Z)"
)
_TAG = re.compile(
    r"""\{%[-+]?\s*(?:extends|include|import|from)\s+(["'])(?P<name>[^"'\n]+)\1"""
    r"(?=\s*[-+]?%\}|\s+(?:with|without|only|as|import)\b)"
)


class TemplateNotFound(Exception):
    """Stands for Jinja's error, in asking what a handler catches."""


class TemplateDoesNotExist(TemplateNotFound):
    """Stands for Django's."""


@validator(
    MISSING_TEMPLATE,
    files=["*.py"],
    mentions=["template", "Template", "render", "inclusion_tag"],
    stranded_by=[removed_paths],
)
def missing_templates(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    source = python_source(file)
    for node in filter(None, _names_in_python(truth, source)):
        if is_handled(source, node, TemplateDoesNotExist):
            continue
        for value in path_values(truth, source, node):
            literal = value.literal
            # A default that is only a part of the name, as `kind = ""` in a base, holds a place.
            holder = literal and literal.source.parents[literal.node]
            is_partial = value.is_default and isinstance(holder, ast.JoinedStr | ast.BinOp)
            if literal and not value.is_anchored and not is_partial:
                place = literal.node if literal.source is source else node
                yield from _check(truth, value.path, source.span(place))


@validator(
    MISSING_TEMPLATE,
    files=["*.html", "*.htm", "*.jinja", "*.jinja2", "*.j2", "*.txt", "*.xml"],
    mentions=["{%"],
    stranded_by=[removed_paths],
)
def missing_templates_in_templates(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    text = _HIDDEN.sub(lambda hidden: " " * len(hidden[0]), file.text)
    for tag in _TAG.finditer(text):
        name, beside = tag["name"], join(file.folder, tag["name"])
        is_relative = name.startswith(("./", "../"))
        # Ansible also looks beside the template.
        if (is_relative or file.name.endswith(".j2")) and truth.kind(beside):
            continue
        if root := _root_of_python_template(truth, file.path):
            name = beside.removeprefix(f"{root}/") if is_relative else name
            yield from _check(truth, name, file.span(*tag.span("name")))


def _root_of_python_template(truth: Truth, path: str) -> str | None:
    """Site generators and other languages share the syntax, and find their templates elsewhere."""
    root = next((r for r in roots_of(truth, path) if r in own_templates(truth).values()), None)
    engines = ("django", "flask", "quart", "jinja2", "templating")
    is_python = any(path.endswith(".py") for word in engines for path in truth.mentioning(word))
    return root if is_python and "{{" not in path else None


def _names_in_python(truth: Truth, source: PythonSource) -> Iterator[ast.expr | None]:
    for call in source.calls(*{dotted.rpartition(".")[2] for dotted in _RENDERERS}):
        dotted = (source.imported_name(call.func) or "").replace(".templating.", ".")
        if dotted in _RENDERERS:
            yield argument(call, _RENDERERS[dotted], *_KEYWORDS)
        elif isinstance(call.func, ast.Attribute) and _loads_files(truth, source, call.func.value):
            # Starlette takes the request before the name, or after it.
            yield from (argument(call, index, "name") for index in (0, 1) if _is_text(call, index))
            yield argument(call, None, "name")
    if "django" not in source.file.text and "template_name" not in source.file.text:
        return
    yield from (argument(call, 0, "filename") for call in source.calls("inclusion_tag"))
    yield from (argument(call, None, "template_name") for call in source.calls("as_view"))
    for name in filter(_ATTRIBUTE.fullmatch, source.binders):
        for binder in source.binders[name]:
            if (owner := Definition(source, binder).owner) and _is_django_class(truth, owner):
                yield source.assigned(binder)


def _is_text(call: ast.Call, index: int) -> bool:
    takes_request = last_name(call) == "TemplateResponse"
    return index < len(call.args) and (index == 0 or takes_request)


def _loads_files(truth: Truth, source: PythonSource, receiver: ast.expr) -> bool:
    """Whether it is a Jinja environment that loads from the repository."""
    for definition in project_definitions(truth, source, receiver):
        made, home = definition.value, definition.source
        if isinstance(made, ast.Call) and last_name(made).endswith("Environment"):
            made = home.value(argument(made, None, "loader") or made)
        if not isinstance(made, ast.Call):
            continue
        folder = argument(made, 0, "searchpath", "directory", "package_name")
        if last_name(made) == "PackageLoader":
            return bool(folder and resource_values(truth, home, folder, ()))
        if folder and last_name(made) in ("FileSystemLoader", "Jinja2Templates"):
            values = path_values(truth, home, folder)
            return any(
                truth.kind(path) for v in values if not v.is_default for path in v.candidates
            )
    return False


def _is_django_class(truth: Truth, cls: Definition) -> bool:
    lineage = ancestry(truth, cls)
    return any("/django/" in base.path for base in lineage.classes) or any(
        name.startswith("django.") for name in lineage.unread
    )


def _check(truth: Truth, name: str, span: Span) -> Iterator[Finding | Unchecked]:
    absent = lookup_template(truth, name)
    if not isinstance(absent, Absent):
        return
    was = (
        p for p in removed_paths_ending(truth, name) if p[: -len(name) - 1] in roots_of(truth, p)
    )
    removal = first_removal(truth, was)
    unseen = unseen_providers(truth)
    if not removal and (is_sample(span.path) or setup(truth).is_computed):
        return
    is_closed = truth.environment and has_application(truth) and not unseen
    if is_closed or removal or _is_own_name(truth, absent, unseen):
        evidence = [*absent.evidence, *([removal.evidence()] if removal else [])]
        message = f"there is no template {name}"
        yield MISSING_TEMPLATE.at(span, name, message, evidence, absent.alternatives)
    elif unseen:
        app = (*nearest(name.partition("/")[0], unseen, 1, threshold=0), *unseen)[0]
        reason = f"template {name} may come from an app that is not installed, such as {app}"
        yield Unchecked(span.path, reason)


def _is_own_name(truth: Truth, absent: Absent, unseen: tuple[str, ...]) -> bool:
    """Whether the name is among the project's own, where no package would put it."""
    folder, slash, _ = absent.name.partition("/")
    if not slash:
        has_twin = any(similarity(absent.name, name) >= _CLOSE for name in absent.alternatives)
        return has_application(truth) and (has_twin or not unseen)
    if not any(name.startswith(f"{folder}/") for name in own_templates(truth)):
        return False
    # A project also keeps a package's folder, to override some of its templates.
    labels = " ".join([*unseen, "admin registration" * bool(unseen or not truth.environment)])
    return folder not in labels
