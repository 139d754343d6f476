"""Import statements that ask for a module or a name which does not exist."""

import ast
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Truth, Unchecked, validator
from factlint.api.dependencies import Doubt, real_distribution
from factlint.api.python import (
    Import,
    Module,
    absent_at_run_time,
    imports_in,
    is_for_type_checkers,
    is_handled,
    is_plainly_bound,
    lookup_member,
    lookup_module,
    python_source,
    python_version,
    removed_names,
    stdlib_lifetime,
)

from .absence import doubt_about_package, doubt_at, is_deferred, not_installed
from .rules import UNKNOWN_IMPORT, UNKNOWN_MODULE
from .suggestions import is_twin, suggest_modules, suggest_names


@validator(
    UNKNOWN_MODULE,
    UNKNOWN_IMPORT,
    files=["*.py"],
    mentions=["import"],
    stranded_by=[removed_names],
)
def unknown_imports(file: File, truth: Truth) -> Iterator[Finding | Unchecked]:
    source = python_source(file)
    for statement in imports_in(source):
        if is_handled(source, statement.node, ImportError):
            # Asked first, since the search for a missing module covers the whole repository.
            continue
        deferred = is_deferred(source, statement.node)
        answer = lookup_module(truth, statement.module, file.path, deferred)
        verdicts: list[Finding | Doubt] = []
        if isinstance(answer, Present):
            verdicts += _missing_names(truth, statement, answer.value)
        elif isinstance(answer, Absent):
            verdicts.append(_missing_module(truth, statement, answer))
        for verdict in verdicts:
            if isinstance(verdict, Finding):
                yield verdict
            else:
                yield from verdict.unchecked(file.path)


def _missing_names(truth: Truth, statement: Import, module: Module) -> Iterator[Finding | Doubt]:
    source = statement.source
    for alias in statement.names:
        if is_plainly_bound(truth, module, alias.name):
            continue
        absent = lookup_member(truth, (module,), alias.name)
        if not isinstance(absent, Absent):
            yield from _only_for_types(truth, statement, module, alias)
            continue
        dotted = source.import_target(alias)
        if module.folders and not isinstance(lookup_module(truth, dotted, source.path), Absent):
            continue
        if doubt := doubt_at(truth, source, alias, dotted, absent):
            yield doubt
            continue
        close, hint = suggest_names(truth, module, absent, source.path)
        message = f"{absent.owner} has no name {alias.name}{hint}"
        yield UNKNOWN_IMPORT.at(
            source.name_span(alias), alias.name, message, absent.evidence, close
        )


def _only_for_types(
    truth: Truth, statement: Import, module: Module, alias: ast.alias
) -> Iterator[Finding]:
    source = statement.source
    absent = absent_at_run_time(truth, module, alias.name)
    if not absent or is_for_type_checkers(source, alias):
        return
    if not doubt_at(truth, source, alias, source.import_target(alias), absent):
        message = f"{absent.owner} has {alias.name} only under TYPE_CHECKING"
        close, hint = suggest_names(truth, module, absent, source.path)
        span = source.name_span(alias)
        yield UNKNOWN_IMPORT.at(span, alias.name, message + hint, absent.evidence, close)


def _missing_module(truth: Truth, statement: Import, absent: Absent) -> Finding | Doubt:
    source, node, dotted = statement.source, statement.node, statement.module
    if doubt := doubt_at(truth, source, node, dotted, absent):
        return doubt
    close = suggest_modules(truth, statement, absent)
    missing = f"{absent.owner}.{absent.name}".lstrip(".")
    evidence = absent.evidence or not_installed(truth, absent.name)
    if lifetime := stdlib_lifetime(missing):
        first, last = lifetime
        is_gone = python_version(truth)[1] > last
        when = f"was removed in Python 3.{last + 1}" if is_gone else f"came in Python 3.{first}"
        message = f"{missing} {when}; this environment has 3.{python_version(truth)[1]}"
    elif absent.owner:
        message = f"{absent.owner} has no module {absent.name}"
    elif doubt := doubt_about_package(
        truth, source, node, dotted, close[0] if is_twin(truth, statement, close) else ""
    ):
        return doubt
    elif real := real_distribution(truth, dotted):
        message = f"{missing} comes from {real}, which is neither installed nor declared"
    elif not truth.environment:
        message = f"{missing} is no longer in this repository"
    else:
        message = f"no module {missing} is installed or in this repository"
    return UNKNOWN_MODULE.at(statement.span, dotted, message, evidence, close)
