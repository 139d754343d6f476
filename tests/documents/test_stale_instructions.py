"""What instruction files say of paths, symbols, values and versions."""

RULES = ("stale-instruction",)
STORE = """
    class Store:
        def load_all(self): ...
    class DiskStore(Store):
        def flush(self): ...
    def open_store(): ...
    """
APP = {"app/__init__.py": "", "app/store.py": STORE}
PYPROJECT = (
    '[project]\nname = "app"\nversion = "1"\nrequires-python = "{}"\ndependencies = ["{}"]\n'
)


def test_a_change_strands_paths_and_symbols(project):
    agents = """
        - Jobs are in `app/jobs/daily.py`. expect: stale-instruction
        - See `app/jobs/*.py`. expect: stale-instruction
        - See `daily.py`. expect: stale-instruction
        - See app/jobs/daily.py. expect: stale-instruction
        - Import `app.jobs.daily`. expect: stale-instruction
        - Use `Store.load_all()`. expect: stale-instruction
        - Use `open_store()`. expect: stale-instruction
        - Keep `Store` in `app/store.py`, and never add `setup.py`.
        """
    before = {
        **APP,
        "AGENTS.md": agents,
        "app/jobs/daily.py": "DAY = 1\n",
        "NOTES.md": "`daily.py`",
    }
    after = {
        "app/jobs/daily.py": None,
        "app/tasks/nightly.py": "DAY = 1\n",
        "app/store.py": STORE.replace("load_all", "load_many").replace("open_", "make_"),
    }
    project.commit(before)
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")

    report = project.edit(after, before, rules=RULES)

    assert report.findings[0].suggestions[0] == "app/tasks/nightly.py"
    assert report.findings[-1].suggestions[0] == "make_store"


def test_new_prose_blocks_only_with_proof(project):
    project.commit({**APP, "setup.py": "", "app/legacy.py": "def load_legacy(): ...\n"})
    project.commit({"setup.py": None, "app/legacy.py": None})
    rules = """
        - `app/legacy.py` expect: stale-instruction
        - `load_legacy()` expect: stale-instruction
        - `Store.fetch()` expect: stale-instruction
        - `app.store.close_store` expect: stale-instruction
        - `app/store.py::Cache` expect: stale-instruction
        - `requests.get_json()` expect: stale-instruction
        - `store.Store.fetch()` expect: stale-instruction
        - `Store().fetch()` expect: stale-instruction
        - `from app.store import Cache` expect: stale-instruction
        - `store.load_all()`, `from app.store import Store`
        - `app/stores.py` warn: stale-instruction
        - `Store.flush()`, `app.store.open_store`, `app/store.py::load_all`, `requests.get()`
        - Never add `setup.py` or `never_defined()`. Create `docs/handover.md`.
        - `app.debug`, `app.log`, `datetime.utcnow()`, `Other.method()`, `and/or`, `origin/main`
        """
    project.edit({".cursor/rules/style.mdc": rules}, rules=RULES)


def test_prose_written_with_a_removal_does_not_block(project):
    agents = """
        - Never add `setup.py`.
        - Do not bring back `app/legacy.py`. warn: stale-instruction
        - `app/old.py` is now `app/new.py`.
        """
    before = {**APP, "setup.py": "1", "app/legacy.py": "2", "app/old.py": "3"}
    after = dict.fromkeys(["setup.py", "app/legacy.py", "app/old.py"])
    project.edit({**after, "app/new.py": "3", "AGENTS.md": agents}, before, rules=RULES)


def test_a_nested_file_reads_paths_from_its_own_folder(project):
    agents = "- `store.py`\n- `jobs/daily.py` expect: stale-instruction\n"
    before = {**APP, "app/GEMINI.md": agents, "app/jobs/daily.py": ""}
    project.edit({"app/jobs/daily.py": None}, before, rules=RULES)


def test_values_that_were_true(project):
    agents = """
        - `queue.retries = 5` in `config.toml` expect: stale-instruction
        - `page_size` is 50. expect: stale-instruction
        - `queue.batch_size` in `config.toml` expect: stale-instruction
        - `queue.name = "jobs"`, and set `debug = true` to see more.

        | Key | Value | |
        |---|---|---|
        | `api_token` | `1234` | expect: stale-instruction |
        """
    config = (
        'debug = false\npage_size = {0}0\napi_token = {1}\n[queue]\nname = "jobs"\nretries = {0}\n'
    )
    before = {"AGENTS.md": agents, "config.toml": config.format(5, 1234) + "batch_size = 1\n"}

    report = project.edit({"config.toml": config.format(3, 98765)}, before, rules=RULES)

    assert report.findings[0].message == "queue.retries is 3 in config.toml, not 5"
    assert "98765" not in repr(report)


def test_a_value_that_was_never_true_may_be_a_request(project):
    agents = "Set `workers = 1` in `config.toml` to debug. warn: stale-instruction\n"
    project.edit({"AGENTS.md": agents}, {"config.toml": "workers = 4\n"}, rules=RULES)


def test_versions_that_were_true(project):
    agents = """
        - We use Django 4.2. expect: stale-instruction
        - Python 3.9+ expect: stale-instruction
        - Do not write Django 1.11 code.
        - Step 2 takes 3 minutes.
        """
    before = {"AGENTS.md": agents, "pyproject.toml": PYPROJECT.format(">=3.9", "django~=4.2")}
    after = {"pyproject.toml": PYPROJECT.format(">=3.11", "django>=5.2")}
    project.edit(after, before, rules=RULES)


def test_a_version_that_was_never_true_warns(project):
    agents = "- Django 4.2 warn: stale-instruction\n- Python 3.11+, and 3.12 in CI\n"
    before = {"pyproject.toml": PYPROJECT.format(">=3.11", "django>=5.2")}
    project.edit({"AGENTS.md": agents}, before, rules=RULES)


def test_everything_is_checked_against_older_commits(project):
    agents = "- `retries = 5`\n- `app/store.py`\n- `open_store()`\n"
    project.commit({**APP, "AGENTS.md": agents, "config.toml": "retries = 5\n"})
    project.commit({"config.toml": "retries = 3\n", "app/store.py": None})
    project.commit({"other.txt": ""})

    done = project.run("check", "--all", "--format", "json")

    assert done.stdout.count('"rule": "stale-instruction"') == 3
    assert '"warning"' not in done.stdout


def test_a_renamed_key_is_found_with_no_file_named(project):
    agents = "Tune `queue.retries`. expect: stale-instruction\n"
    before = {"AGENTS.md": agents, "config.yaml": "queue:\n  retries: 5\n"}

    report = project.edit({"config.yaml": "queue:\n  max_retries: 5\n"}, before, rules=RULES)

    assert report.findings[0].suggestions[0] == "queue.max_retries"


def test_a_drawn_tree_goes_stale_only_where_it_was_true(project):
    agents = """
        ```
        checkout/
        ├── app/
        │   ├── db.py       # expect: stale-instruction
        │   ├── planned.py
        │   ├── <plugin>/
        │   │   └── db.py
        │   └── views/      # expect: stale-instruction
        │       └── home.py
        └── db.py
        ```
    """
    gone = {"app/db.py": "a = 1\n", "app/views/home.py": "b = 1\n"}
    before = {"AGENTS.md": agents, "app/main.py": "", "db.py": "", **gone}
    project.edit(dict.fromkeys(gone), before, rules=RULES)


def test_an_example_goes_stale_only_where_it_was_true(project):
    agents = """
        ```python
        from app.store import Kept, ToBeWritten
        from app.store import (
            Store,  # expect: stale-instruction
        )
        ```
    """
    before = {"AGENTS.md": agents, "app/store.py": "class Store: ...\nclass Kept: ...\n"}
    project.edit({"app/store.py": "class Repo: ...\nclass Kept: ...\n"}, before, rules=RULES)


def test_a_real_path_that_is_only_rewritten_to_a_lookalike(project):
    text = """
        Jobs are in `{}`.  <!-- warn: stale-instruction -->

        Copy `{}` for a new test.

        Write the next steps to `{}`.

        Never add `{}`.
    """
    real = ("tasks.py", "test_tax.py", "steps.md", "tasks.py")
    before = {"AGENTS.md": text.format(*real), **{f"shop/{name}": "" for name in real}}
    after = {
        "AGENTS.md": text.format("tasks_base.py", "test_xxx.py", "next_steps.md", "setup.py"),
        "report.py": "open('next_steps.md', 'w')\n",
    }
    report = project.edit(after, before)

    assert report.findings[0].suggestions == ("tasks.py",)


def test_prose_that_is_right_about_what_is_missing(project):
    code = """
        class Runs:
            LIMIT = 1
            def __init__(self, on_lost=None):
                self._on_lost = on_lost
    """
    before = {
        "shop/skills/runs.py": code.replace("LIMIT = 1", "def stop_all(self): ..."),
        "skills/a.txt": "",
        "Makefile": "# Start-up migrates, so there is no `migrate` target.\nmigrate-rev:\n",
        "requirements.txt": "httpx==0.28.1\n",
        "uv.lock": 'version = 1\n[[package]]\nname = "httpx"\nversion = "0.28.1"\n',
    }
    agents = """
        There is no `make migrate`. Skills are in `checkout/skills/`.

        Use the `Runs.on_lost` callback. On httpx 0.20+ it may be called twice.

        `Runs.stop_all()` is gone.

        `Runs.stop_all()` did too much.  <!-- warn: stale-instruction -->

        Run `make migrate-all`.  <!-- expect: unknown-target -->

        Call `Runs.on_lost()`.  <!-- expect: stale-instruction -->
    """
    project.edit({"AGENTS.md": agents, "shop/skills/runs.py": code}, before)


def test_an_old_fault_stays_silent_when_its_line_stays_or_moves(project):
    line = "Jobs run in `worker_pool()`.\n"
    project.commit({"AGENTS.md": line, "jobs.py": "def worker_pool(): ...\n", "db/1.sql": ""})
    project.commit({"jobs.py": ""})
    project.edit({"AGENTS.md": f"{line}\nA migration is `db/N.sql`.\n"})
    project.edit({"AGENTS.md": "", "db/AGENTS.md": line})


def test_a_version_that_dates_an_event_stays_true(project):
    agents = """
        The option was added in httpx 0.27.

        We use httpx 0.27.  <!-- expect: stale-instruction -->
    """
    before = {"AGENTS.md": agents, "requirements.txt": "httpx==0.27.0\n"}
    project.edit({"requirements.txt": "httpx==0.29.0\n"}, before)
