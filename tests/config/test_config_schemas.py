import json
import os

RULES = ("unknown-schema-key", "invalid-config-value", "malformed-config")


def test_pyproject_and_its_tool_tables(project):
    pyproject = """
        [project]
        name = "app"
        version = "1"
        python-requires = ">=3.11"  # expect: unknown-schema-key
        keywords = "one"  # expect: invalid-config-value

        [tool.ruff]
        target-version = "py3.11"  # expect: invalid-config-value
        [tool.ruff.lint]
        line-length = 100  # expect: unknown-schema-key
        select = ["E", "NOPE1"]  # warn: invalid-config-value

        [tool.black]
        line_length = 100
        target-version = ["py329"]

        [tool.mypy]
        no_warn_no_return = true
        strict_mode = true  # expect: unknown-schema-key

        [tool.pytest.ini_options]
        test_paths = ["tests"]  # expect: unknown-schema-key
        some_plugin_option = 1

        [tool.unheard-of]
        anything = 1
    """
    report = project.edit({"pyproject.toml": pyproject}, rules=RULES)

    suggested = {finding.claim: finding.suggestions[:1] for finding in report.findings}
    assert suggested["line-length"] == ("tool.ruff.line-length",)
    assert suggested["python-requires"] == ("requires-python",)
    assert suggested["test_paths"] == ("testpaths",)


def test_workflows_compose_and_pre_commit(project):
    files = {
        ".github/workflows/ci.yml": """
            on: [push]
            permissions:
              contents: read-only  # expect: invalid-config-value
            jobs:
              test:
                runs-on: ubuntu-latest
                timeout-minutes: ${{ vars.LIMIT }}
                timeout: 5  # expect: unknown-schema-key
                steps:
                  - run: make
                    retries: 3  # expect: unknown-schema-key
              shared:
                uses: org/repo/.github/workflows/a.yml@v1
        """,
        ".gitlab-ci.yml": """
            .base:
              script: [make]
            test:
              script: !reference [.base, script]
              allow_fail: true  # expect: unknown-schema-key
        """,
        "compose.yaml": """
            x-shared: &shared
              image: redis
              tty: yes
            services:
              cache:
                <<: *shared
                ports: !reset null
                health_check: {}  # expect: unknown-schema-key
                depends_on:
                  db:
                    condition: service_ready  # expect: invalid-config-value
        """,
        ".pre-commit-config.yaml": """
            repos:
              - repo: local
                hooks:
                  - id: a
                    pass_files: false  # expect: unknown-schema-key
                    stages: [pre-push, pre-deploy]  # expect: invalid-config-value
        """,
    }
    project.edit(files, rules=RULES)


def test_a_key_that_the_installed_tool_spells_passes(project, tmp_path):
    site = tmp_path / "env/lib/python3.11/site-packages"
    (site / "ruff-99.0.dist-info").mkdir(parents=True)
    (site / "ruff-99.0.dist-info/RECORD").write_text("../../../bin/ruff,,\n")
    (tmp_path / "env/bin").mkdir()
    (tmp_path / "env/bin/ruff").write_bytes(b"\0line-lengthbrand-new-optionsrc\0")
    ruff = """
        brand-new-option = true
        invented-option = true  # expect: unknown-schema-key
    """
    project.edit({"ruff.toml": ruff}, rules=RULES, python=str(tmp_path / "env"))


def test_a_key_that_a_missing_tool_may_have_gained_only_warns(project, monkeypatch, tmp_path):
    pyproject = """
        [dependency-groups]
        lint = ["ruff>=99"]

        [tool.ruff]
        line-length-of-tables = 1  # warn: unknown-schema-key
        output-format = "holograph"  # warn: invalid-config-value
        line_length = 1  # expect: unknown-schema-key
        quote-style = "single"  # expect: unknown-schema-key

        [tool.mypy]
        strict_mode = true  # expect: unknown-schema-key
        zygote = true  # warn: unknown-schema-key

        [tool.uv]
        exclude-newer-wheels = true
    """
    (tmp_path / "uv").write_bytes(b"\0exclude-newer-wheels\0")
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    project.edit({"pyproject.toml": pyproject}, rules=RULES)


def schema(*names):
    properties = {name: {"$ref": "parts.json#/level"} for name in names}
    return json.dumps({"properties": properties, "additionalProperties": False})


def test_local_schemas_in_both_directions(project):
    before = {
        "factlint.toml": '[schemas]\n"conf/*.toml" = "schemas/app.json"\n',
        "schemas/app.json": schema("level", "old", "token"),
        "schemas/parts.json": '{"level": {"enum": ["low", "high"]}}',
        "conf/a.toml": 'level = "low"\nold = "low"  # expect: unknown-schema-key\n',
    }
    after = {
        "schemas/app.json": schema("level", "token"),
        "b.yaml": """
            # yaml-language-server: $schema=schemas/app.json
            level: medium  # expect: invalid-config-value
            token: hunter2  # expect: invalid-config-value
        """,
        "c.json": '{"$schema": "./schemas/app.json",\n "levels": "low"}',
        "d.json": '{"$schema": "./schemas/remote.json", "a": 1}',
        "schemas/remote.json": '{"$ref": "https://example.invalid/schema.json"}',
    }
    report = project.edit(after, before, [("c.json", 2, "unknown-schema-key")], rules=RULES)

    assert "hunter2" not in repr(report)
    assert [entry.path for entry in report.unchecked] == ["d.json"]


def test_only_a_change_that_breaks_a_file_is_blamed(project):
    before = {"a.yaml": "a: 1\n", "old.toml": "a = \n", "load.py": "json.load(open('b.json'))"}
    after = {
        "a.yaml": "a: 1\nrun: echo status: ok  # expect: malformed-config\n",
        "old.toml": "b = 1\na = \n",
        "b.json": '{"a": 1,}',
        "tsconfig.json": '{"a": 1, /* fine */}',
        "lines.json": "{}\n{}\n",
        "chart/a.yaml": "{{- if .Values.on }}\na: 1\n{{- end }}\n",
        "tests/data/a.json": "{",
    }
    report = project.edit(after, before, [("b.json", 1, "malformed-config")], rules=RULES)

    assert "mapping values are not allowed" in report.findings[0].message
