"""Shell commands and task runners: the paths, targets and names that they rely on.

`false_claims(command_claims(truth, Snippet.of(file, start, end), folders))` gives the findings of
one script. A validator that yields them lists `COMMAND_RULES`, and is stranded by `COMMAND_FACTS`.
"""

from factlint.truth.data.references import lookup_key, snippet_of, snippets
from factlint.truth.shell.call import Build, Call
from factlint.truth.shell.claims import Claim, false_claims, name_claim
from factlint.truth.shell.inputs import Made, path_claim
from factlint.truth.shell.removals import COMMAND_FACTS, removed_modules
from factlint.truth.shell.rules import COMMAND_RULES, UNKNOWN_SERVICE, UNKNOWN_TARGET
from factlint.truth.shell.shell import Shell
from factlint.truth.shell.syntax import Place, Scope
from factlint.truth.snippet import HOLE, ROOT, Snippet, resolve_path
from factlint.truth.tasks.just import (
    JUSTFILES,
    Justfile,
    find_justfile,
    lookup_recipe,
    read_justfile,
)
from factlint.truth.tasks.make import (
    MAKEFILES,
    Makefile,
    find_makefile,
    lookup_make_target,
    read_makefile,
)
from factlint.truth.tasks.projects import project_folders

__all__ = [
    "COMMAND_FACTS",
    "COMMAND_RULES",
    "HOLE",
    "JUSTFILES",
    "MAKEFILES",
    "ROOT",
    "UNKNOWN_SERVICE",
    "UNKNOWN_TARGET",
    "Build",
    "Call",
    "Claim",
    "Justfile",
    "Made",
    "Makefile",
    "Place",
    "Scope",
    "Shell",
    "Snippet",
    "false_claims",
    "find_justfile",
    "find_makefile",
    "lookup_key",
    "lookup_make_target",
    "lookup_recipe",
    "name_claim",
    "path_claim",
    "project_folders",
    "read_justfile",
    "read_makefile",
    "removed_modules",
    "resolve_path",
    "snippet_of",
    "snippets",
]
