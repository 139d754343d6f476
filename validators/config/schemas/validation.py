"""Keys and values that a file's schema does not have."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from factlint.api import (
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Severity,
    Truth,
    Unchecked,
    Withdrawn,
    is_secret,
    is_test,
    nearest,
    validator,
)
from factlint.api.data import DATA_FILES, Malformed, Node, documents, format_of

from ..likeness import is_respelling
from ..places import code_mentioning
from .catalogue import Schema, local_schema, schemas_for, shipped_schema
from .places import Keys, key_places
from .tools import (
    MANY_CHOICES,
    has_other_spelling,
    installed_tool_spells,
    is_tolerated,
    may_be_newer,
)

if TYPE_CHECKING:
    from .faults import Fault

UNKNOWN_SCHEMA_KEY = Rule(
    "unknown-schema-key",
    "A config file has a key that its schema does not.",
    """\
Validates config files offline: pyproject.toml and its common tool tables, GitHub and GitLab
workflows, compose files, pre-commit, Dependabot and Read the Docs, and any file that names a local
`$schema` or has one in the `schemas` setting.

```toml
[tool.ruff.lint]
line-length = 100  # belongs in [tool.ruff]
```

Use the suggested key, or move this one to the table that has it.

A key that the schema has nowhere passes if the installed tool spells it, so a tool may be newer
than its schema. If the tool is not installed, a misplaced or misspelt key is an error, and so is
one that is like a real key if the project names no release of the tool. Any other only warns. For a
new key of a workflow or a compose file, upgrade `check-jsonschema`. Missing keys pass.
""",
)
INVALID_VALUE = Rule(
    "invalid-config-value",
    "A config value is outside its schema's choices or type.",
    """\
Checks values against the enums and types of the schemas that `unknown-schema-key` uses.

```yaml
permissions:
  contents: read-only  # read, write or none
```

Use one of the listed values.

Placeholders such as `${{ matrix.os }}` and `${PORT}` pass, and so does a version that is later than
all those the schema lists. A miss in a list of hundreds, such as ruff's rule codes, only warns,
since those lists change with each release.
""",
)
_PLACEHOLDER = re.compile(r"\$[\w{\[(]|\{\{|\{%")
_MAX_LISTED = 8
_TYPE_NAMES = {"mapping": "a mapping", "sequence": "a list"}


def changed_schema(edit: Edit) -> Iterator[Withdrawn]:
    if edit.before and format_of(edit.path):
        is_schema = "schema" in edit.path.lower() or "json-schema.org" in edit.before.text
        if is_schema or edit.path in edit.tree.settings.schemas.values():
            yield Withdrawn("")


@validator(UNKNOWN_SCHEMA_KEY, INVALID_VALUE, files=DATA_FILES, stranded_by=[changed_schema])
def schema_faults(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    try:
        for schema in schemas_for(truth, file):
            if schema.is_local or not is_test(file.path):
                yield from _validated(truth, file, schema)
    except Malformed as error:
        if error.path != file.path:
            raise


def _validated(truth: Truth, file: File, schema: Schema) -> Iterator[Finding | Unchecked]:
    from .faults import faults_in

    contents = local_schema(truth, schema.path) if schema.is_local else shipped_schema(schema.path)
    if contents is None:
        yield Unchecked(file.path, f"its schema {schema.path} is not in the repository")
        return
    for root in documents(file):
        if (table := root.get(*schema.table)) and table.kind != "scalar":
            judge = _Judge(truth, schema, contents, table)
            faults = faults_in(truth, schema, contents, table.plain())
            yield from filter(None, map(judge.finding, faults))
            if schema.tool == "pytest":
                yield from judge.misspelt_options()


@dataclass
class _Judge:
    truth: Truth
    schema: Schema
    contents: Any
    table: Node

    def finding(self, fault: Fault) -> Finding | None:
        route = [self.table.get(*fault.path[:length]) for length in range(len(fault.path) + 1)]
        nodes = [node for node in route if node and not node.tag]
        if len(nodes) < len(route):
            return None
        if fault.kind == "key":
            return self._key(nodes[-2].key(str(fault.path[-1])), fault.path, fault.allowed)
        return None if _PLACEHOLDER.search(nodes[-1].text) else self._value(nodes, fault)

    def misspelt_options(self) -> Iterator[Finding]:
        """Plugins add options to pytest's, so that only a near miss is surely wrong."""
        for path in ((), ("ini_options",)):
            for key, _ in self.table.pairs(*path):
                meant = tuple(name for name in self._places if is_respelling(key.text, name))
                is_new = key.text not in self._places and meant
                if is_new and not code_mentioning(self.truth, f"addini {key.text}"):
                    yield from filter(None, [self._key(key, (*path, key.text), meant)])

    def _key(
        self, key: Node, path: tuple[str | int, ...], known: tuple[str, ...]
    ) -> Finding | None:
        name, tool = key.text, self.schema.tool
        if name == "$schema" or _PLACEHOLDER.search(name):
            return None
        if has_other_spelling(self.schema, name, known):
            return None
        is_misplaced = name in self._places
        if tool and not is_misplaced and installed_tool_spells(self.truth, tool, name):
            return None
        where = self._label(path[:-1])
        message = f"{name} is not a key of {where or self.schema.title}"
        note = f"{self._source} has no such key there"
        homes = [self._label((*home, name)) for home in self._places.get(name, ())]
        suggestions = [*homes[:2], *nearest(name, known)][:3]
        severity: Severity = "error"
        if not is_misplaced and may_be_newer(self.truth, self.schema, key.file, name, known):
            severity, note = "warning", f"{note}; {tool} is not installed, and may be newer"
        evidence = [self._evidence(note)]
        return UNKNOWN_SCHEMA_KEY.at(key.span_of(), name, message, evidence, suggestions, severity)

    def _value(self, nodes: list[Node], fault: Fault) -> Finding | None:
        node, label = nodes[-1], self._label(fault.path) or "the file"
        choices = [str(c).lower() if isinstance(c, bool) else str(c) for c in fault.allowed]
        choices = list(dict.fromkeys(choices))
        is_scalar = node.kind == "scalar"
        if is_scalar and is_tolerated(self.truth, self.schema, node, fault.kind, choices):
            return None
        span, claim = node.span, node.text
        last = fault.path[-1] if fault.path else 0
        if not is_scalar or is_secret(label):
            span = nodes[-2].key(last).span if isinstance(last, str) else span
            claim = str(last)
        shown = _TYPE_NAMES.get(node.kind) or (
            "this value" if is_secret(label) else repr(node.value)
        )
        listed = ", ".join(choices[:_MAX_LISTED]) + ", ..." * (len(choices) > _MAX_LISTED)
        wanted = f"the type {' or '.join(choices)}" if fault.kind == "type" else listed
        close = nearest(claim, choices) or choices[:3] if fault.kind == "value" else ()
        is_doubtful = (len(choices) > MANY_CHOICES and not self.schema.is_local) or (
            fault.kind == "value"
            and may_be_newer(self.truth, self.schema, node.file, claim, choices)
        )
        severity: Severity = "warning" if is_doubtful else "error"
        evidence = [self._evidence(f"{self._source} allows {wanted}")]
        message = f"{label} cannot be {shown}"
        return INVALID_VALUE.at(span, claim, message, evidence, close, severity)

    def _label(self, path: tuple[str | int, ...]) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        return (".".join(self.schema.table) + "".join(steps)).lstrip(".")

    @property
    def _source(self) -> str:
        return "the schema" if self.schema.is_local else f"the {self.schema.title} schema"

    def _evidence(self, note: str) -> Evidence:
        return Evidence(
            self.schema.path if self.schema.is_local else self.table.file.path, None, note
        )

    @functools.cached_property
    def _places(self) -> dict[str, list[Keys]]:
        return key_places(self.contents)
