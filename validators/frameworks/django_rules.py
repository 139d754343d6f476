"""The rule that several checks of Django's field names share."""

import ast

from factlint.api import Finding, Rule, Truth
from factlint.api.frameworks import Use, Value, broken_part
from factlint.api.python import PythonSource, conditions, is_handled, string_constants

from .findings import part_span, report

UNKNOWN_FIELD = Rule(
    "unknown-django-field",
    "A field, relation or lookup that a Django model does not have",
    """\
Checks the field names in queries (`filter`, `values`, `order_by`, `select_related`, `Q`, `F` and
their kin), constructors, `update_fields`, and the options of models, forms, serializers, generic
views and admin classes. A path such as `author__name__icontains` is followed through the models,
their reverse relations, the query's annotations and the registered lookups.

```python
Book.objects.filter(writer__name="Ada")  # Book has author, and no writer
```

Use the field that the model declares, or add it with a migration.

It cannot see querysets that arrive as unannotated parameters, keys inside JSON fields, lookups on
custom fields, or models whose metaclass adds fields.
""",
)


class FieldError(Exception):
    """Stands for Django's own, which handlers name."""


def is_expected_to_fail(source: PythonSource, node: ast.AST, name: str) -> bool:
    """Whether the error is handled, or a test around the use asks about the field."""
    tests = conditions(source, node)
    return any(is_handled(source, node, error) for error in (FieldError, TypeError)) or any(
        text == name for test in tests for text, _ in string_constants(test)
    )


def check_path(
    truth: Truth, source: PythonSource, query: Value, node: ast.AST, path: str, use: Use = "query"
) -> list[Finding]:
    broken = broken_part(truth, query, path, use)
    if broken is None or is_expected_to_fail(source, node, broken.absent.name):
        return []
    absent = broken.absent
    message = f"{absent.owner} has no {broken.wanted} {absent.name}"
    return [
        report(UNKNOWN_FIELD, part_span(source, node, absent.name, broken.offset), absent, message)
    ]
