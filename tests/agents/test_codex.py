"""The real Codex binary, against a scripted model in a network namespace of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.cli import CHECKOUT

DRIVER = CHECKOUT / "tests/support/codex_drive.py"
UNSHARE = ["unshare", "--net", "--map-root-user"]
# Read now, since the tests themselves run without it.
IS_CI = bool(os.environ.get("CI"))
LIST_HOOKS = """
import json, pathlib, sys
from factlint.setup.codex_trust import listed_hooks
print(json.dumps(listed_hooks(sys.argv[1], pathlib.Path(sys.argv[2]))))
"""
both_modes = pytest.mark.parametrize("mode", ["direct", "code"])


@pytest.fixture(scope="module")
def codex():
    if sys.platform != "linux" or subprocess.run([*UNSHARE, "true"]).returncode:
        assert not IS_CI, "no network namespace can be made"
        pytest.skip("Codex is run only in a network namespace, and none can be made here")
    from codex_cli_bin import bundled_codex_path

    return Path(bundled_codex_path())


@pytest.fixture
def drive(codex, hooked):
    hooked.run("init", "codex")
    hooked.commit({"lib.py": "def old():\n    return 1\n", "use.py": "from lib import old\n"})

    def run(mode, steps, *options):
        """What each request to the model added to the one before, as text."""
        command = [sys.executable, DRIVER, codex, hooked.root, json.dumps(steps), "--mode", mode]
        for name, value in [("VIRTUAL_ENV", hooked.python), ("XDG_CACHE_HOME", None)]:
            command += ["--env", f"{name}={value or os.environ[name]}"]
        done = subprocess.run([*command, *options], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        seen, news = set(), []
        for line in done.stdout.splitlines():
            items = [json.dumps(item) for item in json.loads(line)["input"]]
            news.append("\n".join(item for item in items if item not in seen))
            seen.update(items)
            run.last_request = line
        return news

    return run


def adding(path, text):
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    return f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch"


BAD = "import os\nos.get_cwd()"
FOUND = "os has no attribute get_cwd"


@both_modes
def test_a_fault_is_reported_refused_at_stop_and_repaired(drive, mode):
    steps = [
        {"patch": adding("a.py", BAD)},
        {"say": "Done."},
        {"patch": adding("a.py", "import os\nos.getcwd()")},
        {"say": "Done."},
    ]
    _, patched, stopped, repaired = drive(mode, steps)
    assert "the edit was applied" in patched and FOUND in patched and "getcwd" in patched
    assert "you cannot finish yet" in stopped and FOUND in stopped
    assert "factlint" not in repaired


@both_modes
def test_shell_writes_half_applied_patches_and_refactors(drive, mode):
    half = adding("half.py", "import os\nos.halfway").replace(
        "*** End", "*** Update File: lib.py\n@@\n-no such line\n+x\n*** End"
    )
    steps = [
        {"shell": "printf 'import os\\nos.get_cwd()\\n' > a.py; echo $((6 * 7))output"},
        {"patch": adding("lib.py", "def new():\n    return 1")},
        {"patch": half},
        {
            "shell": "(sleep 0.5; printf 'import os\\nos.later\\n' > late.py)",
            "args": {"yield_time_ms": 10},
        },
        {"shell": "sleep 1"},
    ]
    news = drive(mode, steps)
    assert "42output" in news[1] and FOUND in news[1]
    assert "can wait" in news[2] and "use.py:1" in news[2] and FOUND not in news[2]
    refusals = [text for text in news if "you cannot finish yet" in text]
    assert len(refusals) == 2 and len(news) == len(steps) + 3
    assert all(name in refusals[0] for name in ("a.py:2", "use.py:1", "late.py:2"))


def test_a_block_that_a_script_swallows_is_told_again(drive):
    swallowed = f"try {{ await tools.apply_patch({json.dumps(adding('a.py', BAD))}) }} catch {{}}"
    steps = [{"js": swallowed}, {"shell": "true"}, {"say": "BLOCKED: get_cwd - it is not there"}]
    _, lost, retold = drive("code", steps)
    assert FOUND not in lost and FOUND in retold


def test_parallel_calls_and_a_subagent(drive):
    spawn = {"task_name": "helper", "message": "Write s.py."}
    steps = [
        {"parallel": [{"shell": f"printf 'import os\\nos.nope{n}\\n' > p{n}.py"} for n in (1, 2)]},
        {"shell": "rm p1.py p2.py"},
        {"tool": "spawn_agent", "namespace": "collaboration", "args": spawn},
        {"tool": "wait_agent", "namespace": "collaboration", "args": {"timeout_ms": 60000}},
    ]
    own = [{"patch": adding("s.py", BAD)}, {"say": "Done."}, {"patch": adding("s.py", "X = 1")}]
    news = drive("code", steps, "--subagent-steps", json.dumps(own))
    assert news[1].count("has no attribute nope") == 2
    assert sum("you cannot finish yet" in text and "s.py:2" in text for text in news) == 1


@pytest.mark.parametrize(
    ("mode", "restarts"), [("direct", True), ("code", True), ("direct", False)]
)
def test_a_forced_compaction_keeps_the_task_the_changes_and_the_findings(
    drive, hooked, tmp_path, mode, restarts
):
    """Without its SessionStart hook, Codex is like 0.135, which sends none in mid-turn."""
    hooks = json.loads((hooked.root / ".codex/hooks.json").read_text())
    hooks["hooks"]["SessionStart"][0]["matcher"] = "*" if restarts else "startup"
    hooked.commit({".codex/hooks.json": json.dumps(hooks), "AGENTS.md": "Use tabs.\n"})
    (tmp_path / "plan.toml").write_text("[tools.update_plan]\nenabled = true\n")
    steps = [
        {"tool": "update_plan", "args": {"plan": [{"step": "Write a.py", "status": "completed"}]}},
        {"shell": "cat lib.py"},
        {"patch": adding("a.py", BAD), "tokens": 60_000},
        {"shell": "cat lib.py"},
        {"say": "BLOCKED: get_cwd - it is not there"},
    ]
    options = ["--compact-at", "50000", "--prompt", "Port it.", "--config", tmp_path / "plan.toml"]
    *_, compacted, following = drive(mode, steps, *options)
    assert "Summary of the work" in compacted
    restored, other = (compacted, following) if restarts else (following, compacted)
    assert "[written by a person]\\nPort it." in restored and "a.py (new)" in restored
    assert FOUND in restored and "[completed] Write a.py" in restored
    assert (
        drive.last_request.count("Use tabs.") == 1
        and "Use tabs." not in restored.partition("factlint: your")[2]
    )
    assert "context was compacted" not in other and "already read" not in following


@both_modes
def test_repeats_are_nudged_and_a_forbidden_command_does_not_run(drive, hooked, mode):
    rule = 'working-set.forbid = [{ command = "touch", reason = "Ask first." }]\n'
    hooked.commit({"factlint.toml": (hooked.root / "factlint.toml").read_text() + rule})
    steps = [
        {"shell": "cat lib.py"},
        {"shell": "nl -ba lib.py | sed -n 1,2p"},
        {"shell": "touch x"},
    ]
    _, first, second, denied = drive(mode, steps)
    assert "factlint" not in first and "already read, unchanged" in second
    assert "Ask first." in denied and not (hooked.root / "x").exists()


def test_doctor_asks_codex_whether_it_trusts_the_hooks(codex, hooked, tmp_path):
    hooked.run("init", "codex")
    config = tmp_path / "home/.codex/config.toml"
    config.parent.mkdir(parents=True)

    def doctor():
        environ = {
            "HOME": str(tmp_path / "home"),
            "PATH": f"{codex.parent}:{os.defpath}",
            "VIRTUAL_ENV": str(hooked.python),
        }
        command = [*UNSHARE, sys.executable, "-m", "factlint", "doctor"]
        return subprocess.run(command, cwd=hooked.root, env=environ, capture_output=True, text=True)

    assert "FAIL Codex trust: Codex does not load" in doctor().stdout
    config.write_text(f'[projects."{hooked.root}"]\ntrust_level = "trusted"\n')
    assert "FAIL Codex trust: Codex skips 8 hooks" in doctor().stdout

    # What /hooks stores.
    listing = subprocess.run(
        [*UNSHARE, sys.executable, "-c", LIST_HOOKS, codex, hooked.root],
        env={"HOME": str(tmp_path / "home")},
        capture_output=True,
    )
    with config.open("a") as stream:
        for hook in json.loads(listing.stdout):
            stream.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')
    done = doctor()
    assert done.returncode == 0 and "ok   Codex trust: Codex runs 8 hooks" in done.stdout
