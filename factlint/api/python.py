"""Python source, and the names that it uses."""

from factlint.truth.answer import either
from factlint.truth.file import PYTHON_SUFFIXES
from factlint.truth.python.calls.callees import Callee, callees, named_callees
from factlint.truth.python.calls.choices import literal_choices, lookup_choice, removed_choices
from factlint.truth.python.calls.dictionaries import (
    declared_key,
    is_typed_dict,
    removed_keys,
    required_keys,
    written_key,
)
from factlint.truth.python.calls.keywords import constructors, lookup_keyword, variants
from factlint.truth.python.imports.importability import lookup_module
from factlint.truth.python.locations.distributions import (
    SEEDED,
    Distribution,
    holders_of,
    installed_distributions,
    providers,
    top_level_names,
)
from factlint.truth.python.locations.modules import (
    Module,
    is_stdlib_stub,
    module_at,
    module_name,
    module_stem,
    python_version,
    stdlib_lifetime,
    top_module_names,
)
from factlint.truth.python.locations.purpose import purpose_of
from factlint.truth.python.locations.roots import PYTEST_FILES, is_package
from factlint.truth.python.members.classes import declared_members
from factlint.truth.python.members.lookup import (
    evidence_for,
    is_plainly_bound,
    lookup_below,
    lookup_dotted,
    lookup_member,
)
from factlint.truth.python.members.outside import is_replaced_from_outside, is_set_by_repository
from factlint.truth.python.members.removals import (
    removed_names,
    removed_strings,
    stays_in_functions,
)
from factlint.truth.python.members.scopes import lookup_name
from factlint.truth.python.members.subclasses import repository_subclasses
from factlint.truth.python.members.typing_only import (
    absent_at_run_time,
    is_for_type_checkers,
    is_in_a_lazy_annotation,
)
from factlint.truth.python.resolution.decorators import wrappers
from factlint.truth.python.resolution.definitions import (
    Definition,
    Meanings,
    classes_among,
    classes_in,
    definitions_among,
    own_members,
    self_class,
    string_constants,
)
from factlint.truth.python.resolution.fixtures import conftest_paths, fixtures_named
from factlint.truth.python.resolution.functions import (
    given_arguments,
    parameter_default,
    returned_values,
)
from factlint.truth.python.resolution.guards import is_guarded, is_tested_for
from factlint.truth.python.resolution.hooked_modules import hooked_modules
from factlint.truth.python.resolution.inference import (
    Types,
    declared_types,
    definitions_of,
    diagnostics,
    not_none,
    second_opinion,
    start_screening,
    types_of,
)
from factlint.truth.python.resolution.records import field_parameters
from factlint.truth.python.resolution.screens import swallowed_keywords
from factlint.truth.python.resolution.symbols import (
    ancestry,
    declared_member,
    dotted_name,
    find_symbols,
    inherits,
    resolve,
)
from factlint.truth.python.resolution.twins import source_twin
from factlint.truth.python.resolution.variables import local_binders, own_definitions, reaching
from factlint.truth.python.syntax.conditions import conditions, enclosures
from factlint.truth.python.syntax.expressions import (
    alternatives,
    call_taking,
    callee_of,
    decorator_names,
    items_of,
    operands,
    pairs_of,
    positional_parameters,
    root_of,
    unpacks,
)
from factlint.truth.python.syntax.focus import (
    all_in_play,
    all_leads_in_play,
    edited_text,
    in_play,
    leads_in_play,
)
from factlint.truth.python.syntax.handlers import expects_warning, is_handled
from factlint.truth.python.syntax.openness import makes_names
from factlint.truth.python.syntax.source import (
    Function,
    InvalidSyntax,
    PythonSource,
    argument,
    last_name,
    python_source,
    source_at,
    sources_at,
    sources_mentioning,
)
from factlint.truth.python.syntax.statements import Import, imports_in
from factlint.truth.python.values.doubts import is_type_a_guess, may_have_another_type
from factlint.truth.python.values.estimates import estimated_class, untyped_roots
from factlint.truth.python.values.flows import given_values
from factlint.truth.python.values.implied import assigned_member, implied_read, refuses_new_members
from factlint.truth.python.values.missing_packages import is_used_beside_a_missing_package
from factlint.truth.python.values.proxies import may_be_anything
from factlint.truth.python.values.receivers import receiver_member
from factlint.truth.python.words.guesses import likely_members
from factlint.truth.python.words.installed_words import STDLIB
from factlint.truth.python.words.namesakes import Parameters, namesakes
from factlint.truth.python.words.vocabulary import (
    imported_packages,
    is_data_name,
    is_declared_name,
    is_in_sources,
    is_installed_package,
    is_known_name,
    is_known_to_sources,
    is_parameter_name,
    is_spelled_anywhere,
    is_spelled_by,
    package_of,
)

__all__ = [
    "PYTEST_FILES",
    "PYTHON_SUFFIXES",
    "SEEDED",
    "STDLIB",
    "Callee",
    "Definition",
    "Distribution",
    "Function",
    "Import",
    "InvalidSyntax",
    "Meanings",
    "Module",
    "Parameters",
    "PythonSource",
    "Types",
    "absent_at_run_time",
    "all_in_play",
    "all_leads_in_play",
    "alternatives",
    "ancestry",
    "argument",
    "assigned_member",
    "call_taking",
    "callee_of",
    "callees",
    "classes_among",
    "classes_in",
    "conditions",
    "conftest_paths",
    "constructors",
    "declared_key",
    "declared_member",
    "declared_members",
    "declared_types",
    "decorator_names",
    "definitions_among",
    "definitions_of",
    "diagnostics",
    "dotted_name",
    "edited_text",
    "either",
    "enclosures",
    "estimated_class",
    "evidence_for",
    "expects_warning",
    "field_parameters",
    "find_symbols",
    "fixtures_named",
    "given_arguments",
    "given_values",
    "holders_of",
    "hooked_modules",
    "implied_read",
    "imported_packages",
    "imports_in",
    "in_play",
    "inherits",
    "installed_distributions",
    "is_data_name",
    "is_declared_name",
    "is_for_type_checkers",
    "is_guarded",
    "is_handled",
    "is_in_a_lazy_annotation",
    "is_in_sources",
    "is_installed_package",
    "is_known_name",
    "is_known_to_sources",
    "is_package",
    "is_parameter_name",
    "is_plainly_bound",
    "is_replaced_from_outside",
    "is_set_by_repository",
    "is_spelled_anywhere",
    "is_spelled_by",
    "is_stdlib_stub",
    "is_tested_for",
    "is_type_a_guess",
    "is_typed_dict",
    "is_used_beside_a_missing_package",
    "items_of",
    "last_name",
    "leads_in_play",
    "likely_members",
    "literal_choices",
    "local_binders",
    "lookup_below",
    "lookup_choice",
    "lookup_dotted",
    "lookup_keyword",
    "lookup_member",
    "lookup_module",
    "lookup_name",
    "makes_names",
    "may_be_anything",
    "may_have_another_type",
    "module_at",
    "module_name",
    "module_stem",
    "named_callees",
    "namesakes",
    "not_none",
    "operands",
    "own_definitions",
    "own_members",
    "package_of",
    "pairs_of",
    "parameter_default",
    "positional_parameters",
    "providers",
    "purpose_of",
    "python_source",
    "python_version",
    "reaching",
    "receiver_member",
    "refuses_new_members",
    "removed_choices",
    "removed_keys",
    "removed_names",
    "removed_strings",
    "repository_subclasses",
    "required_keys",
    "resolve",
    "returned_values",
    "root_of",
    "second_opinion",
    "self_class",
    "source_at",
    "source_twin",
    "sources_at",
    "sources_mentioning",
    "start_screening",
    "stays_in_functions",
    "stdlib_lifetime",
    "string_constants",
    "swallowed_keywords",
    "top_level_names",
    "top_module_names",
    "types_of",
    "unpacks",
    "untyped_roots",
    "variants",
    "wrappers",
    "written_key",
]
