"""Turns what was read from a file into its findings."""

from collections.abc import Iterable, Iterator

from factlint.api import File, Finding, Unchecked
from factlint.api.shell import Shell, false_claims

Results = Iterator[Finding | Unchecked]


def results(file: File, shells: Iterable[Shell]) -> Results:
    """Claims that stand in an included file are reported when that file is checked."""
    shells = list(shells)
    yield from false_claims(c for s in shells for c in s.claims if c.span.path == file.path)
    spans = (rest.span for shell in shells for rest in shell.unread)
    for line in sorted({span.line for span in spans if span.path == file.path}):
        yield Unchecked(file.path, f"the commands at line {line} cannot be parsed as shell")
