"""The expressions that look a key up: `x["k"]`, `x.get("k")`, `x.k`, `x.getint("s", "k")`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from factlint.api.python import argument

from .sections import Section
from .sites import Site

GETTERS = ("get", "getint", "getfloat", "getboolean", "pop")
_METHODS = frozenset(dir(dict)) | {"to_dict", "toDict", "to_yaml", "to_json", "merge_with"}


@dataclass(frozen=True)
class Key:
    text: str
    # The expression that spells it, which may be an argument of an accessor.
    site: Site


@dataclass(frozen=True)
class Lookup:
    site: Site
    receiver: Site
    keys: tuple[Key, ...]
    is_required: bool
    fallback: Site | None = None
    # The kind of receiver on which the expression means this.
    style: Literal["mapping", "parser", "attributes", "any"] = "any"

    def suits(self, section: Section) -> bool:
        is_parser = section.is_ini and not section.keys
        fits = {"mapping": not is_parser, "parser": is_parser, "attributes": section.has_attributes}
        return fits.get(self.style, True)


def lookups_at(site: Site) -> Iterator[Lookup]:
    """Each way in which the expression may be a lookup of written-out keys."""
    match site.node:
        case ast.Subscript(receiver, index) if key := key_at(site.at(index)):
            yield Lookup(site, site.at(receiver), (key,), True)
        case ast.Attribute(receiver, name) if name not in _METHODS and name[0] != "_":
            yield Lookup(site, site.at(receiver), (Key(name, site),), True, style="attributes")
        case ast.Call(ast.Attribute(receiver, method), [first, *rest]) as call:
            if not (key := key_at(site.at(first))):
                return
            owner = site.at(receiver)
            if method in ("items", "options"):
                yield Lookup(site, owner, (key,), True, style="parser")
            elif method in GETTERS:
                default = argument(call, 1, "default", "fallback")
                is_required = method == "pop" and not default
                yield Lookup(site, owner, (key,), is_required, _at(site, default), "mapping")
                if rest and (option := key_at(site.at(rest[0]))):
                    default = argument(call, None, "fallback")
                    keys = key, option
                    yield Lookup(site, owner, keys, not default, _at(site, default), "parser")


def key_at(site: Site) -> Key | None:
    site = passed(site)
    text = site.source.string(site.node) if isinstance(site.node, ast.expr) else None
    return None if text is None else Key(text, site)


def passed(site: Site) -> Site:
    """The argument, if the expression is a parameter whose call is known; else the expression."""
    while isinstance(site.node, ast.Name) and site.arguments:
        binder, *others = site.source.bindings(site.node) or [site.node]
        if others or not isinstance(binder, ast.arg) or binder not in site.arguments:
            break
        site = site.arguments[binder]
    return site


def _at(site: Site, expression: ast.expr | None) -> Site | None:
    return passed(site.at(expression)) if expression else None
