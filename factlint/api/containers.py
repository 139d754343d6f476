"""Dockerfiles and compose files."""

from factlint.truth.containers.compose import (
    COMPOSE_FILES,
    all_compose_files,
    default_files,
    is_compose,
    is_default_name,
    lookup_section,
    service_variables,
    with_includes,
)
from factlint.truth.containers.dockerfile import (
    DOCKERFILES,
    Dockerfile,
    Instruction,
    dockerfile,
    expand,
)

__all__ = [
    "COMPOSE_FILES",
    "DOCKERFILES",
    "Dockerfile",
    "Instruction",
    "all_compose_files",
    "default_files",
    "dockerfile",
    "expand",
    "is_compose",
    "is_default_name",
    "lookup_section",
    "service_variables",
    "with_includes",
]
