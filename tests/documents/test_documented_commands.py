"""Commands in instruction files and other Markdown."""

RULES = ("missing-path", "unknown-target", "unknown-test", "unrunnable-module")
PROJECT = {
    "Makefile": "check:\n\ttrue\n",
    "tools/seed.py": "",
    "tests/test_cart.py": "def test_total(): ...\n",
    "web/package.json": '{"scripts": {"dev": "vite"}}',
}


def test_an_instruction_files_commands(project):
    agents = """
        - `make check`, `python tools/seed.py`, `pytest tests/test_cart.py::test_total`
        - `make verify` expect: unknown-target
        - `pytest tests/test_cart.py::test_totals` expect: unknown-test
        - `npm run dev`
        - `make <target>`, `pytest tests/test_foo.py`, `python script.py`, `python mytool.py`
        - `pytest tests/test_cart.py::test_name`

        1. Then:
           ```console
           $ python scripts/seed.py \\
               --all  # output is not a command, whatever it says
           python scripts/other.py
           ```

        ```bash
        cd web
        npm run build  # expect: unknown-target
        ```

        ```python
        make = python / "no.py"
        ```
        """
    also = [("AGENTS.md", 10, "missing-path")]

    report = project.edit({"AGENTS.md": agents}, PROJECT, also, rules=RULES)

    seed = report.findings[2]
    assert (seed.span.column, seed.suggestions[0]) == (13, "tools/seed.py")


def test_other_pages_may_describe_the_readers_project(project):
    readme = """
        ```sh
        python train.py
        python myproject/run.py
        python tools/sow.py  # expect: missing-path
        make verify  # expect: unknown-target
        ```
        """
    after = {"README.md": readme, "docs/usage.md": "`python tools/sow.py`, `make verify`\n"}
    after["docs/contributing.md"] = "`make verify` expect: unknown-target\n"
    project.edit(after, PROJECT, rules=RULES)


def test_a_rename_strands_every_page_but_the_changelog(project):
    page = "`python tools/seed.py` expect: missing-path\n\n`make check` expect: unknown-target\n"
    before = {**PROJECT, "docs/usage.md": page, "GEMINI.md": page, "CHANGELOG.md": "`make check`"}
    after = {"Makefile": "verify:\n\ttrue\n", "tools/seed.py": None}
    project.edit(after, before, rules=RULES)


def test_commands_in_an_indented_block(project):
    page = "# Tests\n\nRun:\n\n    make check  # expect: unknown-target\n\nOr:\n\n    make lint\n"
    before = {"Makefile": "check:\nlint:\n", "docs/tests.md": page}
    project.edit({"Makefile": "verify:\nlint:\n"}, before)


def test_a_service_that_the_reader_is_to_uncomment(project):
    readme = """
        Run `docker compose run seed`.

        Run `docker compose run worker`.  <!-- expect: unknown-service -->
    """
    compose = "services:\n  db:\n    image: postgres\n  # seed:\n  #   image: app\n"
    project.edit({"README.md": readme, "compose.yaml": compose})


def test_any_page_is_held_to_a_command_that_it_had_right(project):
    page = """
        Start with `make {}`.  <!-- expect: unknown-target -->

        In your own project, run `make {}`.
    """
    before = {"Makefile": "database:\n", "docs/start.md": page.format("database", "database")}
    project.edit({"docs/start.md": page.format("database_main", "html")}, before)


def test_prose_that_denies_a_command_claims_nothing(project):
    agents = """
        - There is no `make format` or `make fmt`; use `make check`.
        - Use `make check`, not `make checks`, and instead of `make unit`.
        - Do not run `make deploy`. We don't have a `make docs` target.
        - `make old` was removed, and `python tools/gone.py` no longer exists.
        - In the infra repository, run `make apply`.
        - `Cart.empty()` was removed. Python 3.8 and 3.9 are no longer supported.
        - Never commit without `make verify`. expect: unknown-target
        - Don't forget to run `make verify`. expect: unknown-target
        - If it is not there, run `make verify`. expect: unknown-target
        - `make verify` is not slow. expect: unknown-target
        - Call `Cart.empty()`. expect: stale-instruction

        ```sh
        # Wrong:
        make build
        # Right:
        make verify  # expect: unknown-target
        ```

        ```sh
        git clone https://example.com/libzork.git && cd libzork
        make install
        ```

        ```sh
        git clone https://example.com/shop.git && cd shop
        make install  # expect: unknown-target
        ```
        """
    before = {
        **PROJECT,
        "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.11"\n',
        "cart.py": "class Cart: ...\n",
    }
    project.edit({"AGENTS.md": agents}, before)


def test_a_description_after_a_command_is_no_part_of_it(project):
    agents = """
        ```sh
        make check - run the linters, then the tests
        make check      Run the tests
        make check -> all is well
        make check (slow)
        make verify - run the tests  # expect: unknown-target
        make check verify  # expect: unknown-target
        ```
        """
    project.edit({"AGENTS.md": agents}, PROJECT, rules=RULES)


def test_an_example_or_a_request_need_not_be_true_but_can_go_stale(project):
    agents = """
        - Add a target such as `make seed`. Run `make format` if it exists.
        - Create `tools/move.py`, and run it with `python tools/move.py`.
        - You could add `Cart.empty()`.
        - After you add a model, run `make migrate`. expect: unknown-target
        - Run a tool, e.g. `python tools/seed.py`. expect: missing-path
        - Use a method such as `Cart.total()`. expect: stale-instruction
        """
    before = {**PROJECT, "cart.py": "class Cart:\n    def total(self): ...\n"}
    before["AGENTS.md"] = agents[agents.index("        - Run a tool") :]
    after = {"AGENTS.md": agents, "tools/seed.py": None, "cart.py": "class Cart: ...\n"}
    project.edit(after, before)
