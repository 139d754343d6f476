"""Python that cannot be parsed, in which no other claim can be checked."""

import re
from collections.abc import Iterator

from factlint.api import Evidence, File, Finding, Rule, Truth, validator
from factlint.api.python import (
    InvalidSyntax,
    diagnostics,
    purpose_of,
    python_source,
    python_version,
    start_screening,
)

SYNTAX_ERROR = Rule(
    "syntax-error",
    "Python that the project's interpreter cannot parse",
    """\
Reports the first syntax error in a Python file, as judged for the environment's Python version.
Until it is repaired, nothing else in the file is checked.

```python
def total(prices:   # the bracket is never closed
```

Templates that end in `.py` pass, and so do tests and examples that use newer syntax than the
environment has.
""",
)
_TEMPLATE = re.compile(r"(?m)^[ \t]*\{%|\{\{ ?\w+[.|]\w[^\n\"']*\}\}|\{\{ \w+ \}\}|^[ \t]*[%!]\w")
_NEWER_SYNTAX = re.compile(r"Python 3\.\d+")


@validator(SYNTAX_ERROR, files=["*.py"], prepare=start_screening)
def syntax_errors(file: File, truth: Truth) -> Iterator[Finding]:
    purpose = purpose_of(truth, file.path)
    if purpose == "data":
        return
    try:
        python_source(file)
    except InvalidSyntax:
        if _TEMPLATE.search(file.text):
            return
    errors = [lead for lead in diagnostics(truth, file) if lead.suspicion == "syntax"]
    if purpose != "shipped" or re.search(r"3_?1\d", file.name):
        errors = [error for error in errors if not _NEWER_SYNTAX.search(error.message)]
    for error in sorted(errors, key=lambda error: error.span)[:1]:
        version = "Python {}.{}".format(*python_version(truth))
        evidence = Evidence(file.path, error.span.line, f"parsed as {version}")
        yield SYNTAX_ERROR.at(error.span, "syntax", error.message.partition("\n")[0], [evidence])
