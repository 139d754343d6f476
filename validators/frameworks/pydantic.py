"""The fields that Pydantic's validators and serializers name."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Rule, Truth, validator
from factlint.api.python import (
    Definition,
    ancestry,
    argument,
    evidence_for,
    inherits,
    is_guarded,
    python_source,
    removed_names,
)

from .findings import part_span, report

UNKNOWN_FIELD = Rule(
    "unknown-pydantic-field",
    "A field that a Pydantic validator names, and that its model does not have",
    """\
Checks the names in `field_validator`, `field_serializer` and `validator` against the fields of the
model and its bases. Pydantic refuses to define a model that names any other.

```python
class User(BaseModel):
    email: str

    @field_validator("email_address")  # the field is email
    def lower(cls, value): ...
```

Name the field, not its alias. For a field that only subclasses have, pass `check_fields=False`.

It is silent on mixins that are no models, and where a base cannot be read.
""",
)

_DECORATORS = ("field_validator", "field_serializer", "validator")


@validator(
    UNKNOWN_FIELD, files=["*.py"], mentions=_DECORATORS, stranded_by=[removed_names], priority=1
)
def pydantic_fields(file: File, truth: Truth) -> Iterator[Finding]:
    if "pydantic" not in file.text:
        return
    source = python_source(file)
    for call in source.calls(*_DECORATORS):
        node = source.enclosing(call, ast.ClassDef)
        is_pydantic = (source.imported_name(call.func) or "").startswith("pydantic.")
        if not node or not is_pydantic or argument(call, None, "check_fields"):
            continue
        model = Definition(source, node)
        lineage = ancestry(truth, model)
        if lineage.unread or node.keywords or not inherits(truth, model, "pydantic.BaseModel"):
            continue
        members = lineage.member_names()
        for given in call.args:
            name = source.string(given) if isinstance(given, ast.Constant) else None
            if name and name != "*" and name not in members:
                if is_guarded(truth, source, node, PydanticUserError):
                    continue
                fields = tuple(
                    sorted(members - ancestry(truth, lineage.classes[-1]).member_names())
                )
                absent = Absent(name, model.name, (evidence_for(truth, model),), fields)
                span = part_span(source, given, name)
                yield report(UNKNOWN_FIELD, span, absent, f"{model.name} has no field {name}")


class PydanticUserError(TypeError):
    """Stands for Pydantic's own, which tests expect."""
