"""Makefiles, justfiles, scripts and manifests."""

FILES = {"tools/gen.py": "", "backend/manage.py": "", "requirements/base.txt": "", "README.md": ""}


def test_makefile(project):
    makefile = """
        TOOLS := tools
        PYTHON ?= $(shell which python3)
        include common.mk
        -include local.env
        define HELP
        not: a rule
        endef
        .PHONY: all lint
        all: gen lint  # expect: unknown-target
        gen: tools/gen.py report.txt FORCE | tools
        \t@$(PYTHON) $(TOOLS)/gen.py
        \t$(PYTHON) $(TOOLS)/gem.py  # expect: missing-path
        \tcd backend && \\
        \t  python manage.py
        \tpython manage.py  # expect: missing-path
        \t-python optional.py
        \t$(MAKE) shared nothing  # expect: unknown-target
        report.txt: tools/report.py  # expect: missing-path
        \tpip install -r frozen.txt
        freeze:
        \tpip freeze > frozen.txt
        """
    common = "shared:\n\tpython tools/shared.py  # expect: missing-path\n"
    project.edit({"Makefile": makefile, "common.mk": common}, FILES)


def test_a_makefile_that_computes_its_rules_can_have_any_target(project):
    project.edit(
        {
            "a/Makefile": "%:\n\t@echo $@\nall: html\n",
            "b/Makefile": "$(foreach n,x,$(eval $(call rule,$(n))))\nall: x\n",
            "c/Makefile": "include $(SDK)/rules.mk\nall: flash\n",
        }
    )


def test_justfile(project):
    justfile = """
        import 'more.just'
        folder := "tools"
        alias g := generate  # expect: unknown-target
        gen target="a: b": (shared "x") && tidy  # expect: unknown-target
            python {{folder}}/gen.py {{target}}
            @python {{ folder }}/gem.py  # expect: missing-path
            python {{target}}/x.py
        serve:
            #!/usr/bin/env bash
            cd backend
            python manage.py
            python tools/gen.py  # expect: missing-path
        other:
            #!/usr/bin/env python
            python = "x.py"
        [no-cd]
        here:
            python local.py
        """
    project.edit({"justfile": justfile, "more.just": "shared name:\n  true\n"}, FILES)


def test_a_script_is_held_to_the_folder_that_it_chooses(project):
    script = """
        #!/bin/bash
        python manage.py migrate
        python elsewhere.py
        pip install -r requirements-dev.txt  # expect: missing-path
        python tools/gem.py  # expect: missing-path
        HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
        source "$HERE/common.sh"  # expect: missing-path
        cd "$(dirname "$0")/.."
        python tools/gen.py
        python manage.py  # expect: missing-path
        cd "$1"
        python anything/else.py
        """
    project.edit({"bin/release": script}, {**FILES, "requirements.txt": ""})


def test_manifests(project):
    project.edit(
        {
            "pyproject.toml": """
                [project]
                name = "shop"
                version = "1"
                readme = "readme.md"  # expect: missing-path
                license-files = ["LICEN[CS]E*"]
                [tool.setuptools]
                packages = [
                    "backend",
                    "backend.api",  # expect: missing-path
                ]
                [tool.pytest.ini_options]
                testpaths = ["tools", "test"]  # expect: missing-path
                [tool.pdm.scripts]
                gen = "python gen.py"  # expect: missing-path
                """,
            "requirements/dev.txt": """
                -r base.txt
                -c https://example.com/pins.txt
                -r requirements/base.txt  # expect: missing-path
                """,
            "tox.ini": """
                [testenv]
                commands =
                    py311: python {toxinidir}/tools/gen.py {posargs}
                    pytest {posargs:tests}
                """,
            "package.json": '{"scripts": {"a": "npm run b",\n"b": "node tools/b.js"}}',
            ".pre-commit-config.yaml": """
                repos:
                  - repo: local
                    hooks:
                      - {id: a, name: a, language: system, entry: python tools/gen.py}
                      - {id: b, name: b, language: script, entry: check}  # expect: missing-path
                      - {id: c, name: c, language: fail, entry: python no.py}
                """,
        },
        FILES,
        also=[("package.json", 2, "missing-path"), ("tox.ini", 4, "missing-path")],
    )


def test_any_setting_must_follow_a_file_that_moves(project):
    settings = """
        # tools/gen.py is generated
        [tool.ruff.lint.per-file-ignores]
        "tools/gen.py" = ["E501"]  # expect: missing-path
        "tools/old.py" = ["E501"]
        """
    before = {"pyproject.toml": settings, "tools/gen.py": "print(1)\n", "tools/old.py": "pass\n"}
    after = {"tools/gen.py": None, "tools/old.py": None, "tools/make.py": "print(1)\n"}
    (finding,) = project.edit(after, before).findings
    assert finding.suggestions == ("tools/make.py",)


def test_a_real_path_that_is_rewritten_must_still_be_real(project):
    script = """
        convert --input tools/{0}.py
        convert --output tools/{0}_out.py
        cp README.md tools/{0}_copy.py
        convert tools/{0}_made.py
        """
    outputs = {f"tools/gen_{name}.py": "" for name in ("out", "copy", "made")}
    before = {**FILES, **outputs, "a.sh": script.format("gen")}
    after = {"a.sh": script.format("new"), "tools/gen.py": "open('new_made.py', 'w')"}
    (finding,) = project.edit(after, before, also=[("a.sh", 1, "missing-path")]).findings
    assert finding.suggestions == ("tools/gen.py",)


def test_files_saved_on_windows_read_the_same(project):
    texts = {
        "Makefile": "all:\n\tpython \\\n\t  a.py\n",
        "justfile": "all:\n  true\n  python a.py\n",
        "Dockerfile": "FROM x\nCOPY README.md \\\n  a.py /\n",
    }
    saved = {name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in texts.items()}
    project.edit(saved, FILES, also=[(name, 3, "missing-path") for name in texts])


def test_a_manifest_that_is_test_data_may_name_anything(project):
    manifest = '[project]\nname = "a"\nversion = "1"\nreadme = "README.md"'
    project.edit(
        {
            "tests/fixtures/demo/pyproject.toml": manifest,
            "demo/pyproject.toml": f"{manifest}  # expect: missing-path",
        }
    )
