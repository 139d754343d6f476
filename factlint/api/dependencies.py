"""Declared, locked and installed dependencies, and the Pythons that a project supports."""

from factlint.truth.dependencies.locks import LOCK_FILES, Locked, locked_versions
from factlint.truth.dependencies.manifests import (
    MANIFEST_FILES,
    REQUIREMENTS_FILES,
    Declarations,
    all_declarations,
    declarations,
    manifest,
)
from factlint.truth.dependencies.model import Dependency, Manifest, Role, Stated
from factlint.truth.dependencies.versions import (
    KnownVersion,
    declared_pythons,
    floor_of,
    version_of,
)
from factlint.truth.python.distributions import normalise

__all__ = [
    "LOCK_FILES",
    "MANIFEST_FILES",
    "REQUIREMENTS_FILES",
    "Declarations",
    "Dependency",
    "KnownVersion",
    "Locked",
    "Manifest",
    "Role",
    "Stated",
    "all_declarations",
    "declarations",
    "declared_pythons",
    "floor_of",
    "locked_versions",
    "manifest",
    "normalise",
    "version_of",
]
