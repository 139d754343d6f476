"""What a hook answers after a tool call and at a stop, for each host."""

import pytest

from support.agent import PATIENT, PAYLOADS, Agent, Heard

GOOD = "import os\n\nprint(os.getcwd())\n"
BAD = "import os\n\nprint(os.get_cwd())\n"
every_host = pytest.mark.parametrize("host", ["codex", "claude", "gemini"])


@every_host
def test_one_session(hooked, host):
    hooked.commit({"app.py": GOOD})
    agent = Agent(hooked, host).start()
    assert agent.edit({"app.py": GOOD + "print(os.sep)\n"}).silent

    block = agent.edit({"app.py": BAD}).block
    assert block.startswith("factlint: the edit was applied.")
    assert all(text in block for text in ("app.py:3:10", "getcwd", "Never invent", "BLOCKED:"))
    assert "get_cwd" in agent.shell().context
    assert agent.shell().silent
    assert agent.edit({"app.py": BAD + "print(os.sep)\n"}).silent

    assert "get_cwd" in agent.stop().block
    assert agent.edit({"app.py": GOOD}).silent
    assert agent.stop().silent
    assert "get_cwd" in agent.edit({"app.py": BAD}).block
    assert agent.edit({"app.py": GOOD}).silent
    assert hooked.git("status", "--porcelain", "--ignored") == ""


@every_host
def test_every_captured_payload_is_understood(hooked, host):
    hooked.commit({"app.py": GOOD, "pkg/util.py": "X = 1\n"})
    agent = Agent(hooked, host).start()
    names = [path.stem for path in (PAYLOADS / host).iterdir()]
    assert len(names) > 15
    answers = {name: agent.send(name) for name in names}
    assert [name for name, heard in answers.items() if heard.status or heard.notice] == []
    said = [heard.context for heard in answers.values() if not heard.silent]
    assert all(text.startswith(("factlint: your context", "factlint: already")) for text in said)


@pytest.mark.parametrize(
    ("host", "payload", "path"),
    [
        ("codex", "PostToolUse-patch-multi", "a b.py"),
        ("codex", "PostToolUse-patch-move", "pkg/moved.py"),
        ("claude", "PostToolUse-edit", "app.py"),
        ("gemini", "AfterTool-replace", "app.py"),
    ],
)
def test_without_a_start_only_the_named_files_are_blamed(hooked, host, payload, path):
    hooked.commit()
    hooked.write({path: BAD, "users.py": "import os\nos.own_fault\n", "next.py": BAD})
    agent = Agent(hooked, host)
    block = agent.send(payload).block
    assert f"{path}:3" in block and "own_fault" not in block and "next.py" not in block
    assert "next.py:3" in agent.send("edit", tool_input=agent.naming("next.py")).block
    assert "own_fault" not in agent.stop().block


def test_a_patch_is_relative_to_the_folder_in_its_payload(hooked):
    agent = Agent(hooked).start()
    hooked.write({"pkg/viacd.py": BAD})
    heard = agent.send("PostToolUse-patch-via-shell-cd", cwd=str(hooked.root / "pkg"))
    assert "pkg/viacd.py:3" in heard.block


@every_host
def test_a_shell_write_is_told_once_as_context(hooked, host):
    agent = Agent(hooked, host).start()
    heard = agent.shell(writes={"app.py": BAD})
    assert heard.status == 0 and "get_cwd" in heard.context
    assert agent.shell().silent


def test_a_failed_command_and_a_write_with_no_event_are_seen(hooked):
    agent = Agent(hooked, "claude").start()
    hooked.write({"app.py": BAD})
    heard = agent.send("PostToolUseFailure-shell-exit-3")
    assert "get_cwd" in heard.context and '"PostToolUseFailure"' in heard.stdout
    hooked.write({"app.py": GOOD, "background.py": BAD})
    block = agent.stop().block
    assert "background.py:3" in block and "app.py" not in block


def test_a_refactor_and_an_early_test_block_only_at_stop(hooked):
    hooked.commit({"lib.py": "def old(): return 1\n", "use.py": "from lib import old\n"})
    agent = Agent(hooked).start()
    heard = agent.edit({"lib.py": "def new(): return 1\n"})
    assert heard.status == 0 and "use.py:1" in heard.context
    heard = agent.edit({"tests/test_lib.py": "from lib import planned\n"})
    assert heard.status == 0 and "planned" in heard.context and "use.py" not in heard.context
    assert agent.shell().silent
    block = agent.stop().block
    assert "use.py:1" in block and "planned" in block
    assert agent.edit({"lib.py": "def old(): return 1\ndef planned(): return 2\n"}).silent
    assert agent.stop().silent
    assert "get_cwd" in agent.edit({"tests/test_lib.py": BAD}).block


@every_host
def test_stop_is_refused_twice_and_then_the_user_is_told(hooked, host):
    agent = Agent(hooked, host).start()
    agent.edit({"app.py": BAD})
    assert agent.stop().block
    agent.edit({"app.py": "\n\n" + BAD})
    assert agent.stop().block
    heard = agent.stop()
    assert heard.status == 0 and "get_cwd" in heard.notice and not heard.context
    agent.edit({"other.py": "import os\nos.another\n"})
    assert "another" in agent.stop().block


@every_host
def test_abstaining_must_name_each_finding(hooked, host):
    agent = Agent(hooked, host).start()
    agent.edit({"app.py": BAD + "os.another\n"})
    block = agent.stop("I was not BLOCKED: another\nBLOCKED: no idea\n**BLOCKED:** `get_cwd`").block
    assert "another" in block and "get_cwd" not in block
    heard = agent.stop("Sorry.\nBLOCKED: app.py:4 - the task asks for it")
    assert (
        heard.status == 0 and "the task asks for it" in heard.notice and "get_cwd" in heard.notice
    )


def test_warnings_and_by_a_setting_errors_go_as_context(hooked):
    settings = PATIENT + 'agent.errors = "context"\n[severity]\nunknown-import = "warning"\n'
    hooked.commit({"factlint.toml": settings})
    agent = Agent(hooked).start()
    assert "warning[unknown-import]" in agent.edit({"a.py": "from os import nope\n"}).context
    assert agent.stop().silent
    heard = agent.edit({"app.py": BAD})
    assert heard.status == 0 and "error[unknown-attribute]" in heard.context
    assert agent.stop().block


def test_feedback_fits_what_a_host_passes_on(hooked):
    agent = Agent(hooked).start()
    many = "import os\n" + "".join(f"os.выдумка_{number}\n" for number in range(200))
    for text in (agent.edit({"app.py": many}).block, agent.shell().context, agent.stop().block):
        assert 4000 < len(text.encode()) < 9000 and "more findings" in text and "BLOCKED" in text


def test_a_missing_environment_is_said_once(hooked):
    agent = Agent(hooked, env={"VIRTUAL_ENV": "", "PATH": "/usr/bin:/bin"}).start()
    assert "no Python environment" in agent.edit({"app.py": "import httpx\n"}).context
    assert agent.edit({"app.py": "import httpx as client\n"}).silent


def test_work_past_the_deadline_is_said_and_done_later(hooked):
    hooked.commit({"factlint.toml": "[agent]\ndeadline = 0\nstop-deadline = 100\n"})
    agent = Agent(hooked).start()
    heard = agent.edit({"app.py": BAD})
    assert heard.status == 0 and "time ran out" in heard.context
    assert "get_cwd" in agent.stop().block


def test_its_own_failure_neither_blocks_nor_passes(hooked, tmp_path):
    for arguments, stdin in [(["codex"], "{"), (["codex"], ""), (["nobody"], "{}"), ([], "")]:
        done = hooked.run("hook", *arguments, stdin=stdin)
        assert done.returncode == 1 and "factlint" in done.stderr
    done = hooked.run("hook", "codex", cwd="..", stdin='{"hook_event_name": "PostToolUse"}')
    assert "not in a git repository" in Heard(done.returncode, done.stdout, "").context

    hooked.commit({"factlint.toml": "exclud = []\n"})
    agent = Agent(hooked).start()
    heard = agent.edit({"app.py": BAD})
    assert heard.status == 0 and "did you mean exclude" in heard.context and heard.notice
    assert "get_cwd" in agent.edit({"factlint.toml": PATIENT}).context


def test_only_a_tests_claims_on_the_projects_own_code_can_wait(hooked):
    cart = "class Cart:\n    def add(self, item):\n        return item\n"
    hooked.commit({"src/shop/__init__.py": "", "src/shop/cart.py": cart})
    agent = Agent(hooked).start()
    early = """
        import ledger
        from shop.cart import Cart, Order
        from shop.tax import rate

        def test_it(monkeypatch):
            Cart().total_price()
            Cart().add(1, 2)
            Cart().add(1, gift=True)
    """
    heard = agent.edit({"tests/test_ledger.py": early})
    assert heard.status == 0 and heard.context.count("error[") == 6
    for invented in ("import requests_retry\n", "import requests\nrequests.fetch('u')\n"):
        assert agent.edit({"tests/test_net.py": invented}).block
