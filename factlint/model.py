"""The frozen values that a check produces. No I/O."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """A range of a file. Lines and columns count characters from 1; the end is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    def overlaps(self, other: Span) -> bool:
        return (
            self.path == other.path
            and (self.line, self.column) < (other.end_line, other.end_column)
            and (other.line, other.column) < (self.end_line, self.end_column)
        )


@dataclass(frozen=True)
class Evidence:
    """A place in the ground truth that contradicts a claim."""

    path: str
    line: int | None
    note: str

    @classmethod
    def at(cls, span: Span, note: str) -> Evidence:
        return cls(span.path, span.line, note)


@dataclass(frozen=True)
class Finding:
    """One false claim. Validators make these with `Rule.at`; the engine fills in the rest."""

    rule: str
    severity: Severity
    span: Span
    claim: str
    message: str
    evidence: tuple[Evidence, ...] = ()
    suggestions: tuple[str, ...] = ()
    # The claim's line, with secrets masked.
    excerpt: str = ""
    # The claim was true until an edit to another file took the fact away.
    stranded: bool = False
    # In an agent's session: what the agent added that hides the error and does not mend it.
    covered_by: str = ""


@dataclass(frozen=True)
class Fact:
    """Something true that an edit to a file depends on, and where it is stated."""

    # `symbol`, `config-key`, `path`... A plugin may bring its own.
    kind: str
    name: str
    # The whole fact in one line, such as a signature.
    text: str
    path: str
    line: int | None = None
    # The lines of the file that rely on it; none if it is only likely to be wanted.
    used_at: tuple[int, ...] = ()
    # Its worth to an edit: 1 for what must be known, 0.2 for a symbol used once, 0.01 for a guess.
    weight: float = 0.5
    # The source's identity, which the engine fills in: a git object id, or `httpx 0.29.0`.
    version: str = ""


@dataclass(frozen=True)
class Unchecked:
    """A source that could not be consulted. An empty path stands for the whole run."""

    path: str
    reason: str


@dataclass(frozen=True)
class Rule:
    """One kind of finding, with the text that `factlint explain` and the manual show."""

    name: str
    summary: str
    explanation: str
    severity: Severity = "error"

    def at(
        self,
        span: Span,
        claim: str,
        message: str,
        evidence: Iterable[Evidence] = (),
        suggestions: Iterable[str] = (),
        severity: Severity | None = None,
    ) -> Finding:
        level = severity or self.severity
        return Finding(self.name, level, span, claim, message, tuple(evidence), tuple(suggestions))


def selects(selector: str, rule: str) -> bool:
    """Whether a name from a setting or a suppression covers a rule: `a` covers `a` and `a/b`."""
    return rule == selector or rule.startswith(f"{selector}/")


@dataclass(frozen=True)
class Suppressed:
    """A finding that a comment silenced."""

    finding: Finding
    reason: str


@dataclass(frozen=True)
class AddedSuppression:
    """A suppressing comment that the change brought in, whether or not it silences anything."""

    path: str
    line: int
    rules: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class EnvironmentUsed:
    path: str
    python: str
    found_by: str


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    suppressed: tuple[Suppressed, ...] = ()
    added_suppressions: tuple[AddedSuppression, ...] = ()
    checked: tuple[str, ...] = ()
    environments: tuple[EnvironmentUsed, ...] = ()
    # Python files were checked, and no environment was found for them.
    environment_missing: bool = False
    # Files that the deadline cut off. They are under `unchecked` too.
    unfinished: tuple[str, ...] = ()
    # Tracebacks of validators and tools that failed. They are under `unchecked` too.
    failures: tuple[str, ...] = ()

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    @property
    def warnings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "warning")
