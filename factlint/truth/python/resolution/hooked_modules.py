"""Finds the imported modules in which an analyser accepts any name, without parsing the others."""

from __future__ import annotations

import contextlib
import re

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.python.locations.modules import (
    Module,
    relative_package,
    split_dotted,
    submodule,
    top_module,
)
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_MODULE_HOOK = re.compile(r"__getattr__(?!\(\s*(?:self|cls))")


@fact
def hooked_modules(truth: Truth, dotted: str, importer: str) -> tuple[Module, ...]:
    """The module that an import names, if it has a `__getattr__` or is compiled."""
    level, parts = split_dotted(dotted)
    module = (
        relative_package(truth, importer, level)
        if level
        else top_module(truth, parts.pop(0), importer)
    )
    for part in parts:
        module = module and (submodule(truth, module, part) or _re_exported(truth, module, part))
    files = filter(None, map(truth.file, module.files if module else ()))
    is_compiled = module and module.opaque and not module.files
    if not module or not (is_compiled or any(file.derive(_has_module_hook) for file in files)):
        return ()
    # A package may bind the name of a submodule to something else.
    return (module,) if find_symbols(truth, dotted, importer) == (module,) else ()


def _re_exported(truth: Truth, package: Module, name: str) -> Module | None:
    """Another package's module, after `from starlette import status`."""
    if not name.islower():
        return None
    statement = re.compile(rf"\nfrom (\w+) import {name}\b")
    for path in package.files:
        if (found := statement.search(truth.text(path))) and (
            top := top_module(truth, found[1], path)
        ):
            return submodule(truth, top, name)
    return None


def _has_module_hook(file: File) -> bool:
    with contextlib.suppress(Unreadable):
        return "__getattr__" in file.text and bool(_MODULE_HOOK.search(file.text))
    return False
