import dataclasses
import os
import subprocess

import pytest

from factlint.plugins import load_plugins
from factlint.settings import Settings
from support.cli import CHECKOUT, FAULT, refusal
from support.project import FACTLINT


@pytest.mark.parametrize(
    "arguments", ["", "chek", "check --format xml", "check --all --base main", "init"]
)
def test_bad_usage(project, arguments):
    assert "usage:" in refusal(project, *arguments.split())


def test_options_may_stand_between_paths(project):
    project.write({"a.py": FAULT, "b.py": FAULT})
    assert "2 errors" in project.run("check", "a.py", "--format", "text", "b.py").stdout


def test_bad_settings_are_all_named(project):
    project.write({"pyproject.toml": '[tool.factlint]\nexclud = []\nengine = "mypy"\n'})
    said = refusal(project, "check")
    assert "did you mean exclude?" in said and "engine must be one of 'ty', 'pyright'" in said


def test_a_misspelt_rule_in_the_settings_is_refused(project):
    project.write({"factlint.toml": '[severity]\nunknown-atribute = "off"\n'})
    assert "did you mean unknown-attribute?" in refusal(project, "check")


def test_every_setting_is_documented():
    page = (CHECKOUT / "docs/settings.md").read_text(encoding="utf-8")
    keys = [field.name.replace("_", "-") for field in dataclasses.fields(Settings)]
    assert [key for key in keys if f"`{key}" not in page] == []


def test_a_failure_of_its_own_exits_3_and_leaves_a_log(project):
    project.commit({"a.py": ""})
    (project.root / ".git/index").write_bytes(b"damaged")
    done = project.run("check")
    assert (done.returncode, done.stdout) == (3, "")
    assert "git ls-files failed" in done.stderr and "Traceback" not in done.stderr
    with open(done.stderr.split()[-1]) as log:
        assert "Traceback" in log.read()


def test_a_reader_that_leaves_early_changes_nothing(project):
    project.write({"a.py": FAULT})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([FACTLINT, "check"], cwd=project.root, stdout=writer, stderr=-1)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_explain(project, tmp_path):
    rule = load_plugins().rules["unknown-module"]
    assert rule.explanation.strip() in project.run("explain", rule.name, cwd=tmp_path).stdout
    assert rule.summary in project.run("explain").stdout
    assert "did you mean unknown-module?" in refusal(project, "explain", "unknown-modules")


@pytest.mark.usefixtures("venv")
def test_doctor(project):
    done = project.run("doctor")
    assert done.returncode == 0, done.stdout
    assert "ok   environment: .venv" in done.stdout and "ok   planted fault" in done.stdout
    assert project.git("status", "--short") == ""

    project.write({"factlint.toml": 'exclude = ["*.py"]\n'})
    (project.root / ".venv").unlink()
    done = project.run("doctor")
    assert done.returncode == 1
    assert "FAIL environment" in done.stdout and "FAIL planted fault" in done.stdout
