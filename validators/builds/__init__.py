"""The files that build, test and run a project: what they name must exist."""

from .compose import compose_references
from .dockerfiles import dockerfile_references
from .github import github_references
from .gitlab import gitlab_references
from .manifests import manifest_paths, requirements_includes
from .moves import broken_paths
from .recipes import justfile_references, makefile_references
from .scripts import listed_commands, script_references

__all__ = [
    "broken_paths",
    "compose_references",
    "dockerfile_references",
    "github_references",
    "gitlab_references",
    "justfile_references",
    "listed_commands",
    "makefile_references",
    "manifest_paths",
    "requirements_includes",
    "script_references",
]
