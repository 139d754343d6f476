"""A parsed Python file, indexed in one walk that every validator shares."""

from __future__ import annotations

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from factlint.errors import Unreadable
from factlint.model import Span
from factlint.truth.file import PYTHON_SUFFIXES, File
from factlint.truth.python.syntax.reparse import reparse
from factlint.truth.python.syntax.walk import indexed
from factlint.truth.texts import readable
from factlint.truth.tree import Tree, fact

N = TypeVar("N", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef

MAX_SOURCE_CHARACTERS = 2_000_000
_TOO_NESTED = "is nested too deeply"
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = {ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, *_COMPREHENSIONS}
_NAMED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.ExceptHandler)


class InvalidSyntax(Unreadable):
    """This interpreter cannot parse the file, even with newer syntax lowered."""


class PythonSource:
    def __init__(self, file: File) -> None:
        self.file = file
        self.path = file.path
        self.tree = _parse(file)
        self.parents, self._nodes = indexed([self.tree])
        self._scoped: dict[str, dict[ast.AST, list[ast.AST]]] = {}
        self._bindings: dict[tuple[ast.AST, str], list[ast.AST]] = {}
        self._readers: dict[str, dict[ast.AST, list[ast.Name]]] = {}

    def nodes(self, kind: type[N]) -> list[N]:
        """Every node of exactly this class, outermost first."""
        return self._nodes.get(kind, [])

    @cached_property
    def functions(self) -> list[Function]:
        return [*self.nodes(ast.FunctionDef), *self.nodes(ast.AsyncFunctionDef)]

    @cached_property
    def attributes(self) -> dict[str, list[ast.Attribute]]:
        """Every `x.name`, read or written, by name."""
        by_name = defaultdict(list)
        for node in self.nodes(ast.Attribute):
            by_name[node.attr].append(node)
        return dict(by_name)

    @cached_property
    def reads(self) -> dict[str, list[ast.Name]]:
        """Every read of a bare name, by name."""
        by_name = defaultdict(list)
        for node in self.nodes(ast.Name):
            if type(node.ctx) is ast.Load:
                by_name[node.id].append(node)
        return dict(by_name)

    @cached_property
    def keywords(self) -> dict[str, list[ast.keyword]]:
        """Every `name=value` in a call or a class's header, by name."""
        by_name = defaultdict(list)
        for node in self.nodes(ast.keyword):
            if node.arg:
                by_name[node.arg].append(node)
        return dict(by_name)

    @cached_property
    def strings(self) -> dict[str, list[ast.Constant]]:
        """Every string literal but docstrings, by value."""
        by_value = defaultdict(list)
        for node in self.nodes(ast.Constant):
            if type(node.value) is str and type(self.parents[node]) is not ast.Expr:
                by_value[node.value].append(node)
        return dict(by_value)

    def uses(self, *names: str) -> list[ast.Name | ast.Attribute]:
        """Every `name` and `x.name`, also under an alias given by `from m import name as other`."""
        found: list[ast.Name | ast.Attribute] = []
        for name in names:
            found += self.attributes.get(name, ())
            for spelling in (name, *self._aliases.get(name, ())):
                found += self.reads.get(spelling, ())
        return found

    def calls(self, *names: str) -> list[ast.Call]:
        """The calls of `uses(*names)`."""
        return [call for use in self.uses(*names) if (call := self.call_of(use))]

    def call_of(self, callee: ast.AST) -> ast.Call | None:
        parent = self.parents.get(callee)
        return parent if isinstance(parent, ast.Call) and parent.func is callee else None

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def enclosing(self, node: ast.AST, *kinds: type[N]) -> N | None:
        return next((above for above in self.ancestors(node) if isinstance(above, kinds)), None)

    def returns(self, function: Function) -> list[ast.Return]:
        """A function's own `return` statements."""
        lines = range(function.lineno, (function.end_lineno or 0) + 1)
        inside = (step for step in self.nodes(ast.Return) if step.lineno in lines)
        return [step for step in inside if self.scope(step) is function]

    def scope(self, node: ast.AST) -> ast.AST:
        """The module, class, function or comprehension in which a node is evaluated or bound."""
        child, parents = node, self.parents
        while (parent := parents.get(child)) is not None:
            if type(parent) in _SCOPES and (
                isinstance(child, ast.stmt) or self._is_inside(parent, child, node)
            ):
                return parent
            child = parent
        return self.tree

    def _is_inside(self, scope: ast.AST, child: ast.AST, node: ast.AST) -> bool:
        """Decorators, defaults, bases and a first iterable belong to the scope around."""
        if isinstance(scope, _COMPREHENSIONS):
            parent, first = self.parents[node], scope.generators[0]
            if isinstance(parent, ast.NamedExpr) and parent.target is node:
                return False
            return child is not first or first.iter not in (node, *self.ancestors(node))
        if isinstance(child, ast.arguments):
            return isinstance(node, ast.arg)
        return isinstance(scope, ast.Lambda)

    @cached_property
    def binders(self) -> dict[str, list[ast.AST]]:
        """The nodes that bind each name, in any scope."""
        by_name: defaultdict[str, list[ast.AST]] = defaultdict(list)
        for name in self.nodes(ast.Name):
            if type(name.ctx) is ast.Store:
                by_name[name.id].append(name)
        for parameter in self.nodes(ast.arg):
            by_name[parameter.arg].append(parameter)
        for alias in self.nodes(ast.alias):
            by_name[alias.asname or alias.name.partition(".")[0]].append(alias)
        for kind in (*_NAMED, ast.MatchAs, ast.MatchStar, ast.MatchMapping):
            for node in self._nodes.get(kind, ()):
                if bound := node.rest if kind is ast.MatchMapping else node.name:
                    by_name[bound].append(node)
        return dict(by_name)

    def bound_in(self, scope: ast.AST, name: str) -> list[ast.AST]:
        """The nodes that bind a name in one scope, in source order."""
        if name not in self._scoped:
            by_scope = self._scoped[name] = {}
            for binder in sorted(self.binders.get(name, ()), key=position):
                by_scope.setdefault(self._home(self.scope(binder), name), []).append(binder)
        return self._scoped[name].get(scope, [])

    def names_in(self, scope: ast.AST) -> list[str]:
        return [name for name in self.binders if self.bound_in(scope, name)]

    def bindings(self, name: ast.AST) -> list[ast.AST]:
        """The nodes that may have bound a name where it is read; none for any other expression."""
        if not isinstance(name, ast.Name) or name.id not in self.binders:
            return []
        scope = self.scope(name)
        if isinstance(scope, ast.ClassDef):
            # A class body sees the outer name until it has bound its own.
            own = [b for b in self.bound_in(scope, name.id) if position(b)[0] < name.lineno]
            return own or self._visible(scope, name.id)
        return self._visible(scope, name.id)

    def reads_of(self, binder: ast.AST, name: str) -> list[ast.Name]:
        """The reads of a name that may see this binding of it."""
        if name not in self._readers:
            readers = self._readers[name] = {}
            for read in self.reads.get(name, ()):
                for seen in self.bindings(read):
                    readers.setdefault(seen, []).append(read)
        return self._readers[name].get(binder, [])

    def _visible(self, scope: ast.AST, name: str) -> list[ast.AST]:
        if (scope, name) not in self._bindings:
            found = [] if isinstance(scope, ast.ClassDef) else self.bound_in(scope, name)
            is_final = found or scope is self.tree
            self._bindings[scope, name] = (
                found if is_final else self._visible(self.scope(scope), name)
            )
        return self._bindings[scope, name]

    def _home(self, scope: ast.AST, name: str) -> ast.AST:
        for statement in self._redirections.get(name, ()):
            if scope is not self.tree and self.scope(statement) is scope:
                if isinstance(statement, ast.Global):
                    return self.tree
                return self._home(self.scope(scope), name)
        return scope

    def assigned(self, target: ast.AST) -> ast.expr | None:
        """The expression that a plain assignment or a `with` gives to this target."""
        parent = self.parents.get(target)
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            return parent.value
        return parent.context_expr if isinstance(parent, ast.withitem) else None

    def value_under(self, key: ast.expr) -> ast.expr | None:
        """What a dictionary display holds under this node, if it is one of the keys."""
        table = self.parents[key]
        if isinstance(table, ast.Dict) and key in table.keys:
            return table.values[table.keys.index(key)]
        return None

    def value(self, expression: ast.expr) -> ast.expr:
        """Follow names that are assigned exactly once, to the expression behind them."""
        for _ in range(20):
            found = self.bindings(expression) if isinstance(expression, ast.Name) else []
            if len(found) != 1 or (assigned := self.assigned(found[0])) is None:
                break
            expression = assigned
        return expression

    def string(self, expression: ast.expr | None) -> str | None:
        """The value of a string literal, or of a name that is assigned one."""
        value = self.value(expression) if expression else None
        return value.value if isinstance(value, ast.Constant) and type(value.value) is str else None

    def imported_name(self, expression: ast.AST) -> str | None:
        """The dotted name as this file's imports spell it: `np.array` is `numpy.array`.

        A name that the file never binds is taken as a builtin: `builtins.open`.
        """
        if isinstance(expression, ast.Attribute):
            owner = self.imported_name(expression.value)
            return owner and f"{owner}.{expression.attr}"
        if not isinstance(expression, ast.Name):
            return None
        found = self.bindings(expression)
        if not found:
            return f"builtins.{expression.id}"
        targets = (self.import_target(node) for node in found if isinstance(node, ast.alias))
        return next(targets, None)

    def import_target(self, alias: ast.alias) -> str:
        """What an import binds; a relative one keeps its leading dots."""
        statement = self.parents[alias]
        if isinstance(statement, ast.ImportFrom):
            module = f"{statement.module}." if statement.module else ""
            return f"{'.' * statement.level}{module}{alias.name}"
        return alias.name if alias.asname else alias.name.partition(".")[0]

    def span(self, node: Any) -> Span:
        start = self._column(node.lineno, node.col_offset)
        end = self._column(node.end_lineno, node.end_col_offset)
        return Span(self.path, node.lineno, start, node.end_lineno, end)

    def name_span(self, node: ast.AST) -> Span:
        """Just the name of an attribute, keyword, parameter, import or definition."""
        span = self.span(node)
        if isinstance(node, ast.Attribute):
            start = max(1, span.end_column - len(node.attr))
            return Span(self.path, span.end_line, start, span.end_line, span.end_column)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            keyword = self.file.find(
                "class" if isinstance(node, ast.ClassDef) else "def", span.line, span.column
            )
            return self.file.find(node.name, keyword.line, keyword.end_column)
        name = getattr(node, "arg", None) or getattr(node, "name", None)
        return self.file.find(name, span.line, span.column) if name else span

    def _column(self, line: int, byte_offset: int) -> int:
        text = self.file.lines[line - 1]
        if text.isascii():
            return byte_offset + 1
        return len(text.encode()[:byte_offset].decode(errors="ignore")) + 1

    @cached_property
    def _aliases(self) -> dict[str, set[str]]:
        aliases = defaultdict(set)
        for alias in self.nodes(ast.alias):
            if alias.asname and alias.asname != alias.name:
                aliases[alias.name].add(alias.asname)
        return dict(aliases)

    @cached_property
    def _redirections(self) -> dict[str, list[ast.stmt]]:
        by_name: defaultdict[str, list[ast.stmt]] = defaultdict(list)
        for kind in (ast.Global, ast.Nonlocal):
            for statement in self._nodes.get(kind, ()):
                for name in statement.names:
                    by_name[name].append(statement)
        return dict(by_name)


def position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def last_name(expression: ast.AST) -> str:
    """`c` for `a.b.c`, `a.b.c(...)` and `a.b.c[...]`; empty for anything else."""
    if isinstance(expression, ast.Call):
        return last_name(expression.func)
    if isinstance(expression, ast.Subscript):
        return last_name(expression.value)
    if isinstance(expression, ast.Attribute):
        return expression.attr
    return expression.id if isinstance(expression, ast.Name) else ""


def argument(call: ast.Call, index: int | None, *names: str) -> ast.expr | None:
    """The argument at a position, or under one of these keywords."""
    if index is not None and index < len(call.args):
        unpacked = any(isinstance(given, ast.Starred) for given in call.args[: index + 1])
        return None if unpacked else call.args[index]
    return next((keyword.value for keyword in call.keywords if keyword.arg in names), None)


def python_source(file: File) -> PythonSource:
    """Raises `Unreadable` if the file is not Python."""
    return file.derive(PythonSource)


def source_at(tree: Tree, path: str) -> PythonSource | None:
    """None if the file is missing or cannot be parsed."""
    try:
        return python_source(file) if (file := tree.file(path)) else None
    except Unreadable:
        return None


def sources_at(tree: Tree, paths: Iterable[str]) -> Iterator[PythonSource]:
    """Those of the files that exist and can be parsed, each only once it is reached."""
    return filter(None, (source_at(tree, path) for path in paths))


def sources_mentioning(tree: Tree, *texts: str) -> Iterator[PythonSource]:
    """The repository's Python files that spell any of these names, as `sources_at`, in order."""
    paths = sorted({path for text in texts for path in tree.mentioning(text)})
    return sources_at(tree, (path for path in paths if path.endswith(PYTHON_SUFFIXES)))


def sources_binding(tree: Tree, name: str, beside: str = "") -> Iterator[PythonSource]:
    """Of `sources_mentioning` the name and the words beside it, those that may do more than read
    it from a value: bind it, assign it, pass it as a keyword or quote it."""
    paths = sorted(p for p in tree.mentioning(f"{name} {beside}") if p.endswith(PYTHON_SUFFIXES))
    files = readable(tree, paths)
    return sources_at(tree, (file.path for file in files if _may_bind(tree, file, name)))


@fact
def _may_bind(tree: Tree, file: File, name: str) -> bool:
    word = re.escape(name)
    not_read = rf"{word}(?:(?<![.\w]{word})\b|[ )\]]*(?:[-+*/|]?=[^=]|[:,]| in ))"
    return bool(re.search(not_read, file.text))


def _parse(file: File) -> ast.Module:
    if len(file.text) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(file.path, f"is over the limit of {MAX_SOURCE_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                other = file.derived_from_other(PythonSource)
                tree = other and reparse(file.lines, other.tree, other.file.lines)
                return tree or ast.parse(file.text)
            except SyntaxError:
                from factlint.truth.python.syntax.lowering import lower_new_syntax

                return ast.parse(lower_new_syntax(file.text))
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error):
            raise Unreadable(file.path, _TOO_NESTED) from error
        raise InvalidSyntax(file.path, f"cannot be parsed: {error}") from error
    except (RecursionError, MemoryError) as error:
        raise Unreadable(file.path, _TOO_NESTED) from error
