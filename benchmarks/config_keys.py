"""Finds the keys that Python reads from a data file, with the standard library's `ast` alone.

A module *loads* a data file if it spells the file's name and calls a parser. What is assigned
from that call, or from a function of the module that makes it, *holds* the file, also where it is
imported. So does what is assigned from a lookup in a holder. A reference is a read from a holder
whose keys lead, from the top of the file, to a real entry. So is a call of such a function with the
keys in one string, as in `setting("db.host")`.

So stores, other dictionaries and tests' fixtures are left out. So are true references that pass
through a parameter or another class, which makes the sample easier than all references are.
"""

from __future__ import annotations

import ast
import configparser
import contextlib
import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping

import yaml

Keys = tuple[str, ...]

_PARSER_CALL = re.compile(r"(?i)\b(json|\w*yaml|toml\w*)\.(\w+_)?loads?\(|ConfigParser\(")
_TEST = re.compile(r"(^|/)(tests?/|test_|conftest)")
_TOOL_SETTINGS = re.compile(r"(^|/)\.|pyproject|package|compose|tsconfig|mkdocs|lock|setup\.cfg")
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def _ini(text: str) -> object:
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


_PARSERS = {
    ".json": json.loads,
    ".toml": tomllib.loads,
    **dict.fromkeys((".yaml", ".yml"), yaml.safe_load),
    **dict.fromkeys((".ini", ".cfg"), _ini),
}


def key_reads(texts: Mapping[str, str]) -> Iterator[tuple[str, str, int, str]]:
    """Each key, the Python file that reads it, its offset there, and the data file."""
    code = {p: text for p, text in texts.items() if p.endswith(".py") and not _TEST.search(p)}
    for definer, text in texts.items():
        parse = _PARSERS.get(posixpath.splitext(definer)[1])
        if not parse or _TOOL_SETTINGS.search(definer) or _TEST.search(definer):
            continue
        named = re.compile(rf"[\"'/]{re.escape(posixpath.basename(definer))}[\"']")
        for loader in (path for path in code if named.search(code[path])):
            with contextlib.suppress(ValueError, SyntaxError, yaml.YAMLError, configparser.Error):
                for user, key in _reads_through(loader, code, parse(text)):
                    lines = code[user].split("\n")
                    start = sum(len(line) + 1 for line in lines[: key.lineno - 1])
                    column = len(lines[key.lineno - 1].encode()[: key.col_offset].decode())
                    above, dot, name = str(key.value).rpartition(".")
                    yield name, user, start + column + 1 + len(above + dot), definer


def _reads_through(
    loader: str, code: Mapping[str, str], data: object
) -> Iterator[tuple[str, ast.Constant]]:
    tree = ast.parse(code[loader])
    functions = (node for node in ast.walk(tree) if isinstance(node, _Function))
    makers = {f.name: () for f in functions if _PARSER_CALL.search(ast.unparse(f))}
    held: dict[str, Keys] = dict(makers)
    yield from ((loader, key) for key in _reads(tree, held, data, parses=True))
    module = loader.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    for user, text in code.items():
        if user != loader and re.search(rf"import .*\b{module}\b|\b{module} import", text):
            tree = ast.parse(text)
            imported = {f"{module}.{name}": keys for name, keys in held.items()}
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom) and (node.module or "").endswith(module):
                    imported |= {
                        a.asname or a.name: held[a.name] for a in node.names if a.name in held
                    }
            yield from ((user, key) for key in _reads(tree, imported, data, parses=False))


def _reads(
    node: ast.AST, held: dict[str, Keys], data: object, parses: bool
) -> Iterator[ast.Constant]:
    """Goes through the code in order, and leaves in `held` what its outer names hold."""
    outer = held
    if isinstance(node, _Function):
        parameters = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        held = {name: keys for name, keys in held.items() if name not in parameters}
    for child in ast.iter_child_nodes(node):
        yield from _reads(child, held, data, parses)
    outer.update({name: keys for name, keys in held.items() if name.startswith("self.")})
    match node:
        case ast.Assign([target], value) | ast.AnnAssign(target, ast.expr() as value):
            held.pop(ast.unparse(target), None)
            if (keys := _held_by(value, held, parses)) is not None:
                held[ast.unparse(target)] = keys
        case ast.expr() if (lookup := _lookup(node)) and (keys := _held_by(node, held, parses)):
            yield from [lookup[1]] if _has(data, keys) else []
        case ast.Call(callee, [ast.Constant(str(dotted)) as key]) if ast.unparse(callee) in held:
            yield from [key] if _has(data, tuple(dotted.split("."))) else []


def _has(data: object, keys: Keys) -> bool:
    return not keys or (
        isinstance(data, dict) and keys[0] in data and _has(data[keys[0]], keys[1:])
    )


def _lookup(node: ast.expr) -> tuple[ast.expr, ast.Constant] | None:
    match node:
        case ast.Subscript(owner, ast.Constant(str()) as key, ast.Load()) | ast.Call(
            ast.Attribute(owner, "get"), [ast.Constant(str()) as key, *_]
        ):
            return owner, key
    return None


def _held_by(node: ast.expr, held: Mapping[str, Keys], parses: bool) -> Keys | None:
    if lookup := _lookup(node):
        above = _held_by(lookup[0], held, parses)
        return None if above is None else (*above, str(lookup[1].value))
    if isinstance(node, ast.BoolOp):
        return _held_by(node.values[0], held, parses)
    if isinstance(node, ast.Call):
        callee = ast.unparse(node.func)
        is_parser = parses and _PARSER_CALL.search(f"{callee}(")
        return () if is_parser else held.get(callee.removeprefix("self."))
    return held.get(ast.unparse(node))
