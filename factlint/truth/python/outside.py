"""Members that are given to a module or an object from outside its own text."""

from __future__ import annotations

import ast

from factlint.truth.python.modules import Module
from factlint.truth.python.source import argument, sources_mentioning
from factlint.truth.python.symbols import resolve
from factlint.truth.truth import Truth


def is_set_on_module(truth: Truth, module: Module, name: str) -> bool:
    """`module.name = ...` or `setattr(module, "name", ...)`, anywhere in the repository."""
    for source in sources_mentioning(truth, name):
        stores = source.attributes.get(name, ())
        owners = [store.value for store in stores if isinstance(store.ctx, ast.Store)]
        for call in source.calls("setattr"):
            if isinstance(call.func, ast.Name) and source.string(argument(call, 1)) == name:
                owners.append(call.args[0])
        if any(module in resolve(truth, source, owner) for owner in owners):
            return True
    return False
