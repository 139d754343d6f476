"""Installed compiled modules that ship the Cython source from which they were built."""

from __future__ import annotations

import re

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Unknown
from factlint.truth.python.locations.distributions import describe_origin
from factlint.truth.python.locations.modules import Module
from factlint.truth.python.resolution.symbols import find_symbols
from factlint.truth.python.words.vocabulary import is_spelled_by
from factlint.truth.tree import fact, folder_of, is_installed, join
from factlint.truth.truth import Truth

_INCLUDE = re.compile(r"""(?m)^\s*include ["'](.+)["']""")
_MAKES_NAMES = re.compile(
    r"(?m)globals\(\)(?! \w)|import \*|^def __getattr__|sys\.modules|PyModule_"
)
_PUBLIC = re.compile(r"(?m)^(?:def |(?:cdef )?(?:public )?class |(?=\w+ = ))([A-Za-z]\w*)")


def compiled_member(truth: Truth, module: Module, name: str) -> Absent | Unknown:
    """Absent if nothing in the package spells the name. The binary alone would not prove that,
    since it may hold its names compressed."""
    paths = _cython_sources(truth, module) if module.opaque and not module.files else ()
    if not paths or name.startswith("_") or is_spelled_by(truth, module.name.split(".")[:1], name):
        return UNKNOWN
    names = {found for path in paths for found in _PUBLIC.findall(truth.text(path))}
    evidence = Evidence(paths[0], None, describe_origin(truth, paths[0]))
    return Absent(name, module.name, (evidence,), tuple(sorted(names)))


@fact
def _cython_sources(truth: Truth, module: Module) -> tuple[str, ...]:
    """None unless all are there, and no name is made at run time."""
    above, _, stem = module.name.rpartition(".")
    packages = (m for m in (find_symbols(truth, above) if above else ()) if isinstance(m, Module))
    paths = [f"{f}/{stem}.pyx" for package in packages for f in package.folders if is_installed(f)]
    for path in paths:
        if not (text := truth.text(path)) or _MAKES_NAMES.search(text):
            return ()
        included = (join(folder_of(path), name) for name in _INCLUDE.findall(text))
        paths += [other for other in included if other not in paths]
    return tuple(paths)
