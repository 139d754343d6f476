"""Top-level modules that the change took out of the repository."""

from __future__ import annotations

from posixpath import dirname, join

from factlint.truth.dependencies.import_names import known_distribution
from factlint.truth.dependencies.manifests import all_declarations
from factlint.truth.python.locations.roots import local_roots, source_roots
from factlint.truth.tree import observed
from factlint.truth.truth import Truth


@observed
def was_deleted(truth: Truth, top: str, importer: str) -> bool:
    """Whether a missing module was the project's own, and no package can have taken its place.

    This proves absence without a look at what is installed.
    """
    declared = all_declarations(truth)
    projects = [dirname(manifest.path) for manifest in declared.manifests]
    roots = {*local_roots(truth, dirname(importer)), *source_roots(truth), *projects}
    roots |= {join(project, "src") for project in ("", *projects)}
    files = (join(root, name) for root in roots for name in (f"{top}.py", f"{top}/__init__.py"))
    if known_distribution(top) or not any(
        truth.existed_before(path) and not truth.kind(path) for path in files
    ):
        return False
    earlier = (all_declarations(truth.of(parent)) for parent in truth.run.parents)
    had = {dependency.name for before in earlier for dependency in before.dependencies}
    return all(dependency.name in had for dependency in declared.dependencies)
