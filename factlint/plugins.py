"""What a validator is, and how validators are found."""

from __future__ import annotations

import functools
import importlib.metadata
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from factlint.changes.patterns import matcher
from factlint.errors import UsageError
from factlint.model import Finding, Rule, Unchecked, selects
from factlint.nearest import nearest
from factlint.truth.edits import Stranding
from factlint.truth.file import File
from factlint.truth.truth import Truth

ENTRY_POINT_GROUP = "factlint.validators"
Check = Callable[[File, Truth], Iterable[Finding | Unchecked]]
Prepare = Callable[[Sequence[File], Truth], None]


@dataclass(frozen=True, eq=False)
class Validator:
    name: str
    check: Check
    rules: tuple[Rule, ...]
    files: tuple[str, ...]
    mentions: tuple[str, ...]
    stranded_by: tuple[Stranding, ...]
    prepare: Prepare | None
    priority: int

    def reads(self, path: str) -> bool:
        return matcher(self.files)(path)

    def applies_to(self, file: File) -> bool:
        return not self.mentions or any(text in file.text for text in self.mentions)


def validator(
    *rules: Rule,
    files: Iterable[str],
    mentions: Iterable[str] = (),
    stranded_by: Iterable[Stranding] = (),
    prepare: Prepare | None = None,
    priority: int = 0,
) -> Callable[[Check], Validator]:
    """Make a validator of a function that yields all the false claims of one file.

    files: patterns for a file's name or, with a slash, for the end of its path.
    mentions: if given, files that hold none of these texts are skipped.
    stranded_by: what other files' edits can take away from these files' claims.
    prepare: called once with all the files, before any is checked.
    priority: of two findings on the same text, the higher validator's is kept.
    """

    def make(check: Check) -> Validator:
        name = f"{check.__module__}.{check.__name__}".removeprefix(f"{ENTRY_POINT_GROUP}.")
        patterns = (files,) if isinstance(files, str) else tuple(files)
        return Validator(
            name, check, rules, patterns, tuple(mentions), tuple(stranded_by), prepare, priority
        )

    return make


@dataclass(frozen=True)
class Plugins:
    validators: tuple[Validator, ...]
    # The name and traceback of each entry point that failed to load.
    broken: tuple[tuple[str, str], ...]

    @property
    def rules(self) -> dict[str, Rule]:
        rules = (rule for validator in self.validators for rule in validator.rules)
        return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}

    def rule_for(self, name: str) -> Rule | None:
        """The rule that describes a finding: `a/b` is one of the checks of rule `a`."""
        return next((r for r in reversed(self.rules.values()) if selects(r.name, name)), None)

    def rule_named(self, name: str, where: str = "") -> Rule:
        """The rule that a user means."""
        if rule := self.rule_for(name):
            return rule
        close = nearest(name, self.rules, limit=1)
        hint = f"did you mean {close[0]}?" if close else "`factlint explain` lists the rules"
        raise UsageError(f"{where}there is no rule named {name}; {hint}")


@functools.cache
def load_plugins() -> Plugins:
    """An entry point names a validator, or a module all of whose validators are taken."""
    validators: dict[Validator, None] = {}
    broken = []
    entry_points = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
    for entry_point in sorted(entry_points, key=lambda entry_point: entry_point.name):
        try:
            loaded = entry_point.load()
            values = [loaded] if isinstance(loaded, Validator) else vars(loaded).values()
            found = [value for value in values if isinstance(value, Validator)]
            if not found:
                raise TypeError(f"{entry_point.value} holds no validator")
            validators.update(dict.fromkeys(found))
        except (Exception, SystemExit):
            broken.append((entry_point.name, traceback.format_exc()))
    return Plugins(tuple(validators), tuple(broken))
