"""The hook, run by the real pre-commit."""

import os
import subprocess
import sys

import pytest
import yaml

from support.cli import CHECKOUT, FAULT, SOUND, refusal
from support.environments import environment_with
from support.packaging import published

CONFIG = ".pre-commit-config.yaml"
PRE_COMMIT = (sys.executable, "-m", "pre_commit")
COMMIT = ("git", "commit", "-m", "change")


def blamed(project, *command, env=None):
    """The files with errors, after making sure that the command's status agrees."""
    environ = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=project.root, env=environ, capture_output=True, text=True)
    said = done.stdout + done.stderr
    paths = [line.partition(":")[0] for line in said.splitlines() if ": error[" in line]
    assert bool(done.returncode) == bool(paths), said
    return paths


@pytest.fixture
def hooked(project, venv):
    assert project.run("init", "pre-commit").returncode == 0
    project.commit({"old.py": FAULT, "a.py": SOUND, "prices.py": "", "shop.py": "import prices\n"})
    blamed(project, *PRE_COMMIT, "install")
    return project


def test_a_commit_answers_for_what_it_holds(hooked):
    hooked.write({"old.py": FAULT + "x = 1\n", "b.py": "import helper\n", "-c.py": FAULT})
    hooked.git("add", "-A")
    hooked.write({"helper.py": "", "a.py": FAULT})
    assert blamed(hooked, *COMMIT) == blamed(hooked, *PRE_COMMIT, "run") == ["-c.py", "b.py"]
    hooked.git("rm", "-qf", "--", "-c.py")
    hooked.git("add", "helper.py")
    assert blamed(hooked, *COMMIT) == []
    assert blamed(hooked, *COMMIT, "-a") == blamed(hooked, *COMMIT, "a.py") == ["a.py"]


def test_a_commit_that_only_deletes(hooked):
    hooked.git("rm", "-q", "prices.py")
    assert blamed(hooked, *COMMIT) == ["shop.py"]


def test_a_commit_in_a_linked_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", tmp_path / "linked")
    hooked.root = tmp_path / "linked"
    hooked.write({"a.py": "import six\n\nsix.text_kind\n"})
    assert blamed(hooked, *COMMIT, "-a") == ["a.py"]


def test_all_files_and_named_files(hooked):
    hooked.write({"a.py": FAULT})
    assert blamed(hooked, *PRE_COMMIT, "run", "--all-files") == ["a.py", "old.py"]
    assert blamed(hooked, *PRE_COMMIT, "run", "--files", "old.py") == ["old.py"]
    assert blamed(hooked, *PRE_COMMIT, "run", "--files", "shop.py") == []


def test_a_range_that_is_not_checked_out(hooked):
    hooked.git("switch", "-qc", "topic")
    hooked.write({"b.py": FAULT, "old.py": FAULT + "x = 1\n", "a.py": FAULT, "prices.py": None})
    hooked.git("add", "-A")
    hooked.git("commit", "-qnm", "change")
    span = (*PRE_COMMIT, "run", "--from-ref", "main", "--to-ref", "topic")
    assert blamed(hooked, *span) == ["a.py", "b.py", "shop.py"]
    hooked.git("switch", "-q", "main")
    assert blamed(hooked, *span) == ["a.py", "b.py", "shop.py"]


def test_pre_commits_own_exclude(hooked):
    hooked.write({CONFIG: "exclude: ^vendor/\n" + (hooked.root / CONFIG).read_text()})
    assert blamed(hooked, *COMMIT, "-a") == []
    hooked.write({"vendor/b.py": FAULT})
    hooked.git("add", "-A")
    assert blamed(hooked, *COMMIT) == []


def test_branches(hooked):
    hooked.write({"factlint.toml": 'branches = ["codex/*"]\n', "b.py": FAULT})
    hooked.git("add", "-A")
    assert blamed(hooked, *PRE_COMMIT, "run") == []
    hooked.git("switch", "-qc", "codex/fix")
    assert blamed(hooked, *COMMIT) == ["b.py"]


def test_the_published_hook_looks_past_its_private_environment(project, tmp_path):
    repository = published(tmp_path / "published")
    source = f"git+{repository.root.as_uri()}@{repository.git('rev-parse', 'HEAD')}"
    project.run("init", "pre-commit", "--source", source)
    project.write({"a.py": "import six\n\nsix.text_kind\n", "b.py": "import six\n"})
    project.git("add", "-A")
    blamed(project, *PRE_COMMIT, "install")
    six = environment_with("six")
    activated = {"VIRTUAL_ENV": str(six), "PATH": f"{six / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    assert blamed(project, *COMMIT, env=activated) == ["a.py"]
    assert blamed(project, *COMMIT) == []


def test_the_local_hook_runs_as_the_published_one_does(hooked):
    (published_hook,) = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    (local,) = yaml.safe_load((hooked.root / CONFIG).read_text())["repos"][0]["hooks"]
    for key in local.keys() - {"entry", "language"}:
        assert local[key] == published_hook[key]


THEIRS = """\
# Our hooks, für alle.
repos:
  - repo: local
    hooks:
      - id: hello  # keep
        name: hello
        language: system
        entry: |
          echo hello

# For the service.
ci: {autofix_prs: false}
"""


@pytest.mark.parametrize(
    "text",
    [
        THEIRS,
        "\ufeff" + THEIRS.replace("\n", "\r\n"),
        "repos:\n-   repo: meta\n    hooks: [{id: identity}]\n",
        "repos: []\n",
    ],
    ids=["comments", "windows", "unindented", "empty"],
)
def test_init_keeps_what_was_there(project, text):
    project.write({CONFIG: text.encode()})
    for _ in range(2):
        assert project.run("init", "pre-commit").returncode == 0
    blamed(project, *PRE_COMMIT, "validate-config", CONFIG)
    assert (project.root / CONFIG).read_bytes().count(b"id: factlint") == 1
    assert project.run("init", "pre-commit", "--remove").returncode == 0
    assert (project.root / CONFIG).read_bytes() == text.encode()


@pytest.mark.parametrize("text", ["repos: [", "- a\n", "repos: [{repo: meta, hooks: []}]\n"])
def test_init_leaves_alone_what_it_cannot_edit(project, text):
    project.write({CONFIG: text})
    assert CONFIG in refusal(project, "init", "pre-commit")
    assert (project.root / CONFIG).read_text() == text
