"""Faults in a team's own rules."""

import re
from collections.abc import Iterator

from factlint.api import File, Finding, Rule, Span, Truth, validator
from factlint.api.instructions import INSTRUCTION_FILES
from factlint.api.packs import mistakes, pack_files, staleness, standings_as_written
from factlint.api.python import removed_names

INVALID_PACK = Rule(
    "invalid-pack",
    "A pack of migration rules that does not follow the format",
    """\
Checks the files in `.factlint/rules/`, and those that the `packs` setting names, against the pack
schema, and each pattern against ast-grep. A pack with a mistake is not enforced at all.

```toml
[rules]
fetch = { nam = "acme.Client.fetch", use = "get" }  # the key is `name`
```

Each message gives the remedy. Whether a rule matches what its author meant is shown by its
examples: run `factlint rules test`.
""",
)
STALE_RULE = Rule(
    "stale-rule",
    "A team's rule whose replacement does not exist, or that contradicts another",
    """\
Checks the replacement of each rule in a team's pack, and of each directive in an instruction file,
against the repository, the installed packages and the other rules in force. A stale rule is not
enforced, since following it would break the code.

```toml
[rules]
fetch = { name = "acme.Client.fetch", use = "retrieve" }  # Client has no retrieve
```

Name the real replacement, delete the rule, or give the newer of two rules `supersedes`. It cannot
judge a replacement that is not a name, or one in a package that is not installed.
""",
)


@validator(INVALID_PACK, files=["*.toml"], priority=20)
def invalid_packs(file: File, truth: Truth) -> Iterator[Finding]:
    if file not in pack_files(truth):
        return
    for mistake in file.derive(mistakes):
        yield INVALID_PACK.at(mistake.span, mistake.claim, mistake.message, (), mistake.suggestions)


@validator(
    STALE_RULE,
    files=["*.toml", *INSTRUCTION_FILES],
    stranded_by=[removed_names],
    priority=20,
)
def stale_rules(file: File, truth: Truth) -> Iterator[Finding]:
    if file.name.endswith(".toml") and file not in pack_files(truth):
        return
    rules = [each for pack in standings_as_written(truth, file.path) for each in pack.in_force]
    for each in rules:
        origin = each.rule.origin
        if origin and origin.line and origin.path == file.path:
            for old, new in each.rule.subject.names.items():
                if stale := staleness(truth, each, old, rules):
                    message = f"{each.rule.name} is stale: {stale.message}"
                    span = _place(file, new, origin.line)
                    yield STALE_RULE.at(span, new, message, stale.evidence, stale.alternatives)


def _place(file: File, name: str, line: int) -> Span:
    """The first place from a rule's line on where the name stands alone, as a string or as code."""
    found = re.compile(rf"(?<=[\"'`@]){re.escape(name)}(?![\w.])").search(
        file.text, file.offset(line)
    )
    return file.span(*found.span()) if found else file.find(name, line)
