"""The action, the workflow and the GitLab job. Their scripts are run as a runner would."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from support.cli import CHECKOUT, FAULT, refusal
from support.environments import environment_with
from support.packaging import published

WORKFLOW = ".github/workflows/factlint.yml"
PIPELINE = ".gitlab-ci.yml"
SOURCE = "git+https://example.com/factlint.git@v1"


@pytest.fixture
def pull_request(project):
    project.git("update-ref", "refs/remotes/origin/main", project.commit({"old.py": FAULT}))
    project.commit({"new.py": "import six\n\nsix.text_kind\n", "requirements.txt": "six\n"})
    return project


def shell(project, script, env):
    environ = {**os.environ, **{name: str(value) for name, value in env.items()}}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=project.root, env=environ, capture_output=True, text=True)


def github(tmp_path):
    return {"GITHUB_ACTIONS": "true", "GITHUB_BASE_REF": "main", "RUNNER_TEMP": tmp_path}


def with_factlint_in(folder):
    """Stands in for the step that installs factlint, which the action's test runs for real."""
    folder.symlink_to(sys.prefix)


def test_the_action(pull_request, tmp_path):
    action = yaml.safe_load((CHECKOUT / "action.yml").read_text())
    _, install, check = action["runs"]["steps"]
    runner = {**github(tmp_path), "GITHUB_ACTION_PATH": published(tmp_path / "action").root}
    runner["SCRIPTS"] = "bin"
    done = shell(pull_request, install["run"], {**runner, "PYTHON": sys.executable})
    assert done.returncode == 0, done.stderr

    def run(**given):
        inputs = {name: spec["default"] for name, spec in action["inputs"].items()} | given
        env = {
            name: inputs[text.strip("${ }").removeprefix("inputs.")]
            for name, text in check["env"].items()
            if "inputs." in text
        }
        return shell(pull_request, check["run"], runner | env)

    assert run().returncode == 2
    assert run(**{"require-environment": "false"}).returncode == 0
    done = run(python=environment_with("six"))
    assert (done.returncode, done.stdout.count("::error file=")) == (1, 1)
    assert run(python=environment_with("six"), base="HEAD").returncode == 0


def test_the_workflow(pull_request, tmp_path):
    assert "FACTLINT_SOURCE" in pull_request.run("init", "github").stdout
    steps = yaml.safe_load((pull_request.root / WORKFLOW).read_text())["jobs"]["factlint"]["steps"]
    install_factlint, install_project, check = (step["run"] for step in steps[2:])
    with_factlint_in(tmp_path / "factlint")

    unset = shell(pull_request, install_factlint.splitlines()[-1], github(tmp_path))
    assert unset.returncode and "FACTLINT_SOURCE" in unset.stderr
    assert shell(pull_request, check, github(tmp_path)).returncode == 2
    path = {"PATH": f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"}
    done = shell(pull_request, install_project + check, github(tmp_path) | path)
    assert done.returncode == 1 and "::error file=new.py,line=3" in done.stdout


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("source", [(), ("--source", SOURCE)])
def test_actionlint_accepts_the_workflow(project, source):
    project.write({"uv.lock": ""})
    project.run("init", "github", *source)
    done = shell(project, f"actionlint {WORKFLOW}", {})
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_action_and_the_gitlab_job_follow_their_schemas(project):
    project.run("init", "gitlab")
    for schema, path in (("github-actions", CHECKOUT / "action.yml"), ("gitlab-ci", PIPELINE)):
        command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, path]
        subprocess.run(command, cwd=project.root, check=True)


@pytest.mark.parametrize(
    ("required", "pin", "python"),
    [(">=3.15", "", "3.15"), (">=3.8,<3.11", "", "3.10"), (">=3.9", "3.12.4\n", "3.12")],
)
def test_the_jobs_use_a_python_that_the_project_supports(project, required, pin, python):
    pyproject = f'[project]\nname = "a"\nversion = "1"\nrequires-python = "{required}"\n'
    project.write({"pyproject.toml": pyproject, ".python-version": pin})
    for target, path, spelling in (
        ("github", WORKFLOW, f'python-version: "{python}"'),
        ("gitlab", PIPELINE, f"image: python:{python}\n"),
    ):
        project.run("init", target)
        text = (project.root / path).read_text()
        assert spelling in text
        assert ("uv venv --seed --python 3.11" in text) == (python == "3.10")


def test_init_never_overwrites_a_workflow(project):
    project.run("init", "github", "--source", SOURCE)
    assert SOURCE in (project.root / WORKFLOW).read_text()
    project.run("init", "github", "--remove")
    assert not (project.root / WORKFLOW).exists()
    project.write({WORKFLOW: "name: mine\n"})
    assert "already exists" in project.run("init", "github").stdout
    assert "did not write it" in refusal(project, "init", "github", "--remove")
    assert (project.root / WORKFLOW).read_text() == "name: mine\n"


def test_the_gitlab_job(pull_request, tmp_path):
    theirs = (
        "stages: [lint, ship]\n.base:\n  script: [echo]\n"
        "ship:\n  stage: ship\n  script: !reference [.base, script]\n"
    )
    pull_request.write({PIPELINE: theirs})
    for _ in range(2):
        assert pull_request.run("init", "gitlab", "--source", SOURCE).returncode == 0
    job = yaml.safe_load((pull_request.root / PIPELINE).read_text().removeprefix(theirs))[
        "factlint"
    ]
    assert (job["stage"], job["variables"]["FACTLINT_SOURCE"]) == ("lint", SOURCE)
    pull_request.run("init", "gitlab", "--remove")
    assert (pull_request.root / PIPELINE).read_text() == theirs

    with_factlint_in(tmp_path / "factlint")
    check = job["script"][-1].replace("/tmp/", f"{tmp_path}/")
    runner = {"GITLAB_CI": "true", "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_REF_NAME": "topic"}
    assert shell(pull_request, check, runner).returncode == 2
    (pull_request.root / ".venv").symlink_to(environment_with("six"))
    assert "new.py:3" in shell(pull_request, check, runner).stderr
    (item,) = json.loads(
        (pull_request.root / job["artifacts"]["reports"]["codequality"]).read_text()
    )
    assert item["location"] == {"path": "new.py", "lines": {"begin": 3}}
