"""Declared, locked and installed dependencies, and the Pythons that a project supports."""

from factlint.truth.dependencies.deleted import was_deleted
from factlint.truth.dependencies.doubts import (
    Doubt,
    doubt_about,
    install_instruction,
    possible_suppliers,
    real_distribution,
)
from factlint.truth.dependencies.entry_points import entry_points
from factlint.truth.dependencies.import_names import (
    is_known,
    known_distribution,
    known_distributions,
)
from factlint.truth.dependencies.installed import applies_here, pulled_in
from factlint.truth.dependencies.locks import LOCK_FILES, is_compiled, locked_versions
from factlint.truth.dependencies.manifests import (
    MANIFEST_FILES,
    REQUIREMENTS_FILES,
    Declarations,
    all_declarations,
    declarations,
    is_manifest,
    manifest,
)
from factlint.truth.dependencies.model import Dependency, Stated
from factlint.truth.dependencies.requirements import SCRIPT_MARK
from factlint.truth.dependencies.versions import (
    allows,
    allows_python,
    floor_of,
    numbers_in,
    version_of,
)
from factlint.truth.python.locations.distributions import normalise
from factlint.truth.python.locations.roots import PROJECT_FILES

__all__ = [
    "LOCK_FILES",
    "MANIFEST_FILES",
    "PROJECT_FILES",
    "REQUIREMENTS_FILES",
    "SCRIPT_MARK",
    "Declarations",
    "Dependency",
    "Doubt",
    "Stated",
    "all_declarations",
    "allows",
    "allows_python",
    "applies_here",
    "declarations",
    "doubt_about",
    "entry_points",
    "floor_of",
    "install_instruction",
    "is_compiled",
    "is_known",
    "is_manifest",
    "known_distribution",
    "known_distributions",
    "locked_versions",
    "manifest",
    "normalise",
    "numbers_in",
    "possible_suppliers",
    "pulled_in",
    "real_distribution",
    "version_of",
    "was_deleted",
]
