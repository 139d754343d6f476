"""Attributes of the namespace that argparse returns."""

import argparse
import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from factlint.api import Absent, Edit, Evidence, File, Finding, Rule, Truth, Withdrawn, validator
from factlint.api.frameworks import Tracer
from factlint.api.python import (
    Definition,
    PythonSource,
    argument,
    given_arguments,
    last_name,
    module_stem,
    operands,
    python_source,
    removed_strings,
    resolve,
    sources_mentioning,
)

from .findings import is_assigned_to, is_excused, report

UNKNOWN_DESTINATION = Rule(
    "unknown-argparse-destination",
    "An attribute of parsed arguments that no option or default creates",
    """\
Checks `args.name`, where `args` comes from `parse_args`, against the destinations of the parser's
arguments, subcommands and defaults.

```python
parser.add_argument("--output-dir")
print(parser.parse_args().output)  # it is output_dir
```

Use the destination that argparse derives, or give the option a `dest`.

It is silent if the parser is handed to another module, has parents from one, or has arguments
whose names are computed.
""",
)

_GIVE_PARSERS = {
    "add_subparsers",
    "add_parser",
    "add_argument_group",
    "add_mutually_exclusive_group",
}
# Apart, each begins with plain text, which is searched for many times more quickly.
_USES_OF_ARGUMENTS = [
    re.compile(r"parse_(\w+_)?args"),
    *(
        re.compile(rf"{name}(\(\))?\.(?<!kwargs\.)")
        for name in ("args", "opts", "options", "arguments")
    ),
]
_OPENS_NAMESPACE = re.compile(
    r"setattr\(|__dict__|vars\(\w+\)(\.update|\.setdefault|\[.*\] =)|prefix_chars"
)


@dataclass(frozen=True)
class _Parsing:
    kind: Literal["parser", "arguments", "pair"]
    # The files through which the parser passes, from the one that makes it.
    sources: tuple[PythonSource, ...]
    line: int


class _ParserTracer(Tracer[_Parsing]):
    def of_call(self, source: PythonSource, call: ast.Call) -> _Parsing | None:
        name = last_name(call)
        if name == "ArgumentParser" and source.imported_name(call.func) == f"argparse.{name}":
            return _Parsing("parser", (source,), call.lineno)
        owner = self.of(source, call.func.value) if isinstance(call.func, ast.Attribute) else None
        if owner is None or owner.kind != "parser":
            return None
        owner = replace(owner, sources=tuple(dict.fromkeys((*owner.sources, source))))
        if name.startswith("parse_") and not argument(call, 1, "namespace"):
            return replace(owner, kind="pair" if "known" in name else "arguments")
        return owner if name in _GIVE_PARSERS else None

    def of_first(self, pair: _Parsing) -> _Parsing | None:
        return replace(pair, kind="arguments") if pair.kind == "pair" else None


def _removed_destinations(edit: Edit) -> Iterator[Withdrawn]:
    if edit.before and edit.path.endswith(".py") and "add_argument" in edit.before.text:
        for option in removed_strings(edit):
            name = option.word.lstrip("-").replace("-", "_")
            yield Withdrawn(name, option.line, rf"\.{re.escape(name)}\b")


@validator(
    UNKNOWN_DESTINATION,
    files=["*.py"],
    mentions=["args", "opts", "options", "arguments"],
    stranded_by=[_removed_destinations],
    priority=1,
)
def argparse_destinations(file: File, truth: Truth) -> Iterator[Finding]:
    uses = (pattern.search(file.text) for pattern in _USES_OF_ARGUMENTS)
    if not truth.mentioning("ArgumentParser") or not any(uses):
        return
    source, tracer = python_source(file), _ParserTracer(truth)
    for node, parsed in tracer.read_attributes(source):
        if parsed.kind != "arguments" or hasattr(argparse.Namespace, node.attr):
            continue
        names = {name for holder in parsed.sources for name in holder.file.derive(_destinations)}
        if node.attr in names or None in names or _may_be_added(tracer, parsed, source, node.attr):
            continue
        if not is_excused(truth, source, node):
            evidence = Evidence(parsed.sources[0].path, parsed.line, "the parser is made here")
            absent = Absent(node.attr, "", (evidence,), tuple(filter(None, names)))
            message = f"the parser has no argument with the destination {node.attr}"
            yield report(UNKNOWN_DESTINATION, source.name_span(node), absent, message)


def _destinations(file: File) -> set[str | None]:
    """Those of all the file's parsers together. None stands for one that is computed."""
    source = python_source(file)
    names: set[str | None] = {k.arg for call in source.calls("set_defaults") for k in call.keywords}
    for use in source.uses("add_argument", "add_subparsers"):
        call = source.call_of(use)
        if call is None or any(keyword.arg is None for keyword in call.keywords):
            names.add(None)
        elif given := argument(call, None, "dest"):
            names.add(source.string(given))
        elif last_name(call) == "add_argument":
            names.add(_derived([source.string(flag) for flag in call.args]))
    return names


def _derived(flags: list[str | None]) -> str | None:
    """The first long option names the destination, or else the first of any kind."""
    written = [flag for flag in flags if flag]
    if not written or len(written) < len(flags):
        return None
    chosen = next((flag for flag in written if flag.startswith("--")), written[0])
    return chosen.lstrip("-").replace("-", "_") if chosen.startswith("-") else chosen


def _may_be_added(tracer: _ParserTracer, parsed: _Parsing, user: PythonSource, name: str) -> bool:
    truth, maker = tracer.truth, parsed.sources[0]
    if is_assigned_to(truth, "argparse.Namespace", name):
        return True
    stem = module_stem(maker.path)
    importers = [
        s
        for s in sources_mentioning(truth, f"{stem} add_argument")
        if stem in s.file.text and re.search(rf"import .*\b{stem}\b|\b{stem} import", s.file.text)
    ]
    if any({name, None} & s.file.derive(_destinations) for s in importers):
        return True
    for source in {*parsed.sources, user}:
        if _OPENS_NAMESPACE.search(source.file.text):
            return True
        for call in source.nodes(ast.Call):
            parents = argument(call, None, "parents")
            if parents and not all(
                _is_made_in(tracer, source, p) for p in getattr(parents, "elts", [parents])
            ):
                return True
            for given in operands(call):
                held = tracer.of(source, given)
                if held and held.kind == "parser" and not _stays_here(truth, source, call, given):
                    return True
    return False


def _is_made_in(tracer: _ParserTracer, source: PythonSource, parser: ast.expr) -> bool:
    found = tracer.of(source, parser)
    return found is not None and found.sources == (source,)


def _stays_here(truth: Truth, source: PythonSource, call: ast.Call, given: ast.expr) -> bool:
    """Whether the parser goes to a function of this file that only adds arguments to it."""
    match resolve(truth, source, call.func):
        case [Definition() as function] if function.is_function and function.source is source:
            names = [
                p.arg for p, value in given_arguments(function, call).items() if value is given
            ]
            reads = (read for name in names for read in source.reads.get(name, ()))
            inner = (read for read in reads if function.node in source.ancestors(read))
            adding = ("add_argument", "set_defaults", "error", "print_help")
            return bool(names) and all(last_name(source.parents[read]) in adding for read in inner)
    return False
