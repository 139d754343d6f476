"""Attributes and methods that their receiver does not have."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Rule, Truth, nearest, validator
from factlint.api.python import (
    diagnostics,
    is_guarded,
    lookup_member,
    python_source,
    removed_names,
    start_screening,
    types_of,
)

UNKNOWN_ATTRIBUTE = Rule(
    "unknown-attribute",
    "An attribute or method that its receiver does not have",
    """\
Checks `x.name` against the module or class of `x`, in the repository or the installed version.
""",
)


@validator(UNKNOWN_ATTRIBUTE, files=["*.py"], stranded_by=[removed_names], prepare=start_screening)
def unknown_attributes(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    spans = {lead.span for lead in diagnostics(truth, file) if lead.suspicion == "attribute"}
    suspects = [n for n in source.nodes(ast.Attribute) if spans and source.span(n) in spans]
    for node, types in zip(
        suspects, types_of(truth, source, [n.value for n in suspects]), strict=True
    ):
        owners = tuple(owner for owner in types if owner)
        answer = lookup_member(truth, owners, node.attr)
        if isinstance(answer, Absent) and not is_guarded(truth, source, node, AttributeError):
            message = f"{answer.owner} has no attribute {node.attr}"
            close = nearest(node.attr, answer.alternatives)
            yield UNKNOWN_ATTRIBUTE.at(
                source.name_span(node), node.attr, message, answer.evidence, close
            )
