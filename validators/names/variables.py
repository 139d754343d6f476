"""Bare names that nothing defines."""

import re
from collections.abc import Iterator

from factlint.api import Absent, Evidence, File, Finding, Present, Rule, Truth, nearest, validator
from factlint.api.python import (
    PythonSource,
    diagnostics,
    is_declared_name,
    is_guarded,
    is_spelled_anywhere,
    lookup_module,
    lookup_name,
    purpose_of,
    python_source,
    removed_names,
    start_screening,
)

UNDEFINED_NAME = Rule(
    "undefined-name",
    "A name that is neither defined nor imported",
    """\
Checks each bare name against the scopes around it, the modules that the file imports `*` from,
and the builtins.

```python
def total(prices):
    return sum(price_list)  # price_list is not defined
```

A name passes under a handler of `NameError`, behind a version test, in a module that fills its own
namespace, and on a line marked `noqa: F821`. A name that is bound only on some paths is not
reported. A class in a quoted annotation is reported only if it is defined nowhere.
""",
)
_ACKNOWLEDGED = re.compile(
    r"(?i)# *(?:flake8: *|ruff: *)?noqa(?!:)|noqa:.*F(?:821|405)|undefined-variable"
)


@validator(UNDEFINED_NAME, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def undefined_names(file: File, truth: Truth) -> Iterator[Finding]:
    if purpose_of(truth, file.path) == "data":
        return
    source = python_source(file)
    leads = {lead.span for lead in diagnostics(truth, file) if lead.suspicion == "name"}
    for text in sorted({file.text_of(span) for span in leads}):
        if _is_a_quoted_invention(truth, source, text):
            evidence = [Evidence(file.path, None, f"nothing here or installed defines {text}")]
            for span in sorted(span for span in leads if file.text_of(span) == text):
                if not _ACKNOWLEDGED.search(file.lines[span.line - 1]):
                    close = [*nearest(text, source.names_in(source.tree))]
                    yield UNDEFINED_NAME.at(span, text, f"{text} is not defined", evidence, close)
        for name in source.reads.get(text, ()):
            span = source.span(name)
            if span not in leads or _ACKNOWLEDGED.search(file.lines[span.line - 1]):
                continue
            answer = lookup_name(truth, source, name)
            if isinstance(answer, Absent) and not is_guarded(truth, source, name, NameError):
                is_module = isinstance(lookup_module(truth, text, file.path), Present)
                close = [
                    *([f"import {text}"] if is_module else []),
                    *nearest(text, answer.alternatives),
                ]
                yield UNDEFINED_NAME.at(
                    span, text, f"{text} is not defined", answer.evidence, close
                )


def _is_a_quoted_invention(truth: Truth, source: PythonSource, name: str) -> bool:
    """A class in a quoted annotation need not be imported, but it has to exist somewhere."""
    if name in source.reads or "*" in source.binders or not re.fullmatch(r"[A-Z][a-z]\w+", name):
        return False
    is_declared = is_declared_name(truth, name)
    return (
        bool(truth.environment) and not is_declared and not is_spelled_anywhere(truth, source, name)
    )
