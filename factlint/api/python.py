"""Python source, and the names that it uses."""

from factlint.truth.python.definitions import (
    Definition,
    Meanings,
    Symbol,
    own_members,
    self_class,
    string_constants,
)
from factlint.truth.python.distributions import (
    Distribution,
    holders_of,
    installed_distributions,
    providers,
    top_level_names,
)
from factlint.truth.python.guards import conditions, expects_warning, is_guarded, is_handled
from factlint.truth.python.imports import lookup_module
from factlint.truth.python.inference import (
    Types,
    definitions_of,
    diagnostics,
    start_screening,
    types_of,
)
from factlint.truth.python.lookup import (
    evidence_for,
    lookup_dotted,
    lookup_member,
    member_names,
)
from factlint.truth.python.modules import (
    Module,
    module_at,
    module_name,
    python_version,
    stdlib_lifetime,
    top_module_names,
)
from factlint.truth.python.purpose import Purpose, purpose_of
from factlint.truth.python.removals import removed_names, removed_strings
from factlint.truth.python.source import (
    Function,
    PythonSource,
    argument,
    last_name,
    python_source,
    source_at,
    sources_mentioning,
)
from factlint.truth.python.statements import Import, imports_in
from factlint.truth.python.symbols import (
    Ancestry,
    ancestry,
    dotted_name,
    find_symbols,
    inherits,
    refers_to,
    resolve,
)
from factlint.truth.python.variables import (
    given_arguments,
    own_definitions,
    parameter_default,
    reaching,
)

__all__ = [
    "Ancestry",
    "Definition",
    "Distribution",
    "Function",
    "Import",
    "Meanings",
    "Module",
    "Purpose",
    "PythonSource",
    "Symbol",
    "Types",
    "ancestry",
    "argument",
    "conditions",
    "definitions_of",
    "diagnostics",
    "dotted_name",
    "evidence_for",
    "expects_warning",
    "find_symbols",
    "given_arguments",
    "holders_of",
    "imports_in",
    "inherits",
    "installed_distributions",
    "is_guarded",
    "is_handled",
    "last_name",
    "lookup_dotted",
    "lookup_member",
    "lookup_module",
    "member_names",
    "module_at",
    "module_name",
    "own_definitions",
    "own_members",
    "parameter_default",
    "providers",
    "purpose_of",
    "python_source",
    "python_version",
    "reaching",
    "refers_to",
    "removed_names",
    "removed_strings",
    "resolve",
    "self_class",
    "source_at",
    "sources_mentioning",
    "start_screening",
    "stdlib_lifetime",
    "string_constants",
    "top_level_names",
    "top_module_names",
    "types_of",
]
