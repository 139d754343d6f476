"""`factlint facts`, on a small project with real packages."""

import json

import pytest

from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.facts.gather import Gatherer
from factlint.facts.page import FORMATS, render
from support.cli import refusal

SECRETS = (
    "abracadabra",
    "shibboleth",
    "hunter2",
    "opensesame",
    "wonderland",
    "atlantis",
    "lemuria",
    "swordfish",
    "letmein",
)


def facts_of(project, *arguments, **how):
    done = project.run("facts", *arguments, "--format", "json", "--budget", "999999", **how)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["facts"]


def stated(facts, kind):
    return {(fact["path"], fact["line"], fact["text"]) for fact in facts if fact["kind"] == kind}


def test_each_kind_of_fact_comes_with_its_source(shop):
    facts = facts_of(shop, "orders.py", cwd="shop")

    assert stated(facts, "symbol") >= {
        ("shop/store.py", 2, "PAGE_SIZE = 50"),
        ("shop/store.py", 6, "Store.__init__(dsn: str, password: str | None=...)"),
        ("shop/store.py", 9, "Store.load_many(ids: list[int], *, strict=False) -> list[dict]"),
        ("shop/store.py", 11, "async Store.flush()"),
    }
    assert stated(facts, "config-key") >= {
        ("config.yaml", 2, "queue.retry_limit = 5"),
        ("config.yaml", 3, 'queue.name = "orders"'),
        ("config.yaml", 4, "queue.password = (secret)"),
    }
    assert stated(facts, "variable") == {
        (".env.example", 1, "SHOP_REGION"),
        (".env.example", 2, "SHOP_ZONE"),
    }
    assert ("data/rates.csv", None, "is a file") in stated(facts, "path")
    assert stated(facts, "caller") == {("shop/cli.py", 3, "uses place")}
    assert stated(facts, "test") == {("tests/test_placing.py", 5, "uses place")}
    assert {path for path, _, _ in stated(facts, "instruction")} == {"AGENTS.md"}
    named = {fact["name"]: fact for fact in facts}
    assert "follow_redirects=False" in named["httpx.get"]["text"]
    assert named["httpx.get"]["version"] == named["httpx"]["version"] == "httpx 0.29.0"
    assert named["queue.name"]["version"] == shop.git("rev-parse", "HEAD:config.yaml")
    assert "pydantic 2.14.4 is installed" in named["pydantic-2"]["text"]
    assert "unrelated.colour" not in named
    assert not [secret for secret in SECRETS if secret in json.dumps(facts)]
    order = list(named)
    assert order.index("shop.store.Store.load_many") < order.index("shop.store.Store.flush")


@pytest.mark.parametrize("format", FORMATS)
def test_every_budget_is_kept_and_what_is_left_out_is_counted(shop, format):
    shop.write({"AGENTS.md": "Пишите короткие функции.\n\n" * 30})
    with Workspace(shop.root) as workspace:
        sheet = Gatherer(workspace, workspace.working_tree(), Options()).sheet(["shop/orders.py"])

    for budget in range(0, 6000, 61):
        page = render(sheet, budget, format)
        assert len(page.encode()) <= budget
        assert page or budget < 300
        if page and format == "json":
            document = json.loads(page)
            assert len(document["facts"]) + sum(document["left_out"].values()) == len(sheet.facts)
        elif page:
            assert "Left out: " in page
    assert "Left out" not in render(sheet, 10**6, format)


def test_a_dotted_name_gives_its_signature_members_and_users(shop):
    page = shop.run("facts", "httpx.Client").stdout
    for expected in ("httpx 0.29.0", "class httpx.Client(", "Client.__init__(*, ", "Client.get("):
        assert expected in page
    assert "shop/orders.py:15: uses Store.load_many" in shop.run("facts", "Store.load_many").stdout
    assert "`json.loads(s, *, cls=None" in shop.run("facts", "json").stdout
    assert "follow_redirects: bool=False" in shop.run("facts", "httpx.get").stdout


def test_attributes_follow_on_from_their_class(shop):
    box = "class Box:\n    width: int\n    depth = 2\n\n    def open(self): ...\n"
    shop.write({"box.py": box, "user.py": "from box import Box\n"})
    page = shop.run("facts", "user.py").stdout
    assert "  - 1: `class Box`, 2: `.width: int`, 3: `.depth = 2`\n  - 5: `Box.open()`\n" in page


def test_a_config_file_gives_the_code_that_reads_it(shop):
    ((path, _, text),) = stated(facts_of(shop, "config.yaml"), "caller")
    assert path == "shop/orders.py"
    assert "queue.retry_limit" in text


def test_django_settings_are_config_keys(shop):
    settings = "PAGE = 20\nSECRET_KEY = 'hunter2'\nUNREAD = 1\n"
    view = "from django.conf import settings\n\nprint(settings.PAGE, settings.SECRET_KEY)\n"
    shop.write({"site/settings.py": settings, "site/limits.py": "PAGE = 1\n", "view.py": view})
    assert stated(facts_of(shop, "view.py"), "config-key") == {
        ("site/settings.py", 1, "PAGE = 20"),
        ("site/settings.py", 2, "SECRET_KEY = ..."),
    }


def test_a_new_file_gets_what_its_neighbours_use(shop):
    names = [fact["name"] for fact in facts_of(shop, "--new", "shop/refunds.py")]
    assert "shop.store.Store.load_many" in names


def test_a_stale_instruction_is_marked(shop):
    shop.commit({"AGENTS.md": "Be brief:\n```\nls\n```\n\nLoad them\nwith `Store.load_all()`.\n"})
    lines = {line: text for _, line, text in stated(facts_of(shop, "shop/cli.py"), "instruction")}
    assert lines[1] == "Be brief: `ls`"
    assert lines[6].startswith("STALE (")


def test_what_cannot_be_read_is_said(shop):
    shop.write({"shop/broken.py": "def (\n", "factlint.toml": None})
    page = shop.run("facts", "shop/broken.py").stdout
    assert "not checked: shop/broken.py: it cannot be parsed" in page
    assert "no Python environment was found" in page


def test_a_file_as_windows_saves_it_gives_the_same_facts(shop):
    clean = shop.run("facts", "shop/orders.py").stdout
    for name in ("shop/orders.py", "shop/store.py", "config.yaml", "AGENTS.md"):
        data = (shop.root / name).read_bytes()
        shop.write({name: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")})
    assert shop.run("facts", "shop/orders.py").stdout == clean


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["shop/order.py"], "does not exist; closest: shop/orders.py"),
        (["httpx.Clientt"], "httpx has no Clientt; closest: Client"),
        (["nowhere.thing"], "no module or definition is named nowhere"),
        (["data"], "holds no Python file"),
        (["shop/cli.py", "--budget", "5"], "holds nothing"),
        ([], "name a file"),
    ],
)
def test_refusals(shop, arguments, said):
    assert said in refusal(shop, "facts", *arguments)
