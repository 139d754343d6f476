"""What sessions take from the facts: the brief, a prompt's files, and an edit's sources."""

import time

import pytest

from factlint.engine.check import Options
from factlint.engine.workspace import Workspace
from factlint.facts.briefing import facts_for_prompt, files_named, session_brief
from factlint.facts.gather import Gatherer

PACK = """
    format = 1
    name = "shop-2"

    [rules]
    flush = { name = "shop.store.Store.sync", use = "flush" }
    stale = { name = "shop.store.Store.fetch", use = "retrieve" }
"""


@pytest.fixture
def workspace(shop):
    with Workspace(shop.root) as opened:
        yield opened


def test_the_brief_holds_the_rules_in_force_and_the_stale_lines(shop, workspace):
    agents = "Be brief.\n\nUse `Store.load_all()`.\n"
    shop.commit({"AGENTS.md": agents, ".factlint/rules/shop.toml": PACK})

    brief = session_brief(workspace, workspace.working_tree(), 2000, Options())

    assert "AGENTS.md:3: " in brief
    assert "(pydantic-2) is in force" in brief
    assert "use flush" in brief
    assert "sqlalchemy" not in brief
    assert "retrieve" not in brief
    assert "Be brief" not in brief


def test_a_plain_repository_gets_no_brief(shop, workspace):
    shop.commit({"factlint.toml": None})
    assert session_brief(workspace, workspace.working_tree(), 2000, Options()) == ""


def test_a_prompt_names_files_by_path_or_by_a_unique_end(shop, workspace):
    shop.write({"my notes/a b.py": "", "place": ""})
    tree = workspace.tree(workspace.working_tree())
    prompt = (
        f"Fix place in @shop/cli.py:3, store.py. See {shop.root}/config.yaml, `my notes/a b.py`"
    )

    assert files_named(tree, prompt) == [
        "shop/cli.py",
        "shop/store.py",
        "config.yaml",
        "my notes/a b.py",
    ]
    assert files_named(tree, "AGENTS.md, e.g. missing.py or ../../x.py", "docs") == [
        "docs/AGENTS.md"
    ]


def test_a_prompt_gets_only_the_instructions_about_its_files(workspace):
    page = facts_for_prompt(
        workspace, workspace.working_tree(), ["shop/orders.py"], 4000, Options()
    )
    assert "Store.load_many(" in page
    assert "needs a test" in page
    assert "Keep functions short" not in page


def test_nothing_is_gathered_after_the_deadline(workspace):
    late = Options(deadline=time.monotonic() - 1)
    assert facts_for_prompt(workspace, workspace.working_tree(), ["shop/cli.py"], 4000, late) == ""


@pytest.mark.parametrize(
    ("line", "sources"),
    [
        (15, {"shop/store.py"}),
        (17, {"data/rates.csv"}),
        (18, {".env.example"}),
        (19, {"config.yaml"}),
        (3, set()),
    ],
)
def test_a_line_relies_on_the_sources_of_its_own_facts(workspace, line, sources):
    gatherer = Gatherer(workspace, workspace.working_tree(), Options())
    assert {fact.path for fact in gatherer.relied_on("shop/orders.py", [line])} == sources
