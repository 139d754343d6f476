def pyproject(required):
    return {"pyproject.toml": f'[project]\nname = "a"\nrequires-python = "{required}"\n'}


def test_raising_the_floor_strands_what_runs_the_project(project):
    before = {
        **pyproject(">=3.9"),
        ".python-version": "3.10.4\n",
        "Dockerfile": """
            FROM python:3.9 AS docs
            RUN pip install mkdocs
            FROM python:3.10-slim AS base
            FROM base
            RUN pip install -e ".[server]"
        """,
        ".github/workflows/ci.yml": """
            on: push
            jobs:
              test:
                runs-on: ubuntu-latest
                strategy:
                  matrix:
                    python:
                      - "3.10"  # expect: unsupported-python
                      - "3.11"
                steps:
                  - uses: actions/setup-python@v5
                    with:
                      python-version: ${{ matrix.python }}
                  - run: pip install . && pytest
              spelling:
                runs-on: ubuntu-latest
                steps:
                  - uses: actions/setup-python@v5
                    with:
                      python-version: "3.9"
                  - run: pipx run codespell
        """,
        ".gitlab-ci.yml": """
            image: python:3.14  # expect: unsupported-python
            test:
              script: [uv sync]
        """,
    }
    also = [(".python-version", 1, "unsupported-python"), ("Dockerfile", 3, "unsupported-python")]
    report = project.edit(pyproject(">=3.11.2,<3.14"), before, also, rules=("unsupported-python",))

    assert {finding.suggestions for finding in report.findings} == {("3.11",)}


def test_an_image_of_another_program_may_be_older(project):
    image = 'FROM python:3.9\nCOPY app ./app\nCMD ["python", "-m", "app"]\n'
    after = {"Dockerfile": image, "mock/Dockerfile": image}
    also = [("Dockerfile", 1, "unsupported-python")]
    project.edit(after, pyproject(">=3.11"), also, rules=("unsupported-python",))


def test_versions_that_are_stated_twice(project):
    stated = """
        [project]
        name = "My-App"
        version = "1.2.0"  # warn: contradicted-version
        requires-python = ">=3.10"
        [tool.ruff]
        target-version = "py310"
    """
    before = {"pyproject.toml": stated, "src/my_app/__init__.py": '__version__ = "1.2.0"'}
    rules = ("contradicted-version",)
    project.edit({"src/my_app/__init__.py": '__version__ = "1.3.0"'}, before, rules=rules)

    raised = stated.replace("  # warn: contradicted-version", "").replace(
        '"py310"', '"py311"  # warn: contradicted-version'
    )
    project.edit({"pyproject.toml": raised}, rules=rules)
