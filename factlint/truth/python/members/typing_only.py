"""Names that a module binds only for type checkers."""

from __future__ import annotations

import ast

from factlint.model import Evidence
from factlint.truth.answer import Absent
from factlint.truth.python.locations.modules import Module, submodule
from factlint.truth.python.members.outside import is_set_on_module
from factlint.truth.python.syntax.conditions import enclosures
from factlint.truth.python.syntax.openness import makes_names, makes_submodules
from factlint.truth.python.syntax.source import PythonSource, last_name, source_at
from factlint.truth.truth import Truth


def is_for_type_checkers(source: PythonSource, node: ast.AST) -> bool:
    """Whether the node is under `if TYPE_CHECKING`, and so never runs."""
    return any(
        isinstance(parent, ast.If)
        and child in parent.body
        and last_name(parent.test) == "TYPE_CHECKING"
        for child, parent in enclosures(source, node)
    )


def is_in_a_lazy_annotation(source: PythonSource, node: ast.AST) -> bool:
    """Whether the node is in an annotation that the file has asked not to have evaluated."""
    futures = (a for a in source.binders.get("annotations", ()) if isinstance(a, ast.alias))
    return any(source.import_target(a) == "__future__.annotations" for a in futures) and any(
        child in (getattr(parent, "annotation", None), getattr(parent, "returns", None))
        for child, parent in enclosures(source, node)
    )


def absent_at_run_time(truth: Truth, module: Module, name: str) -> Absent | None:
    """If a module of the repository has the name only under `if TYPE_CHECKING`."""
    if not module.is_first_party or module.opaque or len(module.files) != 1:
        return None
    path = module.files[0]
    source = source_at(truth, path) if "TYPE_CHECKING" in truth.text(path) else None
    binders = source.bound_in(source.tree, name) if source else []
    if not source or not binders or not all(is_for_type_checkers(source, b) for b in binders):
        return None
    # A lazy module lists its names this way, and serves them by other means.
    is_lazy = {"*", "__getattr__"} & source.binders.keys() or name in source.strings
    if is_lazy or makes_names(source) or makes_submodules(source):
        return None
    if submodule(truth, module, name) or is_set_on_module(truth, module, name):
        return None
    note = f"binds {name} only under TYPE_CHECKING"
    return Absent(name, module.name, (Evidence(path, source.span(binders[0]).line, note),))
