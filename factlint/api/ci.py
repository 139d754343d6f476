"""GitHub workflows and GitLab pipelines."""

from factlint.truth.ci.github import (
    EXPRESSION,
    GITHUB_ACTIONS,
    GITHUB_WORKFLOWS,
    environment,
    fill_expressions,
    job_pythons,
    workflow_variables,
)
from factlint.truth.ci.gitlab import (
    GITLAB_FILES,
    GITLAB_ROOT,
    Pipeline,
    configuration,
    jobs_of,
    local_includes,
    pipeline_variables,
    read_pipeline,
)

__all__ = [
    "EXPRESSION",
    "GITHUB_ACTIONS",
    "GITHUB_WORKFLOWS",
    "GITLAB_FILES",
    "GITLAB_ROOT",
    "Pipeline",
    "configuration",
    "environment",
    "fill_expressions",
    "job_pythons",
    "jobs_of",
    "local_includes",
    "pipeline_variables",
    "read_pipeline",
    "workflow_variables",
]
