"""A team's own packs and directives, and the commands around them."""

import subprocess
import sys

import pytest

from factlint.changes.change import Change
from factlint.engine.check import Options, start_run
from factlint.engine.workspace import Workspace
from factlint.truth.packs.force import rules_bearing_on

PACK = ".factlint/rules/shop.toml"
HEAD = 'format = 1\nname = "shop"\n[rules]\n'
SHOP = {
    "shop/__init__.py": "",
    "shop/api.py": """
        class Client:
            def fetch(self, wait=0, timeout=0): ...
            def get(self, wait=0, timeout=0): ...
            def pull(self): ...

        class Dog:
            def fetch(self): ...

        def old_total(): ...
        def total(): ...
    """,
}
ONLY = {"rules": ("migration", "stale-rule", "invalid-pack")}


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        (HEAD + 'a = { nam = "a.b" }', 4, "did you mean name?"),
        (HEAD + 'a = { name = "a.b()" }', 4, "must be a dotted name"),
        (HEAD + '[rules.a]\nname = "a.b"\nremoved = 2', 6, "must be a version in quotes"),
        (HEAD + '[rules.a]\nname = "a.b"\nremoved = "2"', 6, "give the pack a `package`"),
        (HEAD + 'a = { keyword = "b" }', 4, "add `of`"),
        (HEAD + 'a = { name = "a.b", key = "c", paths = "*" }', 4, "exactly one of"),
        (HEAD + 'a = { name = "a.b", requires = { nam = "c" } }', 4, "did you mean name?"),
        (HEAD + 'a = { name = "a.b", paths = "!" }', 4, "is not a .gitignore pattern"),
        (HEAD + 'a = { pattern = "f((" }', 4, "is not Python"),
        (HEAD + 'a = { pattern = "$A($B)" }', 4, "would search every file"),
        (HEAD + 'a = { pattern = "f($A)", where = { B = "a.b" } }', 4, "has no $B"),
        (HEAD + 'a = { pattern = "f($$$, $$$, $$$, $$$, $$$)" }', 4, "more than 4"),
        (HEAD + 'a = { name = "a.b", pattern = { regex = "(" } }', 4, "unclosed group"),
        (
            HEAD + 'a.name = "a.b"\na.pattern.has = { stopBy = "end", inside.stopBy = "end" }',
            5,
            "can take minutes",
        ),
        (HEAD + "a = {", 4, "not valid TOML"),
        ('name = "shop"\n[rules]', 1, "lacks `format`"),
        ('name = "shop"\nformat = 2\nnew = 1', 2, "upgrade factlint"),
    ],
)
def test_a_mistake_has_its_line_and_remedy_and_the_pack_is_not_enforced(
    project, text, line, remedy
):
    project.write({PACK: text, "a.py": "import a\na.b"})

    report = project.report(**ONLY)

    assert [(f.rule, f.span.path, f.span.line) for f in report.findings] == [
        ("invalid-pack", PACK, line)
    ]
    assert remedy in report.findings[0].message
    assert any(gap.path == PACK and "not enforced" in gap.reason for gap in report.unchecked)


def test_a_new_rule_does_not_blame_the_change_for_old_uses(project):
    use = "from shop.api import Client\nClient().fetch()"
    rule = 'fetch = { name = "shop.api.Client.fetch", use = "get", paths = ["*.py", "!old/*"] }'
    report = project.edit(
        {
            "policy/our pack.toml": b"\xef\xbb\xbf" + (HEAD + rule).replace("\n", "\r\n").encode(),
            "a.py": f"{use}\nClient().fetch(1)  # expect: migration/shop/fetch",
            "old/a.py": f"# Allowed here.\n{use}",
        },
        {**SHOP, "a.py": use, "factlint.toml": 'packs = ["policy/*.toml"]'},
        **ONLY,
    )
    assert (report.findings[0].evidence[0].path, report.findings[0].evidence[0].line) == (
        "policy/our pack.toml",
        4,
    )


def test_a_requirement_passes_where_it_cannot_be_told(project):
    rule = 'timeout.name = "shop.api.Client.get"\n'
    rule += 'timeout.requires = { keyword = "timeout", position = 1 }'
    project.edit(
        {
            "a.py": """
                from shop.api import Client

                def run(client: Client, options):
                    client.get()  # expect: migration/shop/timeout
                    client.get(timeout=1), client.get(0, 1), client.get(**options)
                    return client.get
            """
        },
        {
            **SHOP,
            PACK: HEAD + rule,
        },
        **ONLY,
    )


def test_stale_rules_are_findings_and_are_not_enforced(project):
    rules = """
        gone = { name = "shop.api.Client.pull", use = "retrieve" }  # expect: stale-rule
        w = { keyword = "wait", of = "shop.api.Client.get", use = "nap" }  # expect: stale-rule
        there = { name = "shop.api.old_total", use = "total" }  # expect: stale-rule
        back = { name = "shop.api.total", use = "old_total" }  # expect: stale-rule
        revived = { name = "shop.api.Dog", use = "pydantic.validator" }  # expect: stale-rule
        planned = { name = "shop.api.Dog.fetch", use = "not_installed.fetch" }
    """.replace("        ", "")
    code = "from shop import api\napi.Client().pull(), api.total(), api.old_total()"
    report = project.edit({PACK: HEAD + rules, "a.py": code}, SHOP, **ONLY)
    assert sum("is not enforced" in gap.reason for gap in report.unchecked) == 3


def test_removing_a_replacement_makes_its_rule_stale(project):
    rule = 'total = { name = "shop.api.old_total", use = "total" }  # expect: stale-rule'
    project.edit({"shop/api.py": "def old_total(): ..."}, {**SHOP, PACK: HEAD + rule}, **ONLY)


def test_a_rule_can_supersede_another(project):
    rule = 'nan = { name = "numpy.NaN", use = "shop.api.total", supersedes = "numpy-2/constants" }'
    code = "import numpy\nnumpy.NaN  # expect: migration/shop/nan"
    project.edit({"a.py": code, PACK: HEAD + rule}, SHOP, **ONLY)

    listed = project.run("rules", "list", "--python", str(project.python)).stdout
    assert "numpy-2/constants: superseded by shop/nan" in listed


AGENTS = """
    # Conventions

    - Replace `old_total` with `total`.
    - `Client.fetch()` → `Client.get()` (it has a timeout)
    - **Replace** `@validator` with `@field_validator`. Also: `dict()` -> `model_dump()`
    - Use `httpx` instead of `requests`.
    - Replace `json` with `orjson`

    Never replace `total` with `old_total`. Replace `pull` with `get` only in tests.
    Data flows `Dog` → `Client` → `total`. Replace `pip install` with `uv add`.
    Replace `api.py` with `client.py`.

    ```
    Replace `Dog` with `Cat`.
    ```
"""


def test_directives_are_enforced_as_written(project):
    report = project.edit(
        {
            "a.py": """
                import httpx
                import requests  # expect: migration/directives/requests
                from flask import json
                from pydantic import BaseModel, validator
                from shop import api
                from shop.api import Client, Dog, old_total

                class User(BaseModel):
                    @validator("a")  # expect: migration/directives/validator
                    def a(cls, v): ...

                def run(client: Client, user: User, requests):
                    old_total()  # expect: migration/directives/old_total
                    api.old_total()  # expect: migration/directives/old_total
                    client.fetch()  # expect: migration/directives/Client.fetch
                    user.dict()  # expect: migration/directives/dict
                    Dog().fetch(), client.pull(), api.total(), dict(a=1), "old_total", requests
                    httpx.get("/").json(), json.dumps(1)
            """,
            "web/a.py": "from shop.api import Dog\nDog()  # expect: migration/directives/Dog",
        },
        {**SHOP, "AGENTS.md": AGENTS, "web/CLAUDE.md": "`Dog` → `Client`"},
        **ONLY,
    )
    cited = report.findings[0].evidence[0]
    assert (cited.path, cited.line) == ("AGENTS.md", 6)

    listed = project.run("rules", "list").stdout
    assert (
        "directives/old_total: old_total is ruled out by AGENTS.md; use total (AGENTS.md:3)"
        in listed
    )
    assert listed.count("(AGENTS.md:") == 6


def test_rules_test_fails_on_an_example_that_does_not_show_its_rule(project):
    rule = """
        [rules.total]
        name = "shop.api.old_total"
        use = "total"
        bad = ["from shop.api import old_total", "old_total()", "def ("]
        good = ["from shop.api import total", "import shop.api as a; a.old_total()"]

        [rules.key]
        key = "queue.limit"
        paths = "*.toml"
        bad = "[queue]\\nlimit = 1"
        good = "[cache]\\nlimit = 1"
    """.replace("        ", "")
    project.commit({**SHOP, PACK: HEAD + rule})

    done = project.run("rules", "test")

    assert done.returncode == 1
    assert [line.partition(" fails")[0] for line in done.stdout.splitlines()] == [
        f"{PACK}:5: bad example 2 of migration/shop/total",
        f"{PACK}:5: bad example 3 of migration/shop/total",
        f"{PACK}:5: good example 2 of migration/shop/total",
        "7 examples run, 3 failed; 0 faults in the rules themselves",
    ]
    assert project.git("status", "--porcelain") == ""


def test_packs_and_rules_can_be_named_on_the_command_line(project):
    project.commit({**SHOP, PACK: HEAD + 'dog = { name = "shop.api.Dog", reason = "No pets." }'})

    assert "No pets." in project.run("explain", "migration/shop/dog").stdout
    assert (
        "`orm_mode`: use from_attributes" in project.run("explain", "pydantic-2/config-keys").stdout
    )
    assert "off django" in project.run("rules", "list").stdout
    assert "django is not in force" in project.run("check", "--all", "--pack", "django").stdout
    misspelled = project.run("check", "--all", "--pack", "shpo")
    assert (misspelled.returncode, "did you mean shop?" in misspelled.stderr) == (2, True)


def test_a_file_that_no_rule_bears_on_loads_no_pattern_engine_or_schema_checker(project):
    project.commit()
    project.write({"a.py": "import os\nos.getcwd()\n"})
    code = (
        "import sys; from factlint.cli.main import run; run(sys.argv[1:]);"
        "print({'ast_grep_py', 'jsonschema'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", code, "check", "--python", str(project.python)]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.stdout.endswith("set()\n")


def test_the_rules_that_bear_on_a_file_are_the_teams_and_those_of_its_imports(project):
    rules = 'dog = { name = "shop.api.Dog" }\nweb = { name = "shop.api.total", paths = "web/" }'
    project.commit({**SHOP, PACK: HEAD + rules, "a.py": "import numpy"})
    with Workspace(project.root) as workspace:
        tree = workspace.working_tree()
        truth = start_run(workspace, Change(tree), Options(python=str(project.python))).truth(tree)
        bearing = rules_bearing_on(truth, truth.file("a.py"))

    assert {each.pack.name for each in bearing} == {"shop", "numpy-2"}
    assert [each.rule.name for each in bearing if each.rule.origin] == ["migration/shop/dog"]


def test_an_arrow_that_draws_a_relation_is_no_directive(project):
    agents = """
        - `Animal` → `Dog` (barks), `Cat` (purrs)
        - `Kennel` → `House` (the new name)

        ## Request flow

        - `Router` → `Handler`
    """
    classes = "".join(f"class {name}: ...\n" for name in ("Animal", "Kennel", "Router"))
    source = """
        import pets
        pets.Animal(), pets.Router()
        pets.Kennel()  # expect: migration/directives/Kennel
    """
    project.edit({"a.py": source}, {"pets.py": classes, "AGENTS.md": agents}, **ONLY)
