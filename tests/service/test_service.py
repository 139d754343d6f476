"""The resident service: it gives what a fresh process gives, whatever befalls it."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.agent import Agent, service_pid
from support.environments import install, make_environment
from support.processes import children, eventually, has_ended

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are read from /proc")
BAD = "import os\n\nos.get_cwd()\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A cache of the test's own, deep enough that no socket address can hold its path."""
    folder = tmp_path / ("deep" * 30)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder


def test_life_cycle(cache, hooked):
    assert "not running" in hooked.run("service", "status").stdout
    hooked.run("check")
    assert not service_pid(hooked)
    agent = Agent(hooked, env={"API_KEY": "hunter2"}).start()
    assert agent.edit({"app.py": BAD}).block
    pid = service_pid(hooked)
    helpers = children(pid)
    assert helpers and b"hunter2" not in Path(f"/proc/{pid}/environ").read_bytes()
    assert {path.stat().st_mode & 0o777 for path in (cache / "factlint").glob("s*")} == {0o700}
    assert hooked.run("check").returncode == 1
    assert "3 requests" in hooked.run("service", "status").stdout
    assert "Stopped" in hooked.run("service", "stop").stdout
    assert eventually(lambda: all(map(has_ended, [pid, *helpers])))
    assert "not running" in hooked.run("service", "stop").stdout


def test_it_ends_when_idle_or_when_the_repository_goes(hooked):
    Agent(hooked, env={"FACTLINT_SERVICE_IDLE": "0.2"}).start()
    assert eventually(lambda: not service_pid(hooked))
    Agent(hooked).start()
    pid = service_pid(hooked)
    (hooked.root / ".git").rename(hooked.root / "was-git")
    assert eventually(lambda: has_ended(pid))


def test_an_upgrade_replaces_it(hooked, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    agent = Agent(hooked, env={"PYTHONPATH": str(site)}).start()
    old = service_pid(hooked)
    (site / "new_plugin.py").touch()
    assert agent.edit({"app.py": BAD}).block
    assert service_pid(hooked) not in (old, None) and has_ended(old)


def test_the_session_survives_a_killed_service_and_killed_helpers(hooked):
    hooked.write({"users.py": BAD})
    agent = Agent(hooked).start()
    assert agent.edit({"a.py": BAD}).block
    for helper in children(service_pid(hooked)):
        os.kill(helper, signal.SIGKILL)
    assert "b.py" in agent.edit({"b.py": BAD, "users.py": "# edited\n" + BAD}).block
    assert agent.stop().block
    pid = service_pid(hooked)
    helpers = children(pid)
    os.kill(pid, signal.SIGKILL)
    block = agent.stop().block
    assert "a.py" in block and "b.py" in block and "users.py" not in block
    assert agent.stop().status == 0
    assert eventually(lambda: all(map(has_ended, helpers)))


def test_a_service_killed_in_mid_request_is_replaced(hooked):
    agent = Agent(hooked).start()
    pid = service_pid(hooked)
    os.kill(pid, signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(agent.edit, {"a.py": BAD})
        time.sleep(0.3)
        os.kill(pid, signal.SIGKILL)
        assert reply.result().block


def test_a_frozen_service_holds_nobody_and_loses_nothing(hooked):
    hooked.write({"factlint.toml": "agent.deadline = 2\n"})
    agent = Agent(hooked).start()
    pid = service_pid(hooked)
    os.kill(pid, signal.SIGSTOP)
    try:
        assert "time ran out" in agent.edit({"a.py": BAD}).context
    finally:
        os.kill(pid, signal.SIGCONT)
    assert eventually(lambda: "get_cwd" in agent.shell().context)


@pytest.mark.parametrize(("service", "count"), [("on", 16), ("off", 3)])
def test_many_hooks_at_once(hooked, service, count):
    agent = Agent(hooked, env={"FACTLINT_SERVICE": service}).start()
    with ThreadPoolExecutor(count) as pool:
        replies = list(pool.map(lambda n: agent.edit({f"m{n}.py": BAD}), range(count)))
    assert [reply for n, reply in enumerate(replies) if f"m{n}.py" not in reply.block] == []
    assert f"{count} errors" in agent.stop().block
    assert bool(service_pid(hooked)) == (service == "on")


def test_a_cache_that_cannot_be_written(hooked, tmp_path):
    (tmp_path / "file").touch()
    env = {"XDG_CACHE_HOME": str(tmp_path / "file"), "TMPDIR": str(tmp_path)}
    hooked.write({"users.py": BAD})
    agent = Agent(hooked, env=env).start()
    assert "a.py" in agent.shell(writes={"a.py": BAD}).context
    block = agent.stop().block
    assert "a.py" in block and "users.py" not in block


def test_a_corrupt_cache_loses_no_finding(cache, hooked):
    agent = Agent(hooked).start()
    assert agent.edit({"a.py": BAD}).block
    hooked.run("service", "stop")
    records = [path for path in cache.rglob("*") if path.is_file()]
    for path in records:
        path.write_bytes(b'{"start": 1')
    assert records and "a.py" in agent.stop().block


def test_old_records_are_pruned(cache, hooked):
    Agent(hooked, env={"FACTLINT_SERVICE": "off"}).start()
    old = list(cache.rglob("state.json"))
    for record in old:
        os.utime(record.parent, (0, 0))
    Agent(hooked, env={"FACTLINT_SERVICE": "off"}).start()
    assert len(old) == 2 and not all(record.exists() for record in old)


def test_the_client_imports_next_to_nothing(hooked):
    agent = Agent(hooked).start()
    traced = {"PYTHONPROFILEIMPORTTIME": "1"}
    hook = hooked.run("hook", "codex", stdin=json.dumps(agent.payload("shell")), env=traced)
    bare = subprocess.run(
        [sys.executable, "-Ximporttime", "-c", ""], capture_output=True, text=True
    )
    loaded, usual = ({line.split()[-1] for line in p.stderr.splitlines()} for p in (hook, bare))
    assert {name for name in loaded - usual if not name.startswith("factlint")} <= {"_socket", "re"}


@pytest.mark.parametrize("seed", range(2))
def test_it_reports_what_a_fresh_process_does(hooked, seed):
    choose = random.Random(seed)
    hooked.python = make_environment(hooked.root / ".venv")
    site = next(hooked.python.glob("lib/*/site-packages"))
    uses = "import lib, pkg.mod, six, vendor\nlib.one()\nlib.two()\nvendor.Api().one()\n"
    hooked.commit({".gitignore": ".venv\n", "lib.py": "def one(): return 1\n", "pkg/mod.py": ""})
    agent = Agent(hooked).start()

    def name():
        return choose.choice(["one", "two"])

    actions = [
        lambda: hooked.write({choose.choice(["a.py", "pkg/b.py"]): uses + f"# {choose.random()}"}),
        lambda: hooked.write({"lib.py": f"def {name()}(): return 1\n"}),
        lambda: hooked.write({site / "vendor/__init__.py": f"class Api:\n  def {name()}(s): 1\n"}),
        lambda: agent.shell("mv pkg moved || mv moved pkg"),
        lambda: agent.shell("rm -f lib.py"),
        lambda: agent.shell("git add -A; git commit -m x; git checkout HEAD~ || true"),
        lambda: install(hooked.python, "six==1.17.0"),
    ]
    reported = set()
    for action in [actions[0], actions[2], *choose.sample(actions, 7), actions[0], actions[2]]:
        action()
        agent.shell()
        warm, fresh = (
            hooked.run("check", "--format", "json", env={"FACTLINT_SERVICE": service}).stdout
            for service in ("on", "off")
        )
        assert warm == fresh
        reported.add(warm)
    assert len(reported) > 3


def test_a_package_edited_in_place_is_seen_by_the_next_hook(hooked):
    hooked.python = make_environment(hooked.root / ".venv")
    module = next(hooked.python.glob("lib/*/site-packages")) / "vendor/api.py"
    hooked.write({module: "class Api:\n    def old(self): return 1\n"})
    agent = Agent(hooked).start()
    use = "from vendor.api import Api\nApi().{}()\n".format
    assert agent.edit({"a.py": use("old")}).status == 0
    hooked.write({module: "class Api:\n    def new(self): return 1\n"})
    assert agent.edit({"a.py": use("new")}).status == 0
    assert "has no attribute old" in agent.edit({"a.py": use("old")}).block


def test_odd_names_and_line_ends_survive_a_restart(hooked):
    saved = b"\xef\xbb\xbf" + BAD.replace("\n", "\r\n").encode()
    hooked.write({os.fsdecode(b"caf\xe9.py"): saved, "users é.py": saved})
    agent = Agent(hooked).start()
    assert ":3:4: error" in agent.edit({"my 🐍.py": saved}).block
    assert "2 errors" in hooked.run("check").stdout
    hooked.run("service", "stop")
    assert "leave 1 error" in agent.stop().block
