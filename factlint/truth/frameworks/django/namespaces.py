"""The namespaces under which a module's URL patterns are included."""

from __future__ import annotations

import ast
import re

from factlint.truth.answer import Present
from factlint.truth.frameworks.django.urlconf import ANY, Include, UrlConf, own_confs
from factlint.truth.python.imports.importability import lookup_module
from factlint.truth.python.locations.modules import Module, module_name
from factlint.truth.python.resolution.definitions import Definition
from factlint.truth.python.resolution.symbols import find_symbols, resolve
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact, is_installed
from factlint.truth.truth import Truth

# The namespaces under which a module's names are found; None if that cannot be told.
Prefixes = frozenset[tuple[str, ...]] | None
_MAX_NESTING = 8


@fact
def prefixes_of(truth: Truth, path: str, depth: int = 0) -> Prefixes:
    if depth > _MAX_NESTING or path in _borrowed(truth):
        return None
    dotted = re.escape(module_name(truth, path))
    rooted = re.compile(rf"""(?i:urlconf|urls|host)\w*\W[^\n]*["']{dotted}["']""")
    users = python_mentioning(truth, module_name(truth, path))
    lines = (line for user in users for line in rooted.findall(user.text))
    found: set[tuple[str, ...]] = {() for line in lines if "include(" not in line}
    app_name = next(conf.app_name for conf in own_confs(truth) if conf.source.path == path)
    for includer, include in _includers(truth).get(path, ()):
        outer = prefixes_of(truth, includer, depth + 1) if include.is_direct else None
        namespaces = {*include.namespaces, *filter(None, [app_name])}
        if outer is None or ANY in namespaces:
            return None
        found |= {(*above, own) for above in outer for own in namespaces} if namespaces else outer
    return frozenset(found) or None


@fact
def _includers(truth: Truth) -> dict[str, list[tuple[str, Include]]]:
    found: dict[str, list[tuple[str, Include]]] = {}
    for conf in own_confs(truth):
        for include in conf.includes:
            for module in _included_modules(truth, conf, include):
                for path in module.files:
                    found.setdefault(path, []).append((conf.source.path, include))
    return found


def _included_modules(truth: Truth, conf: UrlConf, include: Include) -> list[Module]:
    if dotted := conf.source.string(include.target):
        answer = lookup_module(truth, dotted, conf.source.path)
        return [answer.value] if isinstance(answer, Present) else []
    return [m for m in resolve(truth, conf.source, include.target) if isinstance(m, Module)]


@fact
def _borrowed(truth: Truth) -> frozenset[str]:
    """Modules whose list of patterns is used other than through `include(module)`."""
    paths = set()
    for conf in own_confs(truth):
        source = conf.source
        for use in source.uses("urlpatterns"):
            is_extended = isinstance(source.parents[use], ast.Attribute | ast.BinOp)
            for found in resolve(truth, source, use):
                if isinstance(found, Definition) and not (found.source is source and is_extended):
                    paths.add(found.path)
        for alias in source.binders.get("*", ()):
            assert isinstance(alias, ast.alias)
            modules = find_symbols(truth, source.import_target(alias)[:-2], source.path)
            paths.update(path for m in modules if isinstance(m, Module) for path in m.files)
    return frozenset(path for path in paths if not is_installed(path))
