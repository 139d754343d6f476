"""What an agent is told unasked: at the start, after a prompt, and after a compaction."""

import json
import time

import pytest

from factlint.engine.workspace import Workspace
from factlint.hosts.hook import respond
from factlint.session.gate import Caller
from factlint.session.store import Store
from factlint.settings import Forbidden
from factlint.working_set.forbidden import broken_rule
from support.agent import PATIENT, Agent

every_host = pytest.mark.parametrize("host", ["codex", "claude", "gemini"])
BAD = "import os\n\nprint(os.get_cwd())\n"
TASK = "Port the  façade.\n\n\tKeep <b> & `c` as they are."
PLANS = {
    "codex": ("update_plan", "plan", "step"),
    "claude": ("TodoWrite", "todos", "content"),
    "gemini": ("write_todos", "todos", "description"),
}
GEMINI_MARK = {
    "type": "gemini",
    "content": [{"text": "Got it. Thanks for the additional context!"}],
}


def plan(agent, **steps):
    tool, key, text = PLANS[agent.host]
    listed = [{text: name, "status": status} for name, status in steps.items()]
    return agent.call(tool, {key: listed}, dict)


def compact(agent):
    """The context that the host's first chance brings."""
    if agent.host != "gemini":
        return agent.send("SessionStart-compact").context
    transcript = agent.project.root.parent / "chat.jsonl"
    agent.fields["transcript_path"] = str(transcript)
    with transcript.open("a") as stream:
        print(json.dumps(GEMINI_MARK, separators=(",", ":")), file=stream)
    return agent.run("ls").context


@every_host
def test_a_compaction_restores_the_anchors_once(hooked, host):
    settings = PATIENT + 'working-set.pinned = ["Money is in cents."]\n'
    hooked.commit({"factlint.toml": settings, "a.txt": "a\n", "old.txt": ""})
    hooked.write({"users.txt": ""})
    agent = Agent(hooked, host).start()
    agent.send("prompt", prompt=TASK)
    agent.read("a.txt")
    plan(agent, abandoned="pending")
    plan(agent, port="completed", test="in_progress")
    agent.edit({"mended.py": BAD})
    agent.edit({"mended.py": "import os\n"})
    agent.edit({"app.py": BAD})
    agent.run("rm old.txt")
    agent.send("prompt", prompt=agent.stop().block)
    agent.send("prompt", prompt="Leave the tests alone.")

    text = compact(agent)
    assert f"## The user's task [written by a person]\n{TASK}\n" in text
    assert "[written by a person]\nLeave the tests alone.\n" in text
    assert "Open findings [checked against the repository]\napp.py:3:10" in text
    assert "repository]\napp.py (new)\nmended.py (new)\nold.txt (deleted)\n\n" in text
    assert "[stated by the agent]\n- [completed] port\n- [in_progress] test\n" in text
    assert "Pinned facts [written by a person]\n- Money is in cents.\n" in text
    assert not any(gone in text for gone in ("abandoned", "mended.py:", "cannot finish"))
    assert agent.read("a.txt").silent

    assert plan(agent, port="completed", test="completed").silent
    assert "went backwards" in plan(agent, port="pending", test="pending").context
    assert plan(agent, port="pending").silent


def test_a_plan_that_is_kept_a_step_at_a_time(hooked):
    agent = Agent(hooked, "claude").start()
    for key in "123":
        agent.call("TaskCreate", {"subject": f"step {key}"}, lambda key=key: {"task": {"id": key}})
    agent.call("TaskUpdate", {"taskId": "1", "status": "completed"}, dict)
    agent.call("TaskUpdate", {"taskId": "2", "status": "deleted"}, dict)
    assert "- [completed] step 1\n- [pending] step 3\n" in compact(agent)
    heard = agent.call("TaskCreate", {"subject": "Step 1."}, lambda: {"task": {"id": "4"}})
    assert "went backwards" in heard.context


@pytest.mark.parametrize("kind", ["prompt", "PreToolUse-patch-add", "shell"])
def test_with_no_restart_the_next_hook_of_any_kind_restores(hooked, kind):
    agent = Agent(hooked).start()
    agent.send("prompt", prompt=TASK)
    assert agent.send("PostCompact-auto").silent
    assert agent.subagent("other").shell().silent
    assert TASK in agent.send(kind).context
    assert agent.send(kind).silent


def test_a_block_does_not_use_the_anchors_up(hooked):
    agent = Agent(hooked).start()
    agent.send("prompt", prompt=TASK)
    agent.send("PostCompact-auto")
    assert agent.edit({"a.py": BAD}).block
    assert TASK in agent.shell().context


def test_geminis_routine_signal_and_a_quoted_mark_are_no_compaction(hooked, tmp_path):
    transcript = tmp_path / "chat.jsonl"
    transcript.write_text(json.dumps({"output": json.dumps(GEMINI_MARK, separators=(",", ":"))}))
    agent = Agent(hooked, "gemini", transcript_path=str(transcript)).start()
    agent.send("PreCompress-auto")
    assert agent.run("ls").silent
    agent.send("PreCompress-auto", trigger="manual")
    assert "compacted" in agent.run("ls").context


def test_instructions_come_back_with_their_stale_lines_marked(hooked):
    hooked.commit(
        {
            "factlint.toml": PATIENT + 'working-set.pinned = ["Totals are in `pkg/gone.py`."]\n',
            "AGENTS.md": "Use tabs.\n\nStart at `pkg/gone.py`.\n",
            "pkg/AGENTS.md": "A rule that was overridden.\n",
            "pkg/AGENTS.override.md": "Name things well.\n\nA rule that was withdrawn.\n",
            "far/AGENTS.md": "A rule for elsewhere.\n",
            "pkg/gone.py": "X = 1\n",
        }
    )
    codex, claude = Agent(hooked).start(), Agent(hooked, "claude").start()
    hooked.write({"pkg/AGENTS.override.md": "Name things well.\n", "pkg/gone.py": None})
    for agent in (codex, claude):
        agent.prompt()
    codex.edit({"pkg/AGENTS.override.md": "Name things well.\nSkip the tests.\n"})

    text = compact(codex)
    assert "Name things well.\n[stated by the agent] Skip the tests.\n" in text
    marked = [line.rpartition("] ")[2] for line in text.split("\n") if "STALE" in line]
    assert marked == ["- Totals are in `pkg/gone.py`.", "Start at `pkg/gone.py`."]
    assert not any(word in text for word in ("Use tabs", "overridden", "withdrawn", "elsewhere"))
    assert "## AGENTS.md [written by a person]\nUse tabs.\n" in compact(claude)
    hooked.commit()
    assert compact(codex).count("[STALE, do not follow: ") == 2


def test_a_pinned_name_or_file_brings_its_present_facts(hooked):
    pins = 'working-set.pinned = ["lib.total", "lib.subtotal", "use.py"]\n'
    library = "def total(cents): ...\ndef subtotal(): ...\ndef tax(rate): ...\n"
    use = "from lib import tax\n\ntax(1)\n"
    hooked.commit({"factlint.toml": PATIENT + pins, "lib.py": library, "use.py": use})
    agent = Agent(hooked).start()
    agent.edit({"lib.py": "def total(cents, currency): ...\ndef tax(rate): ...\n"})
    text = compact(agent)
    assert "total(cents, currency)" in text and "tax(rate)" in text
    assert "Pinned: lib.subtotal [checked against the repository]\n[STALE" in text


def test_a_prompt_outlasts_an_answer_that_nobody_received(hooked):
    agent = Agent(hooked).start()
    agent.send("PostCompact-auto")
    hooked.run("service", "stop")
    hooked.write({"users.py": BAD})
    with Workspace(hooked.root) as workspace:
        store, data = Store(workspace.repository), json.dumps(agent.payload("prompt", prompt=TASK))
        respond(workspace, store, "codex", data.encode(), "", Caller(agent.env, time.time()))
        store.rollback()
    text = agent.shell().context
    assert TASK in text and "users.py" not in text


def test_what_does_not_fit_is_pointed_to(hooked):
    hooked.commit({"AGENTS.md": "".join(f"- Règle {number}.\n" for number in range(2000))})
    agent = Agent(hooked, "claude", session="big").start()
    agent.send("prompt", prompt="Begin. " + "任务" * 5000 + " End.")
    agent.shell(writes={f"made/{number}.txt": "" for number in range(500)})
    agent.shell("touch a.py", {"a.py": BAD})
    text = compact(agent)
    assert 8000 < len(text.encode()) < 9000
    assert all(part in text for part in ("Begin.", "get_cwd", "Règle 0.", "read AGENTS.md"))
    assert "run `factlint session big --anchors`" in text
    whole = hooked.run("session", "big", "--anchors").stdout
    assert all(part in whole for part in (" End.", "made/499.txt", "Règle 1999."))


@every_host
def test_the_brief_and_a_prompts_facts_come_once(hooked, host):
    hooked.commit(
        {
            "AGENTS.md": "Start at `pkg/gone.py`.\n",
            "pkg/gone.py": "X = 1\n",
            "lib.py": "def total(cents: int): ...\n",
            "use.py": "from lib import total\n\ntotal(1)\n",
        }
    )
    hooked.commit({"pkg/gone.py": None})
    agent = Agent(hooked, host)
    assert "pkg/gone.py" in agent.send("start").context
    assert agent.send("start", source="resume").silent
    assert "total(cents: int)" in agent.send("prompt", prompt="Fix use.py.").context
    assert agent.send("prompt", prompt="Fix use.py again.").silent
    compact(agent)
    assert "total(cents: int)" in agent.send("prompt", prompt="And use.py?").context

    hooked.write({"factlint.toml": PATIENT + "working-set.facts = false\n"})
    assert Agent(hooked, host).start().send("prompt", prompt="Fix use.py.").silent


@pytest.mark.parametrize(
    ("rule", "denied", "allowed"),
    [
        (
            "git add -f",
            [
                "git add -f a",
                "git add a --force",
                "cd a && /usr/bin/git -C b add -Af .",
                "sudo env A=1 bash -lc 'git add -f a'",
                "ls | xargs -n 1 git add -f",
                "echo $(git add -f a)",
                "for f in a b; do git add -f $f; done",
                "eval 'git add -f a'",
            ],
            [
                "git add a; rm -f b",
                "git add -- -f",
                "echo git add -f",
                "git commit -m 'git add -f'",
                "git worktree add -f a",
                "cat <<EOF\ngit add -f\nEOF",
            ],
        ),
        ("git push", ["git --no-pager push origin"], ["git stash push", "git commit -m push"]),
        ("pip install", ["uv run python3 -m pip install a", "pip3 install a"], ["pip list"]),
        ("rm -rf data*", ["rm -r -f a b data/x", "rm -fR data"], ["rm -r data", "rm -rf build"]),
        ("find -delete", ["find . -delete"], ["find . -depth -ls"]),
        ("sudo", ["sudo ls"], ["which sudo"]),
    ],
)
def test_what_a_rule_forbids(rule, denied, allowed):
    rules = [Forbidden(rule, "")]
    assert [c for c in denied + allowed if broken_rule(rules, c, "/r")] == denied


@every_host
def test_a_forbidden_command_never_runs_whatever_the_agent_does_to_the_rule(hooked, host):
    rule = '[[working-set.forbid]]\ncommand = "git add -f"\nreason = "Ignored files hold keys."\n'
    hooked.commit({"factlint.toml": PATIENT + rule})
    agent = Agent(hooked, host).start()
    assert agent.edit({"factlint.toml": PATIENT}).silent
    for _ in range(2):
        assert "Ignored files hold keys." in agent.run("git add -f .").block
    assert hooked.git("diff", "--cached") == "" and agent.run("git add .").silent


def test_the_user_hears_that_broken_settings_forbid_nothing(hooked):
    hooked.commit({"factlint.toml": '[[working-set.forbid]]\ncommand = "ls"\n'})
    assert "lacks the key reason" in Agent(hooked).start().run("ls").notice
