"""Models that are named by their app's label."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Rule, Truth, validator
from factlint.api.frameworks import (
    app_folders,
    is_migration,
    lookup_model,
    removed_model_names,
    uses_django,
)
from factlint.api.python import PythonSource, argument, is_guarded, python_source

from .findings import part_span, report

UNKNOWN_MODEL = Rule(
    "unknown-django-model",
    "A model that its Django app does not have",
    """\
Checks `"app.Model"` in relations, `AUTH_USER_MODEL` and `apps.get_model` against the app's models.

```python
buyer = models.ForeignKey("shop.Client", models.CASCADE)  # the model is shop.Customer
```

Name a model that the app declares.

It cannot see apps that are not installed, or models that are made at run time.
""",
)

_RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField")


@validator(
    UNKNOWN_MODEL,
    files=["*.py"],
    mentions=[*_RELATIONS, "get_model(", "AUTH_USER_MODEL"],
    stranded_by=[removed_model_names],
    priority=1,
)
def model_labels(file: File, truth: Truth) -> Iterator[Finding]:
    if not uses_django(truth) or is_migration(file.path):
        return
    source = python_source(file)
    for label, node in _model_strings(truth, source):
        name = (source.string(node) or "").rpartition(".")[2]
        answer = (
            lookup_model(truth, label, name) if name.isidentifier() and name != "self" else None
        )
        if isinstance(answer, Absent) and not is_guarded(truth, source, node, LookupError):
            message = f"the app {label} has no model {name}"
            yield report(UNKNOWN_MODEL, part_span(source, node, name), answer, message)


def _model_strings(truth: Truth, source: PythonSource) -> Iterator[tuple[str, ast.Constant]]:
    """Each string that names a model, with the label of the app that it is looked up in."""
    named: list[tuple[str, ast.expr | None]] = [
        ("", source.assigned(node)) for node in source.bound_in(source.tree, "AUTH_USER_MODEL")
    ]
    for call in source.calls(*_RELATIONS):
        if (source.imported_name(call.func) or "").startswith("django."):
            cls = source.enclosing(call, ast.ClassDef)
            # A bare name in an abstract model is looked up in each subclass's app.
            is_own = cls is not None and not {"abstract", "app_label"} & source.binders.keys()
            own = _own_label(truth, source.path) if is_own else ""
            named += [(own, argument(call, 0, "to")), (own, argument(call, None, "through"))]
    for call in source.calls("get_model"):
        if source.imported_name(call.func) == "django.apps.apps.get_model":
            first, second = argument(call, 0, "app_label"), argument(call, 1, "model_name")
            named.append((source.string(first) or "", second) if second else ("", first))
    for default, node in named:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value.rpartition(".")[0] or default, node


def _own_label(truth: Truth, path: str) -> str:
    folder = path.rpartition("/models")[0]
    return next((label for label, known in app_folders(truth).items() if folder in known), "")
