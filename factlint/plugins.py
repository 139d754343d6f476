"""What a validator is, and how validators are found."""

from __future__ import annotations

import functools
import importlib.metadata
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from factlint.changes.patterns import matcher
from factlint.errors import UsageError
from factlint.model import Fact, Finding, Rule, Unchecked, selects
from factlint.nearest import did_you_mean
from factlint.truth.edits import Stranding
from factlint.truth.file import File
from factlint.truth.truth import Truth

ENTRY_POINT_GROUP = "factlint.validators"
Check = Callable[[File, Truth], Iterable[Finding | Unchecked]]
Supply = Callable[[File, Truth], Iterable[Fact | Unchecked]]
Prepare = Callable[[Sequence[File], Truth], None]


@dataclass(frozen=True, eq=False)
class Plugin:
    name: str
    files: tuple[str, ...]
    mentions: tuple[str, ...]

    def reads(self, path: str) -> bool:
        return matcher(self.files)(path)

    def applies_to(self, file: File) -> bool:
        return not self.mentions or any(map(file.holds, self.mentions))


@dataclass(frozen=True, eq=False)
class Validator(Plugin):
    check: Check
    rules: tuple[Rule, ...]
    stranded_by: tuple[Stranding, ...]
    prepare: Prepare | None
    priority: int

    @property
    def is_built_in(self) -> bool:
        return self.check.__module__.startswith(f"{ENTRY_POINT_GROUP}.")


@dataclass(frozen=True, eq=False)
class FactSource(Plugin):
    supply: Supply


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
        scope = _scope(check, files, mentions)
        return Validator(*scope, check, rules, tuple(stranded_by), prepare, priority)

    return make


def fact_source(
    *, files: Iterable[str], mentions: Iterable[str] = ()
) -> Callable[[Supply], FactSource]:
    """Make a source of a function that yields the true facts on which one file's claims rest."""
    return lambda supply: FactSource(*_scope(supply, files, mentions), supply)


def _scope(
    function: Check | Supply, files: Iterable[str], mentions: Iterable[str]
) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    name = f"{function.__module__}.{function.__name__}".removeprefix(f"{ENTRY_POINT_GROUP}.")
    return name, (files,) if isinstance(files, str) else tuple(files), tuple(mentions)


@dataclass(frozen=True)
class Plugins:
    validators: tuple[Validator, ...]
    # The name and traceback of each entry point that failed to load.
    broken: tuple[tuple[str, str], ...]
    fact_sources: tuple[FactSource, ...] = ()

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
        hint = did_you_mean(name, self.rules, "`factlint explain` lists the rules")
        raise UsageError(f"{where}there is no rule named {name}; {hint}")


@functools.cache
def load_plugins() -> Plugins:
    """An entry point names a validator or a fact source, or a module of which all are taken."""
    plugins: dict[Plugin, None] = {}
    broken = []
    entry_points = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
    for entry_point in sorted(entry_points, key=lambda entry_point: entry_point.name):
        try:
            loaded = entry_point.load()
            values = [loaded] if isinstance(loaded, Plugin) else vars(loaded).values()
            found = [value for value in values if isinstance(value, Plugin)]
            if not found:
                raise TypeError(f"{entry_point.value} holds no validator")
            plugins.update(dict.fromkeys(found))
        except (Exception, SystemExit):
            broken.append((entry_point.name, traceback.format_exc()))
    validators = tuple(plugin for plugin in plugins if isinstance(plugin, Validator))
    sources = tuple(plugin for plugin in plugins if isinstance(plugin, FactSource))
    return Plugins(validators, tuple(broken), sources)
