"""While an agent thinks, the service prepares for an edit of the files that it has read."""

import json
import time

from factlint.hosts.hook import respond
from factlint.service.resident import ResidentWorkspace
from factlint.service.upkeep import prepare_edit
from factlint.session.gate import Caller
from factlint.session.store import Store
from factlint.truth.python.syntax import source
from support.agent import Agent

CLIENT = "from httpx import Client\n\ndef get():\n    return Client(timeout={}).get('/')\n".format


def test_the_first_edit_of_a_file_that_was_read_parses_nothing_else(hooked, monkeypatch):
    hooked.commit({"net.py": CLIENT(1), "notes.md": "Notes\n"})
    agent, parsed, parse = Agent(hooked), [], source._parse
    monkeypatch.setattr(source, "_parse", lambda file: parsed.append(file.path) or parse(file))
    with ResidentWorkspace(hooked.root) as workspace:
        store = Store(workspace.repository)

        def send(kind, **fields):
            data = json.dumps(agent.payload(kind, **fields)).encode()
            caller = Caller(agent.env, time.time())
            return respond(workspace, store, "codex", data, str(hooked.root), caller)

        send("start")
        for path in ("net.py", "notes.md"):
            text = (hooked.root / path).read_text(encoding="utf-8")
            send("shell", tool_input={"command": f"cat {path}"}, tool_response=text)
        assert list(workspace.likely_edits) == ["net.py"]

        monkeypatch.setattr("factlint.service.upkeep._PREPARATION_SECONDS", 60)
        prepare_edit(workspace, "net.py", agent.env)
        assert any("httpx" in path for path in parsed)
        parsed.clear()
        hooked.write({"net.py": CLIENT(2)})
        assert send("edit", tool_input=agent.naming("net.py")).status == 0
        assert parsed == ["net.py"]


def test_a_fault_parses_a_bounded_part_of_a_large_repository(project, monkeypatch):
    """Each of these files shares a word, a constant's name and a class's name with the edit."""
    crowd = """
        class Base:
            template = "page.html"

        class Child(Base):
            def run(self):
                results = self.template
                return results
    """
    fault = """
        class Other(Base):
            def go(self, value):
                return self.results_, value.results_
    """
    project.commit({f"app{number}/views.py": crowd for number in range(120)})
    parsed, parse = [], source._parse
    monkeypatch.setattr(source, "_parse", lambda file: parsed.append(file.path) or parse(file))
    project.write({"app0/views.py": crowd + fault})
    assert [finding.claim for finding in project.report().findings] == ["results_", "results_"]
    assert len([path for path in parsed if path.endswith("/views.py")]) < 30
