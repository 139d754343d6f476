"""Uses of anything that is marked `@deprecated`."""

import ast
import re
from collections.abc import Iterator

from factlint.api import File, Finding, Rule, Truth, validator
from factlint.api.python import (
    Definition,
    PythonSource,
    argument,
    definitions_of,
    diagnostics,
    evidence_for,
    expects_warning,
    is_guarded,
    is_stdlib_stub,
    last_name,
    python_source,
    python_version,
    source_twin,
    start_screening,
)

DEPRECATED = Rule(
    "deprecated",
    "A use of a function, class or method that is marked `@deprecated`",
    """\
Checks each use against its definition, in the repository, the installed version or the standard
library of the environment's Python. It needs no pack.

```python
name = tempfile.mktemp()
```

Follow the definition's own message, which the finding quotes. It passes uses in the defining file,
in code that is itself deprecated, behind a version test, and where a warning is expected. It does
not report a function of which only some overloads are deprecated, nor one that only warns when it
is run.
""",
    "warning",
)
_SINCE = re.compile(r"since Python (\d)\.(\d+)")


@validator(DEPRECATED, files=["*.py"], prepare=start_screening, priority=-10)
def deprecated_uses(file: File, truth: Truth) -> Iterator[Finding]:
    leads = {lead.span for lead in diagnostics(truth, file) if lead.suspicion == "deprecated"}
    if not leads:
        return
    source = python_source(file)
    spelled = source.uses(*{file.text_of(span) for span in leads})
    uses = [use for use in dict.fromkeys(spelled) if source.name_span(use) in leads]
    for use, symbols in zip(uses, definitions_of(truth, source, uses), strict=True):
        found = [s for s in symbols if isinstance(s, Definition) and s.path != file.path]
        marks = [_mark(node) for definition in found for node in _variants(definition)]
        if marks and all(marks) and not _is_deliberate(truth, source, use):
            note = argument(marks[0], 0) if isinstance(marks[0], ast.Call) else None
            said = " ".join((found[0].source.string(note) or "").split())
            if not _is_in_force(truth, found[0], said):
                continue
            message = f"{found[0].qualname} is deprecated" + (f": {said}" if said else "")
            evidence = [evidence_for(truth, found[0])]
            yield DEPRECATED.at(source.name_span(use), last_name(use), message, evidence)


def _variants(definition: Definition) -> list[ast.AST]:
    """The definition itself or, if it is one of several overloads, all of them."""
    source = definition.source
    siblings = source.bound_in(source.scope(definition.node), definition.name)
    overloads = [node for node in siblings if _mark(node, "overload")]
    return overloads if definition.node in overloads else [definition.node]


def _mark(node: ast.AST, name: str = "deprecated") -> ast.expr | None:
    marks: list[ast.expr] = getattr(node, "decorator_list", [])
    return next((mark for mark in marks if last_name(mark).lstrip("_") == name), None)


def _is_in_force(truth: Truth, definition: Definition, said: str) -> bool:
    """The standard library's stubs mark what any Python deprecates; its source, what this does."""
    if not is_stdlib_stub(definition.path):
        return True
    if since := _SINCE.search(said):
        return python_version(truth) >= (int(since[1]), int(since[2]))
    if twin := source_twin(truth, definition):
        return "deprecat" in twin.source.file.text_of(twin.source.span(twin.node)).lower()
    return not said.startswith("Soft")


def _is_deliberate(truth: Truth, source: PythonSource, use: ast.AST) -> bool:
    return expects_warning(source, use) or is_guarded(truth, source, use, DeprecationWarning)
