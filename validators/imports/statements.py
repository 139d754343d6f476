"""Import statements that ask for a module or a name which does not exist."""

from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Rule, Truth, validator
from factlint.api.python import (
    Import,
    PythonSource,
    imports_in,
    is_guarded,
    lookup_member,
    lookup_module,
    python_source,
    removed_names,
)

from .suggestions import suggest_modules, suggest_names

UNKNOWN_MODULE = Rule(
    "unknown-module",
    "An import of a module that does not exist",
    """\
Checks each imported module against the repository, the installed packages and the standard
library.
""",
)
UNKNOWN_IMPORT = Rule(
    "unknown-import",
    "An import of a name that its module does not have",
    """\
Checks each name in `from module import name` against the module, in the repository or the
installed version.
""",
)


@validator(
    UNKNOWN_MODULE,
    UNKNOWN_IMPORT,
    files=["*.py"],
    mentions=["import"],
    stranded_by=[removed_names],
)
def unknown_imports(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    for statement in imports_in(source):
        answer = lookup_module(truth, statement.module, file.path)
        if isinstance(answer, Present):
            for alias in statement.names:
                member = lookup_member(truth, (answer.value,), alias.name)
                if isinstance(member, Absent) and not is_guarded(truth, source, alias, ImportError):
                    close, hint = suggest_names(truth, answer.value, member, file.path)
                    message = f"{member.owner} has no name {alias.name}{hint}"
                    span = source.name_span(alias)
                    yield UNKNOWN_IMPORT.at(span, alias.name, message, member.evidence, close)
        elif isinstance(answer, Absent) and (answer.owner or truth.environment):
            is_expected = is_guarded(truth, source, statement.node, ImportError)
            if not is_expected:
                yield _missing_module(truth, source, statement, answer)


def _missing_module(
    truth: Truth, source: PythonSource, statement: Import, answer: Absent
) -> Finding:
    if answer.owner:
        message = f"{answer.owner} has no module {answer.name}"
    else:
        message = f"no module {answer.name} is installed or in this repository"
    close = suggest_modules(truth, statement, answer, source.path)
    return UNKNOWN_MODULE.at(statement.span, statement.module, message, answer.evidence, close)
