"""Variables that code reads and nothing defines."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import (
    DOTENV_FILES,
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Span,
    Truth,
    Withdrawn,
    folders_above,
    is_aside,
    is_test,
    nearest,
    removed_lines,
    validator,
)
from factlint.api.ci import GITHUB_WORKFLOWS, GITLAB_ROOT
from factlint.api.containers import COMPOSE_FILES, DOCKERFILES, is_compose
from factlint.api.data import document_at
from factlint.api.history import is_spelled_elsewhere, rewritten_from
from factlint.api.python import python_source

from ..likeness import is_variation
from .classes import Field, all_fields, relies_on_environment
from .listings import Listing, listings
from .misses import abandoned_entries, meant_entries, renamed_entries
from .reads import MARKERS, Read, variable_reads
from .usage import is_documented, is_provided, is_set

UNKNOWN_VARIABLE = Rule(
    "unknown-env-var",
    "Code reads an environment variable that the project does not define.",
    """\
Checks the variables that Python code, pydantic settings classes and compose files read against
`.env.example` and its kin, compose files, Dockerfiles and workflows.

```python
os.getenv("WORKER_QUEUE", "default")  # .env.example has WORKER_QUEUE_NAME
```

Use the listed name, or list the new variable.

It reports a near miss of a listed name, a name whose entry was renamed without it, and a required
variable that nothing defines or documents in a project that has a dotenv file. An optional variable
with a name of its own passes, and so do variables that the system, CI or the code itself sets.
Values are never shown.

It cannot see names that are built at run time, or an ignored `.env`.
""",
)
_LISTING_FILES = (*DOTENV_FILES, *COMPOSE_FILES, *DOCKERFILES, *GITHUB_WORKFLOWS, GITLAB_ROOT)
_INTERPOLATION = re.compile(r"(?<!\$)\$\{?(?P<name>[A-Z][A-Z0-9_]+)\b")


@dataclass(frozen=True)
class _Claim:
    name: str
    span: Span
    is_required: bool
    # The names that are read along with it.
    beside: frozenset[str] = frozenset()


def removed_variables(edit: Edit) -> Iterator[Withdrawn]:
    """A settings class spells only the end of a variable's name, and in lower case."""
    for removed in removed_lines(*_LISTING_FILES)(edit):
        if removed.word.isupper() and len(removed.word) > 2:
            yield Withdrawn(removed.word, removed.line, rf"""["'{{$]{removed.word}\b""")
            yield Withdrawn("BaseSettings")
            parts = removed.word.split("_")
            for field in ("_".join(parts[start:]) for start in range(min(len(parts), 3))):
                usage = rf"(?ms)^class \w+\(\w*Settings.*?^ +(?i:{field}):"
                yield from (Withdrawn(word, None, usage) for word in (field, field.lower()))


@validator(UNKNOWN_VARIABLE, files=["*.py"], mentions=MARKERS, stranded_by=[removed_variables])
def unknown_variables(file: File, truth: Truth) -> Iterator[Finding]:
    reads = variable_reads(file)
    if is_test(file.path):
        yield from _abandoned_by_test(truth, file, reads)
        return
    claims = [claim for read in reads if (claim := _read_claim(truth, file, read, reads))]
    if "Settings" in file.text and any(c.bases for c in python_source(file).nodes(ast.ClassDef)):
        fields = (field for field in all_fields(truth) if field.definition.path == file.path)
        claims += filter(None, (_field_claim(truth, field) for field in fields))
    for claim in dict.fromkeys(claims):
        yield from _judge(truth, claim, {read.name for read in reads})


@validator(UNKNOWN_VARIABLE, files=COMPOSE_FILES, mentions=["$"], stranded_by=[removed_variables])
def unknown_interpolations(file: File, truth: Truth) -> Iterator[Finding]:
    root = document_at(truth, file.path)
    if not root or not is_compose(root) or is_test(file.path):
        return
    dotenvs = [listing for listing in listings(truth) if listing.is_dotenv]
    uses = [(node, use) for _, node in root.walk() for use in _INTERPOLATION.finditer(node.text)]
    names = {use["name"] for _, use in uses}
    for node, use in uses:
        name, span = use["name"], node.span_of(*use.span("name"))
        if is_provided(name) or any(name in listing.entries for listing in dotenvs):
            continue
        # A file that takes both names wants two values, unless this one took the other's place.
        replaced = {old for old in rewritten_from(truth, file, span) if is_variation(name, old)}
        meant = meant_entries(truth, name, names) or renamed_entries(truth, name)
        if not meant and not is_spelled_elsewhere(truth, span, name):
            meant = {old: at for at in dotenvs for old in replaced & at.entries.keys()}
        # Compose takes these from the shell or a dotenv file, never from its own services.
        if meant := {real: listing for real, listing in meant.items() if listing.is_dotenv}:
            yield _near_miss(_Claim(name, span, False), meant)


def _abandoned_by_test(truth: Truth, file: File, reads: tuple[Read, ...]) -> Iterator[Finding]:
    """A test has variables of its own, so only a read that left a listed name counts."""
    for read in reads:
        span = python_source(file).span(read.node)
        meant = rewritten_from(truth, file, span) and abandoned_entries(truth, read.name, file.path)
        if meant and not is_spelled_elsewhere(truth, span, read.name):
            yield _near_miss(_Claim(read.name, span, False), meant)


def _read_claim(truth: Truth, file: File, read: Read, reads: tuple[Read, ...]) -> _Claim | None:
    names = (name for listing in listings(truth) for name in listing.entries)
    if read.is_wrapped and any(name.endswith(f"_{read.name}") for name in names):
        return None
    source = python_source(file)
    statement = source.enclosing(read.node, ast.stmt)
    beside = (other.name for other in reads if statement is source.enclosing(other.node, ast.stmt))
    return _Claim(read.name, source.span(read.node), read.is_required, frozenset(beside))


def _field_claim(truth: Truth, field: Field) -> _Claim | None:
    names = {name.upper() for listing in listings(truth) for name in listing.entries}
    if any(map(field.reads, names)) or any(is_set(truth, name) for name in field.variables):
        return None
    # An entry that lacks the prefix is reported where it stands.
    dotenvs = (listing for listing in listings(truth) if listing.is_dotenv)
    if field.prefix and any(field.definition.name.upper() in d.entries for d in dotenvs):
        return None
    if not relies_on_environment(truth, field.settings):
        return None
    span = field.definition.source.span(field.definition.node)
    return _Claim(field.variables[0], span, not field.has_default)


def _judge(truth: Truth, claim: _Claim, read_here: set[str]) -> Iterator[Finding]:
    name, path = claim.name, claim.span.path
    if not listings(truth) or is_provided(name) or is_set(truth, name):
        return
    meant = meant_entries(truth, name, set(claim.beside))
    if meant := meant or renamed_entries(truth, name) or abandoned_entries(truth, name, path):
        yield _near_miss(claim, meant)
    elif claim.is_required and not is_documented(truth, name):
        for listing in listings(truth):
            is_above = listing.file.folder in folders_above(path) and not is_aside(path)
            is_used = bool(read_here & listing.entries.keys())
            if (listing.is_dotenv and listing.entries and is_above) or (listing.is_own and is_used):
                evidence = [Evidence(listing.file.path, None, f"lists variables, but not {name}")]
                message = f"{name} is required, and nothing defines it"
                close = nearest(name, listing.entries)
                yield UNKNOWN_VARIABLE.at(claim.span, name, message, evidence, close)
                return


def _near_miss(claim: _Claim, meant: dict[str, Listing]) -> Finding:
    best = nearest(claim.name, meant, threshold=0)
    entry = meant[best[0]].entries[best[0]].span
    evidence = [Evidence.at(entry, f"defines {best[0]}")]
    message = f"nothing defines {claim.name}; {entry.path} has {best[0]}"
    return UNKNOWN_VARIABLE.at(claim.span, claim.name, message, evidence, best)
