"""Lookups that go through the project's own function: `settings.get("db.host", "localhost")`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from factlint.api import Truth
from factlint.api.python import Function, argument, is_handled, last_name

from .lookups import Key, Lookup, key_at, lookups_at, passed
from .sites import Site, entering
from .tracing import OriginTracer, tied_files

ACCESSOR_LIKE = re.compile(r"(?i)^_?get|conf|cfg|setting|option|param|lookup|require|section")
_MAX_STATEMENTS = 12


def accessor_lookups(tracer: OriginTracer, site: Site) -> Iterator[Lookup]:
    """What a call, or an instance's `__getitem__`, looks up with the strings that it is given."""
    node = site.node
    if isinstance(node, ast.Subscript):
        functions = tracer.members(site.at(node.value), "__getitem__")
        call = site.at(ast.Call(node.value, [node.slice], []))
    elif isinstance(node, ast.Call):
        functions, call = tracer.functions(site, node.func), site
    else:
        return
    for function in functions[:1]:
        if isinstance(function.node, Function) and len(function.node.body) <= _MAX_STATEMENTS:
            body = entering(call, function)
            found = [*_walks(body, call), *_direct(body)]
            written = set(ast.walk(node))
            found = [look for look in found if any(key.site.node in written for key in look.keys)]
            # Several lookups are a search through several places, and none of them has to hit.
            last_keys = {key.site.node for look in found for key in look.keys[-1:]}
            if len(last_keys) == len(found) or len({look.site.node for look in found}) == 1:
                yield from (_as_seen_by_caller(lookup, body, site) for lookup in found)


def _direct(body: Site) -> Iterator[Lookup]:
    for node in ast.walk(body.node):
        is_read = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        if is_read or isinstance(node, ast.Call):
            yield from lookups_at(body.at(node))


def _walks(body: Site, call: Site) -> Iterator[Lookup]:
    """`for part in key.split("."): value = value[part]`, or the same over `*keys`."""
    source = body.source
    for loop in ast.walk(body.node):
        if not isinstance(loop, ast.For) or not (keys := _parts(body, loop.iter, call)):
            continue
        for step in ast.walk(loop):
            match step:
                case ast.Assign(
                    [ast.Name(name)],
                    ast.Subscript(ast.Name() as cursor, ast.Name(part))
                    | ast.Call(ast.Attribute(ast.Name() as cursor, "get"), [ast.Name(part), *_]),
                ) if cursor.id == name and part == last_name(loop.target):
                    is_required = isinstance(step.value, ast.Subscript)
                    start = source.bindings(cursor)[0]
                    yield Lookup(body.at(step.value), body.at(start), keys, is_required)


def _parts(body: Site, iterated: ast.expr, call: Site) -> tuple[Key, ...]:
    assert isinstance(body.node, Function) and isinstance(call.node, ast.Call)
    signature = body.node.args
    match body.source.value(iterated):
        case ast.Call(ast.Attribute(text, "split"), [ast.Constant(str(separator))]) if separator:
            key = key_at(body.at(text))
            return tuple(Key(part, key.site) for part in key.text.split(separator)) if key else ()
        case ast.Name(name) if signature.vararg and signature.vararg.arg == name:
            named = [parameter for parameter in signature.args if parameter in body.arguments]
            keys = [key_at(call.at(given)) for given in call.node.args[len(named) :]]
            return () if None in keys else tuple(filter(None, keys))
    return ()


def _as_seen_by_caller(lookup: Lookup, body: Site, site: Site) -> Lookup:
    assert isinstance(body.node, Function)
    inner = lookup.site.node
    is_tested = any(isinstance(node, ast.If | ast.IfExp | ast.Try) for node in ast.walk(body.node))
    raises = any(isinstance(node, ast.Raise) for node in ast.walk(body.node))
    is_lenient = is_tested or is_handled(body.source, inner, KeyError)
    defaults = (p for p in body.arguments if p.arg in ("default", "fallback"))
    fallback = next((passed(body.arguments[parameter]) for parameter in defaults), lookup.fallback)
    is_required = (lookup.is_required and not is_lenient) or (raises and not fallback)
    return replace(lookup, site=site, is_required=is_required, fallback=fallback)


def tied_lookup(truth: Truth, site: Site) -> Lookup | None:
    """A call with a dotted key, of a function or a getter that the settings tie to a file."""
    call = site.node
    if not truth.settings.config_files or not isinstance(call, ast.Call) or not call.args:
        return None
    receiver = site.at(call.func)
    match call.func:
        case ast.Attribute(owner, "get") if not tied_files(truth, receiver):
            receiver = site.at(owner)
    if not tied_files(truth, receiver) or not (key := key_at(site.at(call.args[0]))):
        return None
    default = argument(call, 1, "default", "fallback")
    keys = tuple(Key(part, key.site) for part in key.text.split("."))
    is_required = not default and receiver.node is call.func
    return Lookup(site, receiver, keys, is_required, site.at(default) if default else None)
