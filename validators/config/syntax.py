"""Config files that cannot be parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.api import Evidence, File, Finding, Rule, Truth, is_test, validator
from factlint.api.data import Malformed, check_plain_json, documents

from .places import code_mentioning

MALFORMED = Rule(
    "malformed-config",
    "A YAML, TOML, JSON or INI file does not parse.",
    """\
Parses each config file that a change touches, and gives the position and cause of a syntax error.

```yaml
run: echo status: ok  # a second colon needs quotes
```

Repair the syntax. Until then, nothing can be checked against the file.

Templates, test data, JSON Lines and files that were already malformed pass. Comments and trailing
commas pass in JSON, except in `package.json` and in files that Python reads with `json`. INI has
many dialects, so only the files of Python's own tools are checked.
""",
)
_INI_FILES = ("setup.cfg", "tox.ini", "pytest.ini", "mypy.ini", "alembic.ini")
# `${{ ... }}` is a workflow's expression, which is parsed as it stands.
_TEMPLATE = re.compile(
    r"""(?m)(?<!\$)\{\{|\{%|<%|^[ \t]*(\$\{|@\w+@|%\w+%)|["\w] *= *\$\{?\w|": *\$\{?\w"""
)
_NOT_CONFIG = re.compile(r"(?i)template|\{\{|invalid|malformed|broken|(^|[/_.-])bad[/_.-]")


@validator(MALFORMED, files=["*.yaml", "*.yml", "*.toml", "*.json", "*.jsonc", *_INI_FILES])
def malformed_files(file: File, truth: Truth) -> Iterator[Finding]:
    if is_test(file.path) or _NOT_CONFIG.search(file.path):
        return
    try:
        if not file.name.endswith(".json") or not _is_plain_json(truth, file):
            documents(file)
    except Malformed as error:
        if error.problem != "Extra data" and not _is_template(file, error):
            message = f"not valid {error.language}: {error.problem}"
            evidence = Evidence(file.path, error.span.line, "parsing stops here")
            yield MALFORMED.at(error.span, error.language, message, [evidence])


def _is_plain_json(truth: Truth, file: File) -> bool:
    """Raises `Malformed` if it is not, and has to be."""
    try:
        check_plain_json(file)
    except Malformed:
        readers = map(truth.text, code_mentioning(truth, f"{file.name} load"))
        texts = [text for text in readers if file.name in text]
        is_lenient = any(re.search(r"(?i)json[5c]|commentjson|re\.sub", text) for text in texts)
        if file.text.strip() and (file.name == "package.json" or (texts and not is_lenient)):
            raise
        return False
    return True


def _is_template(file: File, error: Malformed) -> bool:
    if file.path.startswith(".github/workflows/"):
        return False
    is_block = "{%" in file.text or "{{-" in file.text
    nearby = "\n".join(file.lines[max(0, error.span.line - 2) : error.span.line])
    return is_block or bool(_TEMPLATE.search(nearby))
