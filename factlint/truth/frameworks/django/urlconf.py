"""What one module of URL patterns declares."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.python.syntax.source import PythonSource, argument, last_name, python_source
from factlint.truth.texts import python_mentioning
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

ANY = ".+"
_PATTERN_MAKERS = ("path", "re_path", "url")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]|\{[^{}]*\}")
_DECLARES_URLS = re.compile(
    r"urlpatterns|(?<![.\w])(re_)?path\(|urls\.(re_)?path\(|outer\w*\.register\(|(Default|Simple)Router\("
)


@dataclass(frozen=True)
class UrlName:
    # A regular expression; the name itself if it is written out.
    pattern: str
    line: int
    # It stands in the module's `urlpatterns`, under no namespace of its own.
    is_direct: bool


@dataclass(frozen=True)
class Include:
    target: ast.expr
    # As given to `include`; `ANY` if it is computed.
    namespaces: tuple[str, ...]
    is_direct: bool


@dataclass
class UrlConf:
    source: PythonSource
    app_name: str | None
    literal: dict[str, list[UrlName]] = field(default_factory=dict)
    computed: list[UrlName] = field(default_factory=list)
    includes: list[Include] = field(default_factory=list)
    # Of REST framework's routers, as patterns; None stands for a model's name.
    basenames: list[str | None] = field(default_factory=list)


@fact
def own_confs(truth: Truth) -> tuple[UrlConf, ...]:
    words = ("urlpatterns", "django urls path", "django urls re_path", "register rest_framework")
    return tuple(confs_in(python_mentioning(truth, *words, "register router")))


def confs_in(files: Iterable[File]) -> Iterator[UrlConf]:
    for file in files:
        try:
            if file.derive(declares_urls):
                yield file.derive(read_urlconf)
        except Unreadable:
            continue


def declares_urls(file: File) -> bool:
    return bool(_DECLARES_URLS.search(file.text))


def read_urlconf(file: File) -> UrlConf:
    source = python_source(file)
    named = [source.assigned(node) for node in source.bound_in(source.tree, "app_name")]
    conf = UrlConf(source, (source.string(named[0]) or ANY) if named else None)
    for call in source.nodes(ast.Call):
        callee = last_name(call)
        if callee == "include" and (target := argument(call, 0, "arg")):
            conf.includes.append(_include(source, call, target))
        elif callee == "register" and len(call.args) + len(call.keywords) > 1:
            registry = source.value(getattr(call.func, "value", call.func))
            if "outer" in ast.unparse(call.func) + last_name(registry) or argument(
                call, None, "basename"
            ):
                given = argument(call, 2, "basename", "base_name")
                conf.basenames.append(_name_pattern(source, given) if given else None)
        else:
            _add_names(conf, call, callee in _PATTERN_MAKERS)
    return conf


def _add_names(conf: UrlConf, call: ast.Call, is_pattern: bool) -> None:
    source = conf.source
    given = [argument(call, 3 if is_pattern else None, "name", "url_name")]
    if not is_pattern and re.search(r"(?i)url|path|route|pattern", last_name(call)):
        # The project's own shorthand for a pattern may take the name anywhere.
        given += [node for node in call.args if isinstance(node, ast.Constant)]
    is_direct = is_pattern and _is_in_urlpatterns(source, call)
    for node in filter(None, given):
        if (text := source.string(node)) is not None and "{" not in text:
            conf.literal.setdefault(text, []).append(UrlName(text, node.lineno, is_direct))
        elif is_pattern and not isinstance(node, ast.Constant):
            conf.computed.append(UrlName(_name_pattern(source, node), node.lineno, is_direct))


def _include(source: PythonSource, call: ast.Call, target: ast.expr) -> Include:
    given = [argument(call, 1, "namespace")]
    if isinstance(target, ast.Tuple) and len(target.elts) == 2:
        target, app_name = target.elts
        given.append(app_name)
    namespaces = tuple(source.string(node) or ANY for node in given if node)
    return Include(target, namespaces, _is_in_urlpatterns(source, call))


def _is_in_urlpatterns(source: PythonSource, call: ast.Call) -> bool:
    for above in source.ancestors(call):
        if isinstance(above, ast.Call) and last_name(above) == "include":
            if len(above.args) + len(above.keywords) > 1 or isinstance(above.args[0], ast.Tuple):
                return False
        elif isinstance(above, ast.stmt):
            statement = source.file.lines[above.lineno - 1].lstrip()
            is_global = source.scope(above) is source.tree
            return is_global and bool(re.match(r"urlpatterns\b", statement))
        elif isinstance(above, ast.Tuple):
            return False
    return False


def _name_pattern(source: PythonSource, node: ast.expr) -> str:
    """A regular expression for all the strings that an expression can give."""
    match source.value(node):
        case ast.Constant(str(text)):
            return re.escape(text)
        case ast.JoinedStr(values=parts):
            return "".join(_name_pattern(source, part) for part in parts)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _name_pattern(source, left) + _name_pattern(source, right)
        case (
            ast.BinOp(left=ast.Constant(str(template)), op=ast.Mod())
            | ast.Call(func=ast.Attribute(value=ast.Constant(str(template)), attr="format"))
        ):
            return ANY.join(map(re.escape, _PLACEHOLDER.split(template)))
    return ANY
