"""The calls that parse a config file, and the files that they are given."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from factlint.api import EXAMPLE_MARKS, File
from factlint.api.data import Format
from factlint.api.paths import (
    ENVIRONMENT_READS,
    RESOURCE_READERS,
    PathValue,
    path_values,
    resource_values,
)
from factlint.api.python import Definition, PythonSource, argument, last_name

from .files import IN_EVERY_PROJECT
from .options import declares_option
from .sites import Site
from .tracing import OriginTracer

_PARSERS: dict[Format, re.Pattern[str]] = {
    "yaml": re.compile(r"(ruamel\.)?yaml\.(\w+_)?load|omegaconf\.OmegaConf\.load"),
    "toml": re.compile(r"(tomllib|tomli|tomlkit|r?toml)\.(loads?|parse)"),
    "json": re.compile(r"(simple|u|or|comment|py)?json5?\.loads?"),
}
_INI_PARSER = re.compile(r"configparser\.\w*ConfigParser")
_INI_READS = ("read", "read_file", "read_string", "read_dict")
# Calls that stand for the same file as their receiver, or else as their first argument.
_SAME_FILE_METHODS = {"read", "read_text", "read_bytes", "decode", "resolve", "absolute", "open"}
_SAME_FILE_FUNCTIONS = re.compile(
    r"(builtins|io|codecs|aiofiles)\.open|builtins\.str|pathlib\.Path"
    r"|os\.(fspath|path\.(abspath|realpath|expanduser|expandvars))"
)
_MAX_FILES = 20
_MAX_DEPTH = 12


@dataclass
class Inputs:
    """The files that a loader may be given."""

    files: list[File] = field(default_factory=list)
    # They are defaults: an option or a variable can name another file.
    is_default: bool = False
    # A file that the repository does not hold is read too, or in their place.
    is_partial: bool = False


def parsed_format(tracer: OriginTracer, site: Site, call: ast.Call) -> Format | None:
    """The format that a call parses. For INI, the call is the one that makes the parser."""
    name = site.source.imported_name(call.func)
    if name is None and isinstance(call.func, ast.Attribute) and call.func.attr == "load":
        makers = tracer.origins(site.at(call.func.value))
        return "yaml" if makers and all(last_name(m.node) == "YAML" for m in makers) else None
    if _INI_PARSER.fullmatch(name or ""):
        return "ini"
    return next((kind for kind, names in _PARSERS.items() if names.fullmatch(name or "")), None)


def inputs_of(tracer: OriginTracer, site: Site, call: ast.Call, format: Format) -> Inputs | None:
    """None if anything but the repository's files may be parsed."""
    given = _ini_sources(site, call) if format == "ini" else call.args[:1]
    inputs = Inputs()
    is_known = all(_collect(tracer, site.at(expression), inputs, 0) for expression in given)
    inputs.files = list(dict.fromkeys(inputs.files))
    return inputs if is_known and 0 < len(inputs.files) <= _MAX_FILES else None


def _ini_sources(site: Site, parser: ast.Call) -> list[ast.expr]:
    statement = site.source.parents[parser]
    targets: list[ast.expr] = [statement.target] if isinstance(statement, ast.AnnAssign) else []
    targets += statement.targets if isinstance(statement, ast.Assign) else []
    if not targets or argument(parser, 0, "defaults", "default_section"):
        return []
    uses = uses_in_file(Definition(site.source, targets[0]))
    methods = [site.source.parents[use] for use in uses]
    reads = (site.source.call_of(method) for method in methods if last_name(method) in _INI_READS)
    return [argument(read, 0, "filenames", "f") or read for read in reads if read]


def uses_in_file(holder: Definition) -> list[ast.expr]:
    """The reads of a variable, a parameter or an attribute, in its own file."""
    source = holder.source
    if isinstance(holder.node, ast.Attribute) or holder.owner:
        return [a for a in source.attributes.get(holder.name, ()) if type(a.ctx) is ast.Load]
    return [*source.reads_of(holder.node, holder.name)]


def _collect(tracer: OriginTracer, site: Site, inputs: Inputs, depth: int) -> bool:
    for origin in tracer.origins(site):
        inner = _unwrapped(origin, inputs)
        if inner is None:
            values = _paths(tracer, origin)
            if not values or not all(_add(tracer, origin, value, inputs) for value in values):
                return False
        elif depth > _MAX_DEPTH or not all(
            _collect(tracer, origin.at(expression), inputs, depth + 1) for expression in inner
        ):
            return False
    return True


def _paths(tracer: OriginTracer, site: Site) -> tuple[PathValue, ...]:
    source, node = site.source, site.node
    if isinstance(node, ast.Call) and node.args and _is_resource(source, node):
        return resource_values(tracer.truth, source, node.args[0], node.args[1:2])
    return path_values(tracer.truth, source, node, site.calls)


def _is_resource(source: PythonSource, call: ast.Call) -> bool:
    return bool(RESOURCE_READERS.fullmatch(source.imported_name(call.func) or ""))


def _unwrapped(site: Site, inputs: Inputs) -> list[ast.expr] | None:
    """The expressions that name the same files as this one; None if it is to be evaluated."""
    node = site.node
    if isinstance(node, ast.Constant) and not node.value:
        return []
    if isinstance(node, ast.List | ast.Tuple):
        return node.elts
    if isinstance(node, ast.Attribute):
        options = (c for c in site.source.calls("add_argument") if declares_option(c, node.attr))
        return list(options) or None
    if not isinstance(node, ast.Call):
        return None
    name = site.source.imported_name(node.func) or ""
    if name in ENVIRONMENT_READS or last_name(node).lower() in ("add_argument", "option"):
        inputs.is_default = True
        index = {"Option": 0}.get(last_name(node), 1 if name in ENVIRONMENT_READS else None)
        return [default] if (default := argument(node, index, "default")) else []
    if _SAME_FILE_FUNCTIONS.fullmatch(name):
        return node.args[:1] if len(node.args) == 1 or name.endswith("open") else None
    if isinstance(node.func, ast.Attribute) and node.func.attr in _SAME_FILE_METHODS:
        return None if _is_resource(site.source, node) else [node.func.value]
    return None


def _add(tracer: OriginTracer, site: Site, value: PathValue, inputs: Inputs) -> bool:
    truth = tracer.truth
    inputs.is_default |= value.is_default
    if "*" in value.path:
        folder, name = posixpath.split(value.path)
        paths = truth.paths(value.path) if folder and "*" not in folder and name[-1] != "*" else ()
        found = [file for path in paths if (file := truth.file(path)) and file.folder == folder]
        inputs.is_default = True
    elif value.path in IN_EVERY_PROJECT and not value.is_anchored:
        is_packaged = truth.kind(posixpath.join(site.source.file.folder, "__init__.py"))
        found = [] if is_packaged else list(filter(None, map(truth.file, value.candidates)))
    elif not (found := list(filter(None, map(truth.file, value.candidates)))):
        examples = (example for path in value.candidates for example in _examples(path))
        inputs.files += filter(None, map(truth.file, examples))
        inputs.is_partial = True
        return True
    inputs.files += found
    return bool(found)


def _examples(path: str) -> Iterator[str]:
    stem, suffix = posixpath.splitext(path)
    for word in EXAMPLE_MARKS:
        yield f"{path}.{word}"
        yield from (f"{stem}{separator}{word}{suffix}" for separator in "._-")
