"""The names given to tox and nox."""

import pytest

TOX_INI = """
    [tox]
    envlist = py3{10-13}-django{42, 51}, docs
    [testenv]
    deps =
        !fast,cov: coverage
    [testenv:{lint,type_check}]
"""
TOX_TOML = """
    [tool.tox]
    env_list = ["3.12", "py310-django42", "docs", "cov", "fast"]
    [tool.tox.env.lint]
    [tool.tox.env.type_check]
"""
NOXFILE = """
    import nox

    @nox.session(python=["3.11", "3.12"])
    @nox.parametrize("django", ["5.1"])
    def tests(session, django):
        session.run("pytest")

    @nox.session(name="docs-live")
    def serve(session): ...

    def helper(): ...
"""


@pytest.mark.parametrize("settings", [{"tox.ini": TOX_INI}, {"pyproject.toml": TOX_TOML}])
def test_tox_environments(project, settings):
    script = """
        tox -e lint,docs,type_check -- -e other
        tox run -e py314-django52-cov -e pypy3.10-fast -e 3.13t -e ALL
        tox -e "py$V-other" -c other.ini -e other || true
        uvx tox -re docs,linting  # expect: unknown-target
        python -m tox -e py312-flask  # expect: unknown-target
    """
    report = project.edit({"ci.sh": script}, settings)

    assert report.findings[0].suggestions[0] == "lint"


def test_nox_sessions(project):
    script = """
        nox -s tests tests-3.12 "tests-3.11(django='5.1')" docs-live -p 3.12 -- -s other
        nox -Rs tests serve  # expect: unknown-target
        uv run nox --session helper  # expect: unknown-target
        nox -s tests-slow  # expect: unknown-target
    """
    project.edit({"ci.sh": script}, {"noxfile.py": NOXFILE})


def test_a_rename_strands_its_commands(project):
    agents = """
        Run `tox -e docs`.  <!-- expect: unknown-target -->

        Run `nox -s docs-live`.  <!-- expect: unknown-target -->
    """
    before = {"tox.ini": TOX_INI, "noxfile.py": NOXFILE, "AGENTS.md": agents}
    after = {name: before[name].replace("docs", "site") for name in ("tox.ini", "noxfile.py")}
    project.edit(after, before)


@pytest.mark.parametrize(
    "files",
    [
        {"tox.ini": "[tox]\nenvlist = {[base]envs}\n", "noxfile.py": "import nox, sessions\n"},
        {
            "tox.ini": "[tox]\nrequires = tox-extra-envs\n",
            "noxfile.py": "import nox\nnox.session(name='a')(print)\n",
        },
        {
            "tox.ini": "[tox]\n",
            "toxfile.py": "",
            "noxfile.py": "import nox\nfor n in 'ab':\n  @nox.session(name=n)\n  def f(s): ...\n",
        },
    ],
)
def test_names_that_are_made_at_run_time_pass(project, files):
    project.edit({"ci.sh": "tox -e other\nnox -s other\n"}, files)
