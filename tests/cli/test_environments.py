"""Which environment is used. The environments are made by the real tools."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from support.cli import FAULT, checked, places, refusal
from support.environments import environment_with, install, make_environment
from support.project import FACTLINT

PYTHON = os.path.realpath(sys.executable)
MANIFEST = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\n'
USES_SIX = {"a.py": "import six\n\nsix.text_kind\n", "requirements.txt": "six\n"}


@pytest.fixture
def six():
    return environment_with("six")


def used(project, **how):
    found = checked(project, "--all", **how)["environments"]
    return [((project.root / entry["path"]).resolve(), entry["found_by"]) for entry in found]


def tool(project, *command, env=None):
    environ = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=project.root, env=environ, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def path_with(*prefixes):
    folders = [str(Path(prefix, "bin")) for prefix in prefixes]
    return os.pathsep.join([*folders, os.environ["PATH"]])


@pytest.mark.parametrize("name", [".venv", "venv", "env", ".direnv/python-3"])
def test_in_the_project_even_if_git_does_not_ignore_it(project, name):
    project.write(USES_SIX)
    folder = make_environment(project.root / name, "six")
    assert used(project) == [(folder, "in the project")]
    assert checked(project)["checked"] in (["a.py"], ["a.py", "requirements.txt"])


def test_without_one_the_rest_is_checked_and_the_gap_is_named(project):
    project.write({**USES_SIX, "b.py": FAULT, "c.py": "import undeclared\n"})
    done = project.run("check")
    assert places(project) == ["b.py:3"]
    assert "no Python environment was found" in done.stdout
    assert "environment" in refusal(project, "check", "--require-environment")


def test_each_project_of_a_monorepo_has_its_own(project, six, packages):
    code = "import httpx\n\nhttpx.Client().fetch\n"
    project.write({"api/app/a.py": code, "worker/b.py": code, "tools/c.py": code})
    (project.root / "api/.venv").symlink_to(packages)
    (project.root / "worker/.venv").symlink_to(six)
    report = checked(project)
    assert [finding["path"] for finding in report["findings"]] == ["api/app/a.py"]
    assert [entry["path"] for entry in report["environments"]] == ["api/.venv", "worker/.venv"]
    assert {entry["path"] for entry in report["unchecked"]} == {"tools/c.py", "worker/b.py"}


@pytest.mark.parametrize("place", [".venv", "../elsewhere"])
def test_uv_workspace(project, place):
    project.write(
        {
            "pyproject.toml": MANIFEST + '[tool.uv.workspace]\nmembers = ["libs/*"]\n',
            "libs/cart/pyproject.toml": MANIFEST.replace("shop", "cart"),
            "libs/cart/cart.py": "",
        }
    )
    env = {} if place == ".venv" else {"UV_PROJECT_ENVIRONMENT": place}
    tool(project, find_uv_bin(), "sync", "--offline", "--python", PYTHON, env=env)
    assert [path for path, _ in used(project, env=env)] == [(project.root / place).resolve()]


@pytest.mark.parametrize("settings", ["", '[virtualenvs]\npath = "{cache-dir}/other"\n'])
def test_poetry(project, settings):
    poetry = environment_with("poetry") / "bin/poetry"
    project.write({"pyproject.toml": MANIFEST, "poetry.toml": settings, "a.py": ""})
    assert used(project) == []
    tool(project, poetry, "env", "use", PYTHON)
    assert used(project) == [(Path(tool(project, poetry, "env", "info", "--path")), "Poetry")]


@pytest.mark.parametrize("files", [{}, {".venv": "by-name\n"}])
def test_pipenv(project, files):
    pipenv = environment_with("pipenv") / "bin/pipenv"
    project.write({"Pipfile": "[packages]\n", "a.py": "", **files})
    assert used(project) == []
    tool(project, pipenv, "--python", PYTHON)
    assert used(project) == [(Path(tool(project, pipenv, "--venv")), "pipenv")]


@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not installed")
def test_conda(project, tmp_path):
    prefix, home = tmp_path / "envs/shop", {"HOME": str(tmp_path)}
    project.write({"a.py": USES_SIX["a.py"]})
    tool(project, "micromamba", "create", "-qyp", prefix, "-c", "conda-forge", "python=3.12", "six")
    activated = {"CONDA_PREFIX": str(prefix)}
    assert checked(project, env=activated)["environments"][0]["python"] == "3.12"
    assert places(project, env=activated) == ["a.py:3"]

    (tmp_path / ".conda").mkdir()
    (tmp_path / ".conda/environments.txt").write_text(f"{prefix}\n")
    project.write({"environment.yml": "name: shop\ndependencies: [six]\n"})
    assert used(project, env=home) == [(prefix, "conda")]

    (prefix / "condabin").mkdir()
    project.write({"environment.yml": None})
    assert used(project, env=activated) == [], "conda's base is active in every shell"


def test_the_projects_own_comes_before_the_activated_one(project, six, packages):
    project.write(USES_SIX)
    assert used(project, env={"VIRTUAL_ENV": str(six)}) == [(six, "activated")]
    (project.root / ".venv").symlink_to(packages)
    assert used(project, env={"VIRTUAL_ENV": str(six)}) == [(packages, "in the project")]


def test_factlints_own_environment_is_not_taken_for_the_projects(project, tmp_path):
    project.write({"a.py": "", "requirements.txt": "pyyaml\nrich\nflask\n"})
    ours = Path(FACTLINT).parents[1]
    assert used(project, env={"VIRTUAL_ENV": str(ours), "PATH": path_with(ours)}) == []
    project.write({"requirements.txt": "pytest\n"})
    assert used(project, env={"VIRTUAL_ENV": str(ours)}) == [(ours, "activated")]

    of_tool = make_environment(tmp_path / "tool")
    (of_tool / "uv-receipt.toml").touch()
    assert used(project, env={"VIRTUAL_ENV": str(of_tool)}) == []


def test_nor_is_the_one_that_pre_commit_lives_in(project, tmp_path):
    project.write({"a.py": ""})
    home = make_environment(tmp_path / "tools")
    (home / "bin/pre-commit").touch()
    inside = {"PRE_COMMIT": "1", "PATH": path_with(home)}
    assert used(project, env=inside) == []
    assert used(project, env={**inside, "VIRTUAL_ENV_PROMPT": "tools"}) == [(home, "on the PATH")]


def test_a_system_interpreter_counts_in_ci_once_it_holds_the_packages(project, tmp_path):
    prefix = tmp_path / "toolcache"
    site = prefix / "lib/python3.12/site-packages"
    site.mkdir(parents=True)
    (prefix / "bin").mkdir()
    (prefix / "bin/python3.12").touch()
    (prefix / "bin/python").symlink_to("python3.12")
    project.write(USES_SIX)
    ci = {"CI": "true", "PATH": path_with(prefix)}

    assert used(project, env=ci) == []
    install(Path(sys.prefix), "--target", site, "six")
    assert used(project, env=ci) == [(prefix, "on the PATH in CI")]
    assert used(project, env={**ci, "CI": ""}) == []
    assert places(project, "--python", "python", env={**ci, "CI": ""}) == ["a.py:3"]


def test_copied_from_a_container(project, six, tmp_path):
    project.write({**USES_SIX, "src/cart/__init__.py": "", "b.py": "import cart\n"})
    copy = shutil.copytree(six, tmp_path / "venv", symlinks=True)
    (site,) = copy.glob("lib/*/site-packages")
    (site / "__editable___cart_finder.py").write_text("MAPPING = {'cart': '/app/src/cart'}\n")
    (copy / "bin/python").unlink()
    (copy / "bin/python").symlink_to("/container/bin/python")
    bare = shutil.copytree(site, tmp_path / "deps")
    (bare / "speedups.cpython-312-x86_64-linux-gnu.so").touch()

    for named in (copy, copy / "bin/python", site, bare):
        assert places(project, "--python", named) == ["a.py:3"], named
    assert checked(project, "--python", bare)["environments"][0]["python"] == "3.12"


def test_named_by_option_or_setting(project, six, packages):
    project.write({**USES_SIX, "factlint.toml": 'python = "envs/six"\n'})
    assert "not a Python environment" in refusal(project, "check")
    (project.root / "envs").mkdir()
    (project.root / "envs/six").symlink_to(six)
    assert used(project, cwd="envs") == [(six, "named")]
    assert checked(project, "--python", packages)["environments"][0]["path"] == str(packages)
    assert "not a Python environment" in refusal(project, "check", "--python", "a.py")
