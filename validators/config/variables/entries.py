"""Entries of dotenv files that set a name which the code does not read."""

from __future__ import annotations

from collections.abc import Iterator

from factlint.api import (
    DOTENV_FILES,
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Truth,
    Withdrawn,
    is_test,
    validator,
)
from factlint.api.history import before_change
from factlint.api.python import sources_at
from factlint.api.shell import Snippet

from ..likeness import is_respelling, is_variation
from ..places import code_mentioning
from .classes import all_fields
from .listings import Listing, dotenv_listing, dotenv_names, listings
from .reads import variable_reads
from .usage import is_provided, is_read, is_set

UNREAD_ENTRY = Rule(
    "unread-env-entry",
    "A dotenv entry misses the name that the code reads.",
    """\
Checks the entries of `.env.example` and its kin against the names that the code reads.

```sh
DATABASE_URL=  # Settings has env_prefix="APP_", so it reads APP_DATABASE_URL
```

Rename the entry.

It reports an entry that nothing reads only if the name lacks its settings class's prefix, or is a
near miss of a variable that the code reads and other files set. Entries for tools and
libraries pass.
""",
)


def changed_settings(edit: Edit) -> Iterator[Withdrawn]:
    if edit.path.endswith(".py") and edit.after and "env_prefix" in edit.after.text:
        yield Withdrawn("")


@validator(UNREAD_ENTRY, files=DOTENV_FILES, stranded_by=[changed_settings])
def unread_entries(file: File, truth: Truth) -> Iterator[Finding]:
    listing = file.derive(dotenv_listing)
    if is_test(file.path):
        return
    for name, entry in listing.entries.items():
        found = _lacks_prefix(truth, listing, entry) or _misses_read(truth, listing, entry)
        if found and not is_read(truth, name):
            yield found


def _lacks_prefix(truth: Truth, listing: Listing, entry: Snippet) -> Finding | None:
    name = entry.text
    for field in all_fields(truth):
        real = f"{field.prefix}{name}".upper()
        if field.prefix and field.reads(real) and real not in listing.entries:
            cls = field.settings
            note = f"{cls.name} has the prefix {field.prefix}"
            evidence = [Evidence(field.definition.path, field.definition.line, note)]
            message = f"nothing reads {name}; {cls.name} reads {real}"
            return UNREAD_ENTRY.at(entry.span, name, message, evidence, [real])
    return None


def _misses_read(truth: Truth, listing: Listing, entry: Snippet) -> Finding | None:
    """A name that nothing sets at all is reported where it is read."""
    name = entry.text
    others = {real for other in listings(truth) for real in other.entries} - listing.entries.keys()
    earlier = (names.get(listing.file.path, ()) for names in before_change(truth, dotenv_names))
    dropped = {real for names in earlier if name not in names for real in names}
    others |= {real for real in dropped - listing.entries.keys() if is_set(truth, real)}
    if is_provided(name):
        return None
    for real in sorted(others):
        is_close = is_respelling(name, real) or (is_variation(name, real) and name[:3] == real[:3])
        if is_close and (reader := _reader(truth, real)):
            message = f"nothing reads {name}; the code reads {real}"
            return UNREAD_ENTRY.at(entry.span, name, message, [reader], [real])
    return None


def _reader(truth: Truth, name: str) -> Evidence | None:
    for field in all_fields(truth):
        if field.reads(name):
            return Evidence(field.definition.path, field.definition.line, f"reads {name}")
    for source in sources_at(truth, code_mentioning(truth, name)):
        for read in variable_reads(source.file):
            if read.name == name:
                return Evidence(source.path, read.node.lineno, f"reads {name}")
    return None
