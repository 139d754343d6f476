"""Works out which section of which config file a Python expression holds."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from factlint.api import Truth
from factlint.api.data import format_of
from factlint.api.python import argument, last_name, operands

from .accessors import accessor_lookups, tied_lookup
from .loaders import inputs_of, parsed_format
from .lookups import Lookup, lookups_at
from .sections import ANY, Section, literal_node, loaded, merged
from .sites import Site
from .tracing import OriginTracer, tied_files

_COPIES = re.compile(r"builtins\.(dict|list|sorted)|copy\.(deep)?copy|types\.MappingProxyType")
_WITH_ATTRIBUTES = re.compile(
    r"box\.\w*Box|munch\.(Munch(\.fromDict)?|munchify)|easydict\.EasyDict|addict\.Dict"
    r"|types\.SimpleNamespace|argparse\.Namespace|omegaconf\.OmegaConf\.create"
)
_MAX_DEPTH = 25


class SectionEvaluator:
    """Every answer is a section, or None if the value may be something that cannot be seen."""

    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        self.tracer = OriginTracer(truth)
        self._depth = 0

    def section(self, site: Site) -> Section | None:
        if self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        found = self._traced(site)
        self._depth -= 1
        return found

    def resolved(self, site: Site) -> Iterator[tuple[Lookup, Section]]:
        """The lookups that an expression makes, each with the section that it is made in."""
        tied = tied_lookup(self.truth, site)
        direct = list(self._suited([tied] if tied else lookups_at(site)))
        yield from direct or self._suited(accessor_lookups(self.tracer, site))

    def _suited(self, lookups: Iterable[Lookup]) -> Iterator[tuple[Lookup, Section]]:
        sections: dict[ast.AST, Section | None] = {}
        for lookup in lookups:
            if lookup.receiver.node not in sections:
                sections[lookup.receiver.node] = self.section(lookup.receiver)
            if (section := sections[lookup.receiver.node]) and lookup.suits(section):
                yield lookup, section

    def _traced(self, site: Site) -> Section | None:
        first = len(self.tracer.holders)
        origins = self.tracer.origins(site)
        holders = tuple((holder, ()) for holder in self.tracer.holders[first:])
        found = merged(map(self._interpret, origins))
        del self.tracer.holders[first:]
        return found and replace(found, holders=(*found.holders, *holders))

    def _interpret(self, site: Site) -> Section | None:
        node = site.node
        if files := tied_files(self.truth, site):
            return loaded(files, format_of(files[0].path))
        match node:
            case ast.Constant(value=None) | ast.List(elts=[]):
                return Section()
            case ast.Dict(keys, values):
                layers = [site.at(v) for key, v in zip(keys, values, strict=True) if key is None]
                own = Section((literal_node(site.source.file, node),))
                return merged([own, *map(self.section, layers)])
            case ast.BinOp(left, ast.BitOr(), right):
                return merged(self.section(site.at(side)) for side in (left, right))
            case ast.Name(ctx=ast.Store()):
                return self._item(site)
            case ast.Call() if found := self._call(site, node):
                return found
        if any(lookups_at(site)):
            return next((self._looked_up(*read) for read in self.resolved(site)), None)
        if isinstance(node, ast.Subscript) and (owner := self.section(site.at(node.value))):
            # Only a list's items are alike enough to stand for one another.
            is_list = all(item.kind == "sequence" for item in owner.nodes)
            if is_list and isinstance(node.slice, ast.Slice):
                return owner
            return owner.child(ANY) if is_list else replace(owner.child(ANY), is_partial=True)
        return None

    def _looked_up(self, lookup: Lookup, found: Section) -> Section | None:
        for key in lookup.keys:
            found = found.child(key.text)
        return merged([found, self.section(lookup.fallback)]) if lookup.fallback else found

    def _item(self, target: Site) -> Section | None:
        """A loop's variable, over a list or over a mapping's values."""
        parent = target.source.parents[target.node]
        is_second = isinstance(parent, ast.Tuple) and parent.elts[1:] == [target.node]
        loop = target.source.parents[parent] if is_second else parent
        if not isinstance(loop, ast.For | ast.comprehension):
            return None
        items, kind = loop.iter, "sequence"
        match items, is_second:
            case (ast.Call(ast.Attribute(owner, "items")), True) | (
                ast.Call(ast.Attribute(owner, "values")),
                False,
            ):
                items, kind = owner, "mapping"
            case ast.Call(ast.Name("enumerate"), [inner, *_]), True:
                items = inner
            case _, True:
                return None
        found = self.section(target.at(items))
        if not found or any(node.kind not in (kind, "scalar") for node in found.nodes):
            return None
        return found.child(ANY)

    def _call(self, site: Site, call: ast.Call) -> Section | None:
        name = site.source.imported_name(call.func) or ""
        if format := parsed_format(self.tracer, site, call):
            inputs = inputs_of(self.tracer, site, call, format)
            if not inputs or not (found := loaded(inputs.files, format)):
                return None
            is_omega = name.startswith("omegaconf")
            return replace(
                found,
                is_default=inputs.is_default,
                is_partial=inputs.is_partial,
                has_attributes=is_omega or argument(call, None, "object_hook") is not None,
            )
        if isinstance(call.func, ast.Attribute) and call.func.attr == "copy" and not call.args:
            return self.section(site.at(call.func.value))
        if last_name(call) == "cast" and len(call.args) == 2:
            return self.section(site.at(call.args[1]))
        has_attributes = bool(_WITH_ATTRIBUTES.fullmatch(name))
        if (has_attributes or _COPIES.fullmatch(name)) and not any(k.arg for k in call.keywords):
            given = operands(call)
            found = merged(self.section(site.at(expression)) for expression in given)
            return found and replace(found, has_attributes=found.has_attributes or has_attributes)
        return None
