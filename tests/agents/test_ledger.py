"""What an agent is told of its own reads and commands, and what `factlint session` shows."""

import json
import random
import stat
import time

import pytest

from factlint.engine.workspace import Workspace
from factlint.hosts.hook import respond
from factlint.session.gate import Caller
from factlint.session.store import Store
from factlint.working_set.commands import understand
from support.agent import PATIENT, Agent, Heard

every_host = pytest.mark.parametrize("host", ["codex", "claude", "gemini"])
NOTES = "".join(f"line {number}\n" for number in range(1, 31))
NUDGE = "already read, unchanged"


def shown(project, *arguments):
    done = project.run("session", "--format", "json", *arguments, env=Agent(project).env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("category", "commands"),
    {
        "inspect": ["cat a 2>/dev/null", "git -C x log -3", "ls | wc -l", "bash -lc 'head a'"],
        "search": ["rg -n x | head", "git grep x 2>&1", "cd a && find . -name '*.py'"],
        "test": ["uv run pytest -q", "python3 -m pytest | tail", "A=1 timeout 9 make test"],
        "modify": ["cat a > b", "sed -ni s/a/b/p a", "find . -delete", "rg -l x | xargs rm"],
        "other": ["./deploy", "python -c 'print(1)'", "cat 'a", "git push", "$TOOL a", "(" * 3000],
    }.items(),
)
def test_categories(category, commands):
    assert {c: understand(c, "/r", "/r").category for c in commands} == dict.fromkeys(
        commands, category
    )


def test_spellings_of_one_command_are_equal_and_others_are_not():
    def texts(*commands):
        return {understand(command, "/r", "/r").text for command in commands}

    assert len(texts("rg 'a b' x", 'rg  "a b" ./x 2>&1', "cd /r; bash -c 'rg a\\ b x'")) == 1
    assert len(texts("pytest", "A=1 pytest", "cd a && pytest", "uv run -p 3.11 pytest")) == 4


def test_each_way_to_print_lines_is_recorded_with_its_range(hooked):
    expected = {
        "cat {}": (1, 30),
        "cat -n {}": (1, 30),
        "head {}": (1, 10),
        "head -4 {}": (1, 4),
        "tail -n 3 {}": (28, 30),
        "tail -n +25 {} | head -n2": (25, 26),
        "nl -ba {} | sed -n '7,9p'": (7, 9),
        "cd sub && sed -n '20,$p' ../{}": (20, 30),
        "cat {} > /dev/null": None,
        "cat {} | grep 7": None,
        "wc -l < {}": None,
        "false && cat {}": None,
    }
    names = {command: f"f{index}.txt" for index, command in enumerate(expected)}
    saved = b"\xef\xbb\xbf" + NOTES.replace("\n", "\r\n").encode()
    hooked.commit({**dict.fromkeys(names.values(), NOTES), "sub/my é.txt": saved})
    agent = Agent(hooked).start()
    assert all(agent.run(command.format(name)).silent for command, name in names.items())
    agent.run("cat 'sub/my é.txt'")
    reads = {r["path"]: (r["first"], r["last"]) for r in shown(hooked)["agents"][0]["reads"]}
    assert {command: reads.get(name) for command, name in names.items()} == expected
    assert reads["sub/my é.txt"] == (1, 30)


@every_host
def test_a_repeated_read_is_nudged_and_a_stale_one_is_news_once(hooked, host):
    hooked.commit({"a.txt": NOTES, "b.txt": "b\n"})
    agent = Agent(hooked, host).start()
    agent.prompt()
    assert agent.read("a.txt", 1, 10).silent and agent.read("a.txt", 8, 20).silent
    nudge = agent.read("a.txt", 5, 15).context
    assert NUDGE in nudge and nudge.count("\n") == 1
    assert agent.subagent("other").read("a.txt", 5, 15).silent
    assert agent.read("b.txt").silent
    assert agent.edit({"c.txt": "c\n"}).silent
    assert NUDGE in agent.run("cat b.txt").context

    hooked.write({"a.txt": NOTES + "more\n"})
    view = agent.run("ls").context
    assert "Stale reads: a.txt:8-20, a.txt:1-10\nCurrent reads: b.txt\n" in view
    assert "Changed in this session: a.txt, c.txt (new)\nTask: Do the task.\n" in view
    assert agent.run("ls").silent and agent.read("a.txt").silent

    assert agent.edit({"a.txt": "own\n"}).silent and agent.read("a.txt").silent
    assert agent.run("echo more >> a.txt").silent and agent.read("a.txt").silent
    hooked.write({"b.txt": "changed\n"})
    assert agent.read("b.txt").silent and agent.run("ls").silent


def test_the_same_name_in_a_folder_that_codex_does_not_report(hooked):
    hooked.commit({"util.txt": "outer\n", "pkg/util.txt": "inner\n"})
    agent = Agent(hooked).start()
    assert agent.call("Bash", {"command": "cat util.txt"}, lambda: "inner\n").silent
    assert agent.run("cat util.txt").silent


@every_host
def test_searches_and_tests_are_nudged_until_something_changes(hooked, host):
    hooked.commit({"a.txt": NOTES})
    agent = Agent(hooked, host).start()
    assert agent.run("grep -n 'line 7' a.txt").silent and agent.run("make test").silent
    assert NUDGE in agent.run('grep -n "line 7" ./a.txt').context
    assert "no file in the repository has changed" in agent.run("make test").context
    assert agent.run("./unknown").silent and agent.run("./unknown").silent
    assert agent.run("make test").silent
    agent.edit({"b.txt": ""})
    assert agent.run("make test").silent and agent.run("grep -n 'line 7' a.txt").silent
    assert agent.run("cat missing").silent and agent.run("cat missing").silent


def test_a_test_that_a_change_overtook_is_no_result(hooked):
    agent = Agent(hooked).start()
    agent.call("Bash", {"command": "make test"}, lambda: hooked.write({"a.txt": ""}))
    assert agent.run("make test").silent


@every_host
def test_reuse_denies_once_and_never_a_test(hooked, host):
    settings = PATIENT + "working-set.reuse = true\n"
    hooked.commit({"a.txt": NOTES, "factlint.toml": settings, ".gitignore": "*.log\n"})
    hooked.write({"out.log": "line\n"})
    agent = Agent(hooked, host).start()
    for command in ("cat a.txt", "grep -c line a.txt"):
        assert agent.run(command).silent
        assert f"`{command}`, 1 call ago" in agent.run(command).block
        assert agent.run(command).silent and agent.run(command).silent
    assert "`cat a.txt`" in agent.read("a.txt", 3, 4).block
    for command in ("make test", "cat a.txt; date", "cat $NAME a.txt", "grep line out.log"):
        assert not agent.run(command).block and not agent.run(command).block
    hooked.write({"a.txt": "new\n"})
    assert not agent.run("head a.txt").block


def test_the_session_command(hooked):
    assert "No agent session" in hooked.run("session").stdout
    library = {f"{name}.py": f"def {name}_of():\n    return 1\n" for name in ("a", "b", "c")}
    hooked.commit(library)
    agent = Agent(hooked, "claude", session="first-one").start()
    agent.send("prompt", prompt="Add use.py. password=hunter2")
    for path in ("a.py", "a.py", "b.py"):
        agent.read(path)
    agent.run("true --api-key hunter3")
    hooked.write({"b.py": "def b_of():\n    return 2\n"})
    agent.edit({"d.py": "def d_of():\n    return 1\n"})
    use = "import a, b, c, d\n\nprint(a.a_of(), b.b_of(), c.c_of(), d.d_of())\n"
    assert agent.edit({"use.py": use + "a.nope()\na.never()\n"}).block
    agent.read("c.py")
    agent.edit({"use.py": use + "c.c_of()\na.never()\n"})

    document = shown(hooked, "first")
    assert {f["claim"]: f["state"] for f in document["findings"]} == {
        "nope": "repaired",
        "never": "open",
    }
    (main,) = document["agents"]
    assert main["refetch_rate"] == 0.25
    _, first, second = main["edits"]
    assert {d["path"]: d["source"] for d in first["debt"]} == {"b.py": "stale", "c.py": "unread"}
    assert second["relied_on"] and not second["debt"]
    text = hooked.run("session", env=agent.env).stdout
    assert "2 raised, 1 repaired, 1 open" in text and "Refetch rate: 25%" in text
    assert "unread" in text and "hunter" not in text + json.dumps(document)
    Agent(hooked, session="second").start()
    assert hooked.run("session", "--list").stdout.split()[:3] == ["second", "codex", "first-one"]
    assert hooked.run("session", "third").returncode == 2


def test_prompts_and_commands_are_private_and_can_be_forgotten_or_never_kept(
    hooked, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def holders():
        hooked.run("service", "status")
        files = (path for path in (tmp_path / "cache").rglob("*") if path.is_file())
        return [path for path in files if b"confidential" in path.read_bytes()]

    def work():
        agent = Agent(hooked).start()
        agent.send("prompt", prompt="A confidential task.")
        agent.run("ls confidential")
        return agent

    agent = work()
    (record,) = holders()
    assert stat.S_IMODE(record.stat().st_mode) == 0o600
    assert hooked.run("session", "--forget").returncode == 0
    agent.run("ls")
    assert not holders()
    hooked.write({"factlint.toml": PATIENT + "working-set = { ledger = false, anchors = false }"})
    agent = work()
    assert agent.read("factlint.toml").silent and agent.read("factlint.toml").silent
    assert agent.send("SessionStart-compact").silent and not holders()


class Quick(Agent):
    """Its hooks run in this process, with the record saved and loaded in between."""

    def send(self, kind, **fields):
        store, data = Store(self.workspace.repository), json.dumps(self.payload(kind, **fields))
        caller, cwd = Caller(self.env, time.time()), str(self.project.root)
        reply = respond(self.workspace, store, self.host, data.encode(), cwd, caller)
        store.commit()
        heard = Heard(*reply[:3])
        assert not heard.notice
        return heard


@pytest.mark.parametrize("seed", range(6))
def test_no_stale_read_is_ever_called_current(hooked, seed):
    rng, names = random.Random(seed), ["a.txt", "b.txt", "sub/a.txt"]
    host, reuse = ["codex", "claude", "gemini"][seed % 3], str(seed > 2).lower()

    def content():
        # There are few versions, so that one can come back, or be a part of another.
        return "".join(f"line {number}\n" for number in range(rng.choice([4, 6]))) + rng.choice(
            ["", "x\n"]
        )

    def on_disk(name):
        return (hooked.root / name).read_text()

    settings = f"{PATIENT}working-set.reuse = {reuse}\n"
    hooked.commit({**{name: content() for name in names}, "factlint.toml": settings})
    agents = {name: Quick(hooked, host, session="s", agent_id=name) for name in ("", "helper")}
    # For each agent: the file, its whole text, and the number of each line that it really holds.
    held = {name: set() for name in agents}
    claims = 0

    def holds(who, name, first, last):
        text = on_disk(name)
        lines = range(first, min(last, text.count("\n")) + 1)
        return all((name, text, line) in held[who] for line in lines)

    with Workspace(hooked.root) as workspace:
        for agent in agents.values():
            agent.workspace = workspace
        agents[""].start()
        for _ in range(60):
            who, name = rng.choice(["", "", "helper"]), rng.choice(names)
            agent, (first, last) = agents[who], rng.choice([(1, 99), (1, 99), (1, 2), (3, 4)])
            move = rng.choice(["read"] * 9 + ["race", "edit", "shell", "outside", "git", "compact"])
            if move == "outside":
                hooked.write({name: content()})
                continue
            if move == "read":
                heard = agent.read(name, first, last)
                if NUDGE in heard.context + heard.block:
                    claims += 1
                    assert holds(who, name, first, last)
                if not heard.block:
                    held[who] |= {(name, on_disk(name), line) for line in range(first, last + 1)}
            elif move == "race":

                def read_and_be_overtaken(agent=agent, who=who, name=name):
                    text = on_disk(name)
                    held[who] |= {(name, text, line) for line in range(1, 99)}
                    hooked.write({name: content()})
                    return agent.printed(text)

                tool = "run_shell_command" if host == "gemini" else "Bash"
                agent.call(tool, {"command": f"cat {name}"}, read_and_be_overtaken)
            elif move == "edit":
                agent.edit({name: content()})
            elif move == "shell":
                agent.run(f"echo x >> {name}")
            elif move == "git":
                agent.run(rng.choice(["git checkout .", "git commit -qam x"]))
            else:
                held[who].clear()
                signals = {"codex": "PostCompact-auto", "claude": "SessionStart-compact"}
                agent.send(signals.get(host, "PreCompress-auto"), trigger="manual")
            ledger = Store(workspace.repository).session("s").working_set.ledgers[who]
            current = [read for read in ledger.reads if read.state == "current"]
            assert all(holds(who, read.path, read.first, read.last) for read in current)
    hooked.write({rng.choice(names): "changed after the last hook\n"})
    for record in shown(hooked)["agents"]:
        current = [read for read in record["reads"] if read["state"] == "current"]
        assert all(holds(record["agent"], r["path"], r["first"], r["last"]) for r in current)
    assert claims
