"""What a CI run answers for, from the variables that GitHub Actions and GitLab CI set."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from factlint.changes.git import Git
from factlint.errors import UsageError


def ci_base(git: Git, environ: Mapping[str, str]) -> str | None:
    """The revision to compare with. None if there is no change, as in a scheduled run."""
    if environ.get("GITHUB_ACTIONS"):
        return _github_base(git, environ)
    if environ.get("GITLAB_CI"):
        return _gitlab_base(environ)
    raise UsageError("--ci needs GitHub Actions or GitLab CI; elsewhere use --base or --all")


def _github_base(git: Git, environ: Mapping[str, str]) -> str | None:
    if target := environ.get("GITHUB_BASE_REF"):
        # By default a pull request is checked out as a trial merge into its target.
        merged = environ.get("GITHUB_REF", "").endswith("/merge")
        trial = merged and git.commit("HEAD") == environ.get("GITHUB_SHA")
        return (trial and git.commit("HEAD^1")) or f"origin/{target}"
    payload = environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(payload).read_bytes()) if payload else {}
    if "merge_group" in event:
        return str(event["merge_group"]["base_sha"])
    default = event.get("repository", {}).get("default_branch")
    return _branch_base(environ.get("GITHUB_REF_NAME"), default, event.get("before"))


def _gitlab_base(environ: Mapping[str, str]) -> str | None:
    return (
        # The first is set only when the pipeline runs on a trial merge.
        environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        or environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")
        or _branch_base(
            environ.get("CI_COMMIT_REF_NAME"),
            environ.get("CI_DEFAULT_BRANCH"),
            environ.get("CI_COMMIT_BEFORE_SHA"),
        )
    )


def _branch_base(branch: str | None, default: str | None, before_push: str | None) -> str | None:
    """A side branch answers for all of its commits, so that a later push clears nothing."""
    if default and branch != default:
        return f"origin/{default}"
    return before_push if before_push and before_push.strip("0") else None
