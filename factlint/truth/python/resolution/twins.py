"""The real source behind a stub, which may have what the stub leaves out."""

from __future__ import annotations

import ast

from factlint.truth.python.locations.modules import module_at
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.syntax.source import source_at
from factlint.truth.tree import fact
from factlint.truth.truth import Truth


@fact
def source_twin(truth: Truth, stubbed: Definition) -> Definition | None:
    """The class or function in the real source that a stub describes."""
    if not stubbed.path.endswith(".pyi"):
        return None
    for path in module_at(truth, stubbed.path).files:
        if path.endswith(".py") and (source := source_at(truth, path)):
            scopes: list[ast.AST] = [source.tree]
            for part in stubbed.qualname.split("."):
                scopes = [node for scope in scopes for node in source.bound_in(scope, part)]
            twins = [node for node in scopes if type(node) is type(stubbed.node)]
            if twins:
                return Definition(source, twins[-1])
    return None
