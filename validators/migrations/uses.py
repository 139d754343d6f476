"""Code and configuration that break a rule in force."""

import re
from collections.abc import Iterator

from factlint.api import Edit, File, Finding, Rule, Truth, Unchecked, Withdrawn, validator
from factlint.api.data import DATA_FILES
from factlint.api.packs import (
    FAMILY,
    PYTHON,
    advice,
    breaches,
    broken_packs,
    built_in_packs,
    release,
    replacement,
    rules_in_force,
    staleness,
)

MIGRATION = Rule(
    FAMILY,
    "An API that the project's version of a library, or the team, has left behind",
    """\
Checks Python code and configuration keys against the packs in force: the built-in ones, those in
`.factlint/rules/`, and directives such as "Replace `a` with `b`" in AGENTS.md. Each finding is
named `migration/PACK/RULE`; `factlint explain` takes that name, and `factlint rules list` shows
what is in force and why.

```python
class Book(pydantic.BaseModel):
    model_config = {"orm_mode": True}  # Pydantic 2 ignores this key
```

Use the replacement that the finding names, here `from_attributes`. What was removed or is ignored
is an error. What is deprecated is a warning, until the `migrations` setting names the pack.

It cannot see a method of a receiver whose class is unknown, or a name looked up with `getattr`.
Code behind a version test, or a handler for the error, passes.
""",
)
_VERSION_FILES = ("pyproject.toml", "setup.cfg", "setup.py", ".yml", ".yaml")
_PYTHON_VERSION = re.compile(r"(?<![\d.])3\.\d\d\b")


def newly_supported_python(edit: Edit) -> Iterator[Withdrawn]:
    """Naming a newer Python takes away whatever that version removed."""
    if not edit.after or not edit.path.endswith(_VERSION_FILES):
        return
    then, now = (
        max(map(release, _PYTHON_VERSION.findall(file.text if file else "")), default=())
        for file in (edit.before, edit.after)
    )
    if not then or now <= then:
        return
    rules = (rule for pack in built_in_packs() if pack.package == PYTHON for rule in pack.rules)
    for rule in rules:
        if then < release(rule.since.get("removed", "")) <= now:
            for name in rule.subject.names:
                top = name.partition(".")[0]
                usage = rf"\b(import|from)\b.*\b{top}\b" if not rule.subject.of else ""
                yield Withdrawn(name.rpartition(".")[2], usage=usage)


@validator(
    MIGRATION, files=["*.py", *DATA_FILES], stranded_by=[newly_supported_python], priority=20
)
def broken_rules(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    for path in truth.from_policy(broken_packs):
        yield Unchecked(
            path, "the pack has mistakes, so it is not enforced; run `factlint rules test`"
        )
    index = rules_in_force(truth, file.path)
    for breach in breaches(truth, file, index):
        each, site, rule = breach.broken, breach.site, breach.broken.rule
        # An agent would obey a stale rule, and break working code.
        if rule.origin and (stale := staleness(truth, each, site.old, index.rules)):
            yield Unchecked(rule.origin.path, f"{rule.name} is not enforced: {stale.message}")
            continue
        yield Finding(
            rule.name,
            each.severity,
            site.span,
            site.claim,
            advice(each, site.old, site.owner),
            evidence=tuple(filter(None, [rule.origin, each.because])),
            suggestions=tuple(filter(None, [replacement(rule, site.old)])),
        )
