"""The shell reader, through the steps of a workflow."""

import textwrap

import pytest

FILES = {
    "pyproject.toml": """
        [project]
        name = "shop"
        version = "1"
        [project.optional-dependencies]
        fast_json = []
        [dependency-groups]
        lint = []
        """,
    "shop/__init__.py": "",
    "shop/seed.py": "",
    "shop/web.py": "app = object()\n",
    "tests/test_cart.py": """
        class Base:
            def test_shared(self): ...
        class TestCart(Base):
            def test_total(self): ...
        """,
    "tools/größe neu.py": "",
    "tools/gen.py": "open('tools/stamped.py', 'w')\n",
    "tools/ci.sh": "",
    "requirements.txt": "",
    "Makefile": "include mk/*.mk\nENVS := a b\n$(addprefix up-,$(ENVS)):\nshow-%:\n",
    "mk/lint.mk": "lint tidy:\n",
    "justfile": "alias t := test\ntest:\n  true\ndeploy env='a:b':\n  true\nmod db\n",
    "web/package.json": '{"scripts": {"build:prod": "true"}}',
    "compose.yaml": "services:\n  db:\n    image: postgres\n",
    ".gitignore": "dist/\n",
}

# The rule, a command that breaks it, and the nearest that does not.
TWINS = [
    ("missing-path", "python tools/Gen.py", "python tools/gen.py out/new.txt"),
    ("missing-path", "python 'tools/größe alt.py'", "python 'tools/größe neu.py'"),
    ("missing-path", "sudo -u me env A=1 bash -e tools/cd.sh", "sudo env A=1 bash tools/ci.sh"),
    ("missing-path", "uv run --with x python -u gen.py", "uv run --directory tools gen.py"),
    ("missing-path", "poetry run ./ci.sh", "(cd tools && poetry run ./ci.sh); ./tools/ci.sh"),
    ("missing-path", "cd tools; python tools/gen.py", "pushd web; popd; python tools/gen.py"),
    ("missing-path", "cd frontend", "git clone https://example.com/frontend.git; cd frontend"),
    ("missing-path", 'D=tools; python "$D/x.py"', 'python "$D/x.py" tools/<name>.py'),
    ("missing-path", "bash -c 'python x.py'", "echo pass > x.py; bash -c 'python x.py'"),
    (
        "missing-path",
        "pip install -qr dev.txt",
        "if [ -f dev.txt ]; then pip install -r dev.txt; fi",
    ),
    (
        "missing-path",
        "python get.py || exit 1",
        "curl -O https://example.com/get.py; python get.py",
    ),
    ("missing-path", "python tools/stamped.py", "python tools/gen.py; python tools/stamped.py"),
    ("missing-path", "cat out.log", "pytest; cat out.log; cat gone.py || true; sh dist/a.sh"),
    ("missing-path", "sh kit/setup.sh", "tar xzf $ARCHIVE; sh kit/setup.sh"),
    ("missing-path", "pytest -q tests/unit", "pytest --junitxml out.xml tests/test_*.py"),
    ("missing-path", "ruff check --fix shop src", "shellcheck -x -s bash tools/ci.sh"),
    ("missing-path", "lint --config lint.toml", "lint --output lint.toml"),
    ("missing-path", "sed -i s/a/b/ VERSION.txt", "sed -i s/a.b/c.d/ requirements.txt"),
    (
        "unknown-test",
        "pytest tests/test_cart.py::TestCart::test_sum",
        "pytest tests/test_cart.py::TestCart::test_shared[a::b]",
    ),
    ("unrunnable-module", "python -m shop.seeds", "python -m shop.seed; python -m build"),
    ("unrunnable-module", "coverage run -m shop", "coverage run -m pytest"),
    ("unrunnable-module", "uvicorn shop.web:api", "uvicorn shop.web:app --host db:x"),
    ("unknown-extra", "pip install -e '.[json]'", "pip install -e .[fast-json] httpx[http2]"),
    ("unknown-extra", "uv sync --extra lint", "uv sync --group lint"),
    ("unknown-extra", "poetry install --with lint,docs", "poetry install --only main,lint"),
    ("unknown-target", "make up-c", "make -j 4 A=1 up-b show-x tidy"),
    ("unknown-target", "make tests", "make requirements.txt"),
    ("unknown-target", "just test deplo", "just t deploy live; just db::migrate; just --list"),
    ("unknown-target", "npm --prefix web run build", "cd web; npm run build --if-present"),
    ("unknown-target", "cd web; yarn build:dev", "cd web; yarn build:prod; yarn eslint"),
    ("unknown-service", "docker compose up -d redis", "docker compose exec -T db sh tools/a.sh"),
]


def workflow(scripts):
    jobs = (
        f"j{n}:\n  runs-on: x\n  steps:\n  - run: |\n      {s}\n" for n, s in enumerate(scripts)
    )
    return {".github/workflows/ci.yml": "on: push\njobs:\n" + textwrap.indent("".join(jobs), "  ")}


def test_each_false_command_is_reported(project):
    project.edit(workflow(f"{bad}  # expect: {rule}" for rule, bad, _ in TWINS), FILES)


def test_their_valid_twins_pass(project):
    report = project.edit(workflow(good for _, _, good in TWINS), FILES)
    assert not report.unchecked


def test_a_finding_points_at_the_word_and_offers_the_real_one(project):
    line = "echo é; uv run python scripts/gen.py  # expect: missing-path"
    (finding,) = project.edit(workflow([line]), FILES).findings
    assert (finding.span.column, finding.span.end_column) == (31, 45)
    assert finding.suggestions[0] == "tools/gen.py"


@pytest.mark.parametrize(
    ("command", "rule", "change"),
    [
        ("python tools/gen.py", "missing-path", {"tools/gen.py": None}),
        ("anything --list requirements.txt", "missing-path", {"requirements.txt": None}),
        ("python -m shop.seed", "unrunnable-module", {"shop/seed.py": None}),
        ("gunicorn shop.web:app", "unrunnable-module", {"shop/web.py": "api = 1\n"}),
        ("pytest tests/test_cart.py::TestCart", "unknown-test", {"tests/test_cart.py": ""}),
        ("make tidy", "unknown-target", {"mk/lint.mk": "lint:\n"}),
        ("make up-b", "unknown-target", {"Makefile": FILES["Makefile"].replace("a b", "a")}),
        ("just test", "unknown-target", {"justfile": "check:\n  true\n"}),
        (
            "uv sync --group lint",
            "unknown-extra",
            {"pyproject.toml": "[project]\nname = 'shop'\nversion = '1'"},
        ),
        (
            "docker compose up db",
            "unknown-service",
            {"compose.yaml": "services:\n  pg:\n    image: a"},
        ),
    ],
)
def test_an_edit_elsewhere_strands_a_command(project, command, rule, change):
    project.edit(change, {**FILES, **workflow([f"{command}  # expect: {rule}"])})


def test_what_cannot_be_parsed_is_listed_as_unchecked(project):
    report = project.edit({"run.sh": "if true; then (\n"}, FILES)
    assert [entry.path for entry in report.unchecked] == ["run.sh"]


def test_other_package_managers_run_scripts_and_programs(project):
    commands = [
        "yarn lint  # expect: unknown-target",
        "pnpm run check  # expect: unknown-target",
        "bun run devs  # expect: unknown-target",
        *("yarn dev", "yarn tsc", "bun run vite", "bun test", "yarn eslint"),
    ]
    scripts = '{"scripts": {"dev": "", "lint": "", "test": "", "eslint": ""}}'
    after = '{"scripts": {"dev": ""}, "devDependencies": {"eslint": "9"}}'
    project.edit({"package.json": after, **workflow(commands)}, {"package.json": scripts})


def test_after_a_build_only_a_slip_of_a_real_name_is_missing(project):
    commands = [
        "generate && cat notes/releases.md  # expect: missing-path",
        "generate && cat notes/release.md notes/summary.md notes/release_new.md",
    ]
    before = {"notes/release.md": "", "tool.py": "NAME = 'release_new'\n"}
    project.edit(workflow(commands), before)


def test_an_option_whose_value_is_left_out(project):
    recipes = (
        "test:\n"
        "\tpytest --cov --cov-report term tests\n"
        "\tpytest --cov --cov-report=term tests/test_b.py  # expect: missing-path\n"
    )
    project.edit({"Makefile": recipes}, {"tests/test_a.py": ""})
