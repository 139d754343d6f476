"""docs/migrating.md, run as it is written."""

import random
import re

import pytest

from support.cli import CHECKOUT
from support.environments import make_environment
from support.project import Project

PAGE = CHECKOUT.joinpath("docs/migrating.md").read_text(encoding="utf-8")
CHANGE = re.compile(r"(?m)^-(.*  # ([\w-]+)\n)((?:\+.*\n)+)")
RULES = [change[2] for change in CHANGE.finditer(PAGE)]


def fences(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGE)


def migrated(left_out, folder=""):
    def choose(change):
        return f" {change[1]}" if change[2] in left_out else change[3]

    texts = (re.sub(r"(?m)^[ +]", "", CHANGE.sub(choose, diff)) for diff in fences("diff"))
    return {folder + text.split()[1]: text for text in texts}


@pytest.fixture
def project(tmp_path):
    environment = make_environment(tmp_path / "environment")
    site = next(environment.glob("**/site-packages"))
    for name, text in {
        "parcel/__init__.py": fences("python")[0],
        "parcel-2.0.dist-info/METADATA": "Name: parcel\nVersion: 2.0\n",
        "parcel-2.0.dist-info/RECORD": "parcel/__init__.py,,\n",
    }.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    project = Project(tmp_path / "project", environment)
    project.commit({".factlint/rules/parcel-2.toml": fences("toml")[0]})
    return project


def test_leaving_out_any_rules_gives_exactly_their_findings(project):
    assert len(set(RULES)) == 12
    chooser = random.Random(5)
    choices = [[], RULES, *([rule] for rule in RULES)]
    choices += [chooser.sample(RULES, k) for k in range(2, 12) for _ in range(3)]
    for number, left_out in enumerate(choices):
        project.write(migrated(left_out, f"attempt_{number}/"))

    findings = project.report().findings

    for number, left_out in enumerate(choices):
        own = [f.rule for f in findings if f.span.path.startswith(f"attempt_{number}/")]
        assert sorted(own) == sorted(f"migration/parcel-2/{rule}" for rule in left_out)
    assert len(findings) == sum(map(len, choices))


def test_the_commands_say_what_the_page_shows(project):
    project.commit(migrated(RULES))
    python = ("--python", str(project.python))
    command, _, shown = fences("console")[0].partition("\n")

    assert project.run("rules", "test", *python).returncode == 0
    assert "on  parcel-2" in project.run("rules", "list", *python).stdout
    before = project.run(*command.split()[2:], *python).stdout
    project.write({"pyproject.toml": fences("toml")[1]})
    after = project.run(*command.split()[2:], *python).stdout

    assert before.startswith(shown)
    assert "11 errors, 1 warning;" in before
    assert "12 errors;" in after
