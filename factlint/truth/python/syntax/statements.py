"""A file's import statements."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from factlint.model import Span
from factlint.truth.python.syntax.source import PythonSource


@dataclass(frozen=True)
class Import:
    """One module that a statement imports."""

    source: PythonSource
    # The `from` statement, or one alias of a plain `import`.
    node: ast.ImportFrom | ast.alias
    # As written: a relative one keeps its leading dots.
    module: str
    # What a `from` statement takes from it, but for `*`.
    names: tuple[ast.alias, ...] = ()

    @property
    def top(self) -> str:
        """The top-level package; empty for a relative import."""
        return self.module.partition(".")[0]

    @property
    def span(self) -> Span:
        start = self.source.span(self.node)
        skipped = len("from") if isinstance(self.node, ast.ImportFrom) else 0
        return self.source.file.find(self.module, start.line, start.column + skipped)


def imports_in(source: PythonSource) -> list[Import]:
    found = [
        Import(source, alias, alias.name)
        for statement in source.nodes(ast.Import)
        for alias in statement.names
    ]
    for node in source.nodes(ast.ImportFrom):
        names = tuple(alias for alias in node.names if alias.name != "*")
        found.append(Import(source, node, "." * node.level + (node.module or ""), names))
    return sorted(found, key=lambda statement: statement.node.lineno)
