"""The service checks a write before its hook asks, and never answers from a stale guess."""

import contextlib
import json
import random
import sys
import time

import pytest

from factlint.engine.check import Options, check
from factlint.hosts.hook import respond
from factlint.service import foresight
from factlint.service.resident import ResidentWorkspace
from factlint.session import faults
from factlint.session.gate import Caller
from factlint.session.store import Store
from factlint.settings import AgentSettings
from support.agent import Agent
from support.environments import install, make_environment
from support.processes import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs file events")
GOOD, BAD = "import os\n\nos.getcwd()\n", "import os\n\nos.get_cwd()\n"


class Resident:
    """A service's parts in this process, so that the test decides what happens when."""

    def __init__(self, project, workspace):
        self.agent, self.workspace = Agent(project), workspace
        self.store = Store(workspace.repository)
        self.checks_by_hooks = 0

    def send(self, kind, **fields):
        data = json.dumps(self.agent.payload(kind, **fields)).encode()
        caller = Caller(dict(self.agent.env), time.time())
        return respond(self.workspace, self.store, "codex", data, str(self.workspace.root), caller)

    def look_ahead(self):
        foresight.check_ahead(
            self.workspace, self.store, dict(self.agent.env), AgentSettings(deadline=100)
        )
        return self.workspace.foreseen

    def hook(self):
        return self.send("edit", tool_input=self.agent.naming("app.py"))


@pytest.fixture
def resident(hooked, monkeypatch):
    hooked.commit({"app.py": GOOD})
    with ResidentWorkspace(hooked.root) as workspace:
        made = Resident(hooked, workspace)

        def counted(*arguments):
            made.checks_by_hooks += 1
            return check(*arguments)

        monkeypatch.setattr(faults, "check", counted)
        monkeypatch.setattr(foresight, "_MAX_SECONDS", 100)
        monkeypatch.setattr(foresight, "_GOOD_FOR_SECONDS", 100)
        made.send("start")
        yield made


def test_the_hook_is_given_the_report_that_was_made_ahead(hooked, resident):
    hooked.write({"app.py": BAD})
    assert [finding.claim for finding in resident.look_ahead().report.findings] == ["get_cwd"]
    assert not resident.store.latest.faults
    assert "get_cwd" in resident.hook().stderr
    assert resident.checks_by_hooks == 0


def test_a_later_event_of_any_kind_has_the_hook_check_afresh(hooked, resident):
    hooked.commit({".gitignore": "*.local\n"})
    resident.send("prompt")
    hooked.write({"app.py": BAD})
    assert resident.look_ahead()
    hooked.write({"ignored.local": ""})
    resident.hook()
    assert resident.checks_by_hooks == 1


def test_a_later_write_is_checked_afresh(hooked, resident):
    hooked.write({"app.py": BAD})
    assert resident.look_ahead()
    hooked.write({"app.py": f"{GOOD}# repaired\n"})
    assert resident.hook().status == 0


@pytest.mark.parametrize("has_events", [True, False])
def test_a_later_install_is_checked_afresh(hooked, resident, has_events):
    environment = make_environment(hooked.root.parent / "bare")
    resident.agent.env["VIRTUAL_ENV"] = str(environment)
    if not has_events:
        resident.workspace._packages._events.close()
    hooked.write({"app.py": "import mdurl\n"})
    assert [finding.claim for finding in resident.look_ahead().report.findings] == ["mdurl"]
    install(environment, "mdurl")
    assert resident.hook().status == 0


def test_other_variables_or_an_old_report_are_checked_afresh(hooked, resident, monkeypatch):
    hooked.write({"app.py": BAD})
    assert resident.look_ahead()
    resident.agent.env["PYTHONPATH"] = "lib"
    resident.hook()
    monkeypatch.setattr(foresight, "_GOOD_FOR_SECONDS", 0)
    hooked.write({"app.py": f"{BAD}# again\n"})
    assert resident.look_ahead()
    resident.hook()
    assert resident.checks_by_hooks == 2


@pytest.mark.parametrize("seed", range(2))
def test_a_report_that_is_handed_over_is_the_one_that_a_check_would_make(
    hooked, resident, monkeypatch, seed
):
    choose, workspace, handed = random.Random(seed), resident.workspace, []
    hooked.commit({".gitignore": "*.local\n", "lib.py": "def one(): ...\n"})
    uses = "import lib\nlib.one()\nlib.two()\nopen('data.txt')\n"
    actions = [
        lambda: hooked.write({"app.py": f"{uses}# {choose.random()}\n"}),
        lambda: hooked.write({"lib.py": f"def {choose.choice(['one', 'two'])}(): ...\n"}),
        lambda: hooked.write({choose.choice(["data.txt", "a.local", "new/b.py"]): ""}),
        lambda: (hooked.root / choose.choice(["lib.py", "data.txt"])).unlink(missing_ok=True),
        lambda: hooked.commit({"notes.md": str(choose.random())}),
        *[lambda: None] * 3,
    ]
    foreseen = workspace.report_foreseen

    def compared(change, environ):
        if report := foreseen(change, environ):
            handed.append(report == check(workspace, change, Options(environ=environ)))
        return report

    monkeypatch.setattr(workspace, "report_foreseen", compared)
    for _ in range(25):
        choose.choice(actions[:2])()
        resident.look_ahead()
        choose.choice(actions)()
        resident.hook()
    assert handed and all(handed) and resident.checks_by_hooks


def test_a_file_is_left_alone_until_it_is_closed(hooked, resident):
    with open(hooked.root / "app.py", "w", encoding="utf-8") as stream:
        assert not resident.look_ahead()
        stream.write(BAD)
    assert resident.look_ahead()


def test_after_a_flood_of_writes_it_waits_for_the_hook_and_loses_none(hooked, resident):
    hooked.write({f"m{number}.py": "" for number in range(40)} | {"app.py": BAD})
    assert not resident.look_ahead()
    assert resident.workspace.watcher.descriptor is None
    assert "get_cwd" in resident.hook().stderr
    assert resident.workspace.watcher.descriptor


def test_the_real_service_starts_on_a_write_and_charges_it_to_nobody(hooked, tmp_path):
    hooked.commit({"app.py": GOOD})
    agent = Agent(hooked, env={"TMPDIR": str(tmp_path)}).start()
    assert agent.edit({"app.py": f"{GOOD}# first\n"}).silent
    (analysers_copy,) = tmp_path.glob("factlint-*/tree/app.py")

    def holds(text):
        with contextlib.suppress(FileNotFoundError):
            return analysers_copy.read_text(encoding="utf-8") == text

    def is_taken_up(text):
        hooked.write({"app.py": text})
        return eventually(lambda: holds(text))

    # Warming up looks at the tree too, and may get to one write first.
    assert sum(is_taken_up(f"{BAD}# {serial}\n") for serial in range(3)) >= 2
    agent.prompt()
    assert agent.stop().silent
