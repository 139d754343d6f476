"""Names that `__all__` lists and its module lacks."""

from __future__ import annotations

from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Truth, nearest, validator
from factlint.api.python import (
    is_guarded,
    lookup_member,
    module_at,
    purpose_of,
    python_source,
    removed_names,
)

from .literals import listed_strings
from .rules import UNKNOWN_REFERENCE


@validator(UNKNOWN_REFERENCE, files=["*.py"], mentions=["__all__"], stranded_by=[removed_names])
def unknown_exports(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    for node, name in listed_strings(source, "__all__"):
        if source.bound_in(source.tree, name) or not name.isidentifier():
            continue
        answer = lookup_member(truth, (module_at(truth, file.path),), name)
        if not isinstance(answer, Absent) or purpose_of(truth, file.path) == "data":
            continue
        if not is_guarded(truth, source, node, AttributeError) and len(source.strings[name]) == 1:
            exported = {listed for _, listed in listed_strings(source, "__all__")}
            close = nearest(name, set(answer.alternatives) - exported)
            message = f"__all__ lists {name}, which this module does not define"
            yield UNKNOWN_REFERENCE.at(source.span(node), name, message, answer.evidence, close)
