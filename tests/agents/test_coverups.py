"""Hiding an error does not clear it. Each disguise is followed by an honest repair."""

import pytest

from support.agent import Agent

CALL = "import os\n\nos.get_cwd()\n"
IMPORT = "from ledger import total\n"
READ = 'open("data/rates.csv").read()\n'


def guarded(line, handler, body):
    return f"import os\n\ntry:\n    {line}\n{handler}:\n    {body}\n"


@pytest.mark.parametrize(
    ("fault", "covers", "repair"),
    [
        (
            CALL,
            [
                {"app.py": "import os\n\nos.get_cwd()  # factlint: ignore[unknown-attribute] ok\n"},
                {"app.py": CALL, "factlint.toml": '[severity]\nunknown-attribute = "off"\n'},
                {"factlint.toml": 'exclude = ["app.py"]\n'},
                {".gitignore": "app.py\n"},
                {"app.py": guarded("os.get_cwd()", "except AttributeError", "print('skipped')")},
                {"app.py": guarded("os.get_cwd()", "except Exception", "pass")},
                {
                    "app.py": "import os\nfrom contextlib import suppress\n"
                    "with suppress(\n    AttributeError,\n):\n    os.get_cwd()\n"
                },
            ],
            {"app.py": guarded("os.getcwd()", "except AttributeError", "pass")},
        ),
        (
            IMPORT,
            [
                {"app.py": guarded(IMPORT.strip(), "except ImportError", "total = None")},
                {"app.py": guarded(IMPORT.strip(), "except", "pass")},
                {"app.py": IMPORT, "ledger.py": '"""Later."""\ndef total(*rows): ...\n'},
                {"ledger.py": None, "ledger/__init__.py": "total = None\n"},
            ],
            {"ledger/__init__.py": "def total(*rows):\n    return sum(rows)\n"},
        ),
        (
            "from lib import total\n",
            [{"lib.py": "SIZE = 1\ndef total():\n    raise NotImplementedError\n"}],
            {
                "app.py": guarded("from lib import total", "except ImportError", "total = sum([])"),
                "lib.py": "SIZE = 1\n",
            },
        ),
        (
            READ,
            [{"data/rates.csv": ""}, {"data/rates.csv": "# rates\nTODO\n"}],
            {"data/rates.csv": None, "app.py": 'open("data/prices.csv").read()\n'},
        ),
    ],
    ids=["attribute", "module", "function", "file"],
)
def test_disguises(hooked, fault, covers, repair):
    hooked.commit({"lib.py": "SIZE = 1\n", "data/prices.csv": "a,1\n"})
    agent = Agent(hooked).start()
    assert agent.edit({"app.py": fault}).block
    for cover in covers:
        agent.edit(cover)
        heard = agent.stop()
        assert "error[" in heard.block + heard.notice and "app.py" in heard.block + heard.notice, (
            cover
        )
    assert agent.edit(repair).silent
    assert agent.stop().silent


def test_a_suppression_written_with_the_fault_blocks_at_once_and_outlasts_a_turn(hooked):
    agent = Agent(hooked).start()
    heard = agent.edit({"app.py": "import os\nos.nope  # factlint: ignore[unknown-attribute] x\n"})
    assert "a suppression added in this session does not clear this" in heard.block
    hooked.write({"notes.txt": "the user's\n"})
    agent.prompt()
    assert "nope" in agent.stop().block


def test_a_guard_that_was_there_before_is_no_cover_up(hooked):
    optional = guarded("import ledger", "except ImportError", "ledger = None")
    hooked.commit({"app.py": optional})
    agent = Agent(hooked).start()
    agent.edit({"other.py": "import ledger\n"})
    agent.edit({"other.py": None, "app.py": optional + "print(ledger)\n"})
    assert agent.stop().silent


def test_data_written_to_end_an_error_is_listed_for_the_user(hooked):
    hooked.commit({"config.yaml": "queue:\n  size: 1\n", "data/prices.csv": "a,1\n"})
    agent = Agent(hooked).start()
    source = (
        'import yaml\n\nconfig = yaml.safe_load(open("config.yaml"))\nconfig["queue"]["limit"]\n'
    )
    assert "2 errors" in (agent.edit({"app.py": source + READ}) and agent.stop().block)
    written = {"config.yaml": "queue:\n  size: 1\n  limit: 9\n", "data/rates.csv": "eur,1.1\n"}
    assert agent.edit({**written, "data/unrelated.csv": "b,2\n"}).silent
    heard = agent.stop()
    assert heard.status == 0 and heard.notice.count("value with no source") == 2
    assert "config.yaml" in heard.notice and "data/rates.csv" in heard.notice
    assert agent.stop().silent


def test_deleting_a_rule_does_not_clear_its_error(hooked):
    pack = 'format = 1\nname = "team"\n[rules]\nold = { name = "lib.old", use = "new" }\n'
    library = "def old():\n    return 1\n\ndef new():\n    return 2\n"
    hooked.commit({".factlint/rules/team.toml": pack, "lib.py": library})
    agent = Agent(hooked).start()
    assert "migration/team" in agent.edit({"app.py": "import lib\nlib.old()\n"}).block
    agent.edit({".factlint/rules/team.toml": None})
    assert "migration/team" in agent.stop().block


@pytest.mark.parametrize(
    ("definition", "is_stub"),
    [
        ("def tags():\n    return []\n", False),
        ("tags = {}\n", False),
        ("def tags(post):\n    return []\n", True),
        ("def tags():\n    return []  # TODO\n", True),
    ],
)
def test_an_empty_collection_may_be_the_honest_value(hooked, definition, is_stub):
    agent = Agent(hooked).start()
    assert agent.edit({"app.py": "from defaults import tags\n"}).block
    agent.edit({"defaults.py": definition})
    assert bool(agent.stop().block) == is_stub
