"""`init` for the three agent hosts, and what `doctor` says of the result."""

import json
import os
import subprocess

import pytest

from support.agent import Agent

FILES = {
    "codex": ".codex/hooks.json",
    "claude": ".claude/settings.json",
    "gemini": ".gemini/settings.json",
}
OTHERS = {
    "description": "équipe",
    "hooks": {
        "SessionStart": [{"hooks": [{"type": "command", "command": "factlint check | tee log"}]}],
        "Notification": [],
    },
}


@pytest.mark.parametrize("host", FILES)
def test_it_merges_repeats_and_removes_only_its_own(project, host):
    path = project.root / FILES[host]
    original = (json.dumps(OTHERS, indent="\t", ensure_ascii=False) + "\n").replace("\n", "\r\n")
    project.write({FILES[host]: original.encode(), "sub/a.txt": ""})
    assert project.run("init", host, cwd="sub").returncode == 0
    merged = path.read_bytes()
    theirs, ours = json.loads(merged)["hooks"]["SessionStart"]
    assert theirs == OTHERS["hooks"]["SessionStart"][0]
    assert ours["hooks"][0]["command"].endswith(f"factlint hook {host}")
    assert "already has" in project.run("init", host).stdout and path.read_bytes() == merged
    project.run("init", host, "--remove")
    assert path.read_bytes() == original.encode()


@pytest.mark.parametrize("host", FILES)
def test_the_installed_command_runs_from_any_folder_and_path(hooked, host):
    told = hooked.run("init", host).stdout
    assert host != "codex" or ("Trust the project" in told and "/hooks" in told)
    hooks = json.loads((hooked.root / FILES[host]).read_text())["hooks"]
    hooked.write({"sub/a.py": "import os\nos.nope\n"})
    agent = Agent(hooked, host)
    done = subprocess.run(
        ["sh", "-c", hooks["SessionStart"][0]["hooks"][0]["command"]],
        input=json.dumps(agent.payload("edit", tool_input=agent.naming("sub/a.py"))).encode(),
        cwd=hooked.root / "sub",
        env={**os.environ, "PATH": os.defpath},
        capture_output=True,
    )
    assert done.returncode == 2 and b"os has no attribute nope" in done.stderr
    hooked.run("init", host, "--remove")
    assert not (hooked.root / FILES[host]).parent.exists()


@pytest.mark.parametrize("text", ["{ // mine\n}", "[]", '{"hooks": {"Stop": {}}}'])
def test_a_file_that_it_does_not_understand_is_left_alone(project, text):
    project.write({FILES["codex"]: text})
    done = project.run("init", "codex")
    assert done.returncode == 2 and "left alone" in done.stderr
    assert (project.root / FILES["codex"]).read_text() == text


def test_doctor_finds_a_broken_installation_and_init_mends_it(hooked):
    def doctor():
        done = hooked.run("doctor", env={"VIRTUAL_ENV": str(hooked.python)})
        return done.returncode, done.stdout

    assert "no agent's hooks are installed" in doctor()[1]
    hooked.run("init", "claude")
    status, text = doctor()
    assert status == 0 and "ok   Claude Code executable" in text
    assert "ok   hook: a planted fault was refused" in text

    path = hooked.root / FILES["claude"]
    document = json.loads(path.read_text())
    del document["hooks"]["Stop"]
    document["hooks"]["PostToolUse"][0]["hooks"][0]["command"] = "/gone/factlint hook claude"
    path.write_text(json.dumps(document))
    status, text = doctor()
    assert status == 1 and "none for Stop" in text and "/gone/factlint" in text
    hooked.run("init", "claude")
    assert doctor()[0] == 0
