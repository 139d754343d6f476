"""The Python versions that a project has to work on."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.model import Evidence
from factlint.truth.ci.github import GITHUB_WORKFLOWS, job_pythons
from factlint.truth.ci.gitlab import GITLAB_ROOT, read_pipeline
from factlint.truth.data.documents import document_at
from factlint.truth.data.node import Node
from factlint.truth.dependencies.manifests import declarations
from factlint.truth.dependencies.versions import allows_python, declared_pythons
from factlint.truth.packs.model import Release, release
from factlint.truth.snippet import Snippet
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

# A job that only lints or publishes says nothing about what the code supports.
_TESTING = re.compile(r"\b(matrix|pytest|unittest|tox|nox|test)\b")


def supported_pythons(truth: Truth, path: str) -> dict[Release, Evidence]:
    """The environment's, those that CI tests, and those that the project declares."""
    pythons: dict[Release, Evidence] = {}
    if environment := truth.environment:
        note = "the environment has Python {}.{}".format(*environment.version)
        pythons[environment.version] = Evidence(environment.prefix, None, note)
    # One pipeline may serve several projects.
    required = declarations(truth, path).requires_python
    for number, evidence in _tested(truth):
        if not required or allows_python(required.text, number):
            pythons[release(number)] = evidence
    for version, stated in declared_pythons(truth, path).items():
        note = "the project supports Python {}.{}".format(*version)
        pythons[version] = Evidence.at(stated.span, note)
    return pythons


@fact
def _tested(truth: Truth) -> tuple[tuple[str, Evidence], ...]:
    return tuple(
        (found.text, Evidence.at(found.span, f"CI tests Python {found.text}"))
        for found in _versions_in_ci(truth)
    )


def _versions_in_ci(truth: Truth) -> Iterator[Snippet]:
    for path in truth.paths(*GITHUB_WORKFLOWS):
        workflow = document_at(truth, path) if path.startswith(".github/") else None
        if not workflow:
            continue
        for job in workflow.select("jobs", "*"):
            if _runs_tests([job]) and not job.get("continue-on-error"):
                yield from job_pythons(workflow, job)
    with contextlib.suppress(Unreadable):
        pipeline = read_pipeline(truth, GITLAB_ROOT)
        for name in pipeline.job_names:
            if _runs_tests(pipeline.lineage(name)) and not pipeline.setting(name, "allow_failure"):
                yield from pipeline.pythons(name)


def _runs_tests(jobs: list[Node]) -> bool:
    return any(_TESTING.search(job.file.text, job.start, job.end) for job in jobs)
