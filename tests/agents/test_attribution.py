"""Whose fault a finding is: the session's, the user's, another agent's or a colleague's."""

import re

from support.agent import PATIENT, Agent
from support.project import Project


def fault(name):
    return f"import os\n\nos.{name}()\n"


def blamed(heard):
    return sorted(re.findall(r"has no attribute (\w+)", heard.block + heard.context + heard.notice))


def test_the_users_work_before_and_between_turns_is_theirs(hooked):
    hooked.commit({"a.py": "import os\n"})
    hooked.write({"a.py": fault("before")})
    agent = Agent(hooked).start()
    assert blamed(agent.edit({"a.py": fault("before") + "os.agents()\n"})) == ["agents"]
    hooked.write({"a.py": fault("before") + "os.between()\nos.agents()\n", "b.py": fault("new")})
    agent.prompt()
    assert blamed(agent.edit({"b.py": fault("new") + "print()\n"})) == ["agents"]
    assert blamed(agent.stop()) == ["agents"]
    assert agent.edit({"a.py": fault("before") + "os.between()\n"}).silent
    assert agent.stop().silent


def test_the_user_may_suppress_or_loosen_between_turns(hooked):
    agent = Agent(hooked).start()
    agent.edit({"a.py": fault("one"), "b.py": fault("two"), "c.py": fault("three")})
    hooked.write(
        {
            "a.py": "import os\n\nos.one()  # factlint: ignore[unknown-attribute] patched in\n",
            "b.py": "import os\n# factlint: ignore[unknown-attribute] patched in\nos.two()\n",
        }
    )
    agent.prompt()
    assert blamed(agent.stop()) == ["three"]
    hooked.write({"factlint.toml": PATIENT + 'exclude = ["c.py"]\n'})
    agent.prompt()
    assert agent.stop().silent


def test_a_compaction_does_not_hand_unseen_writes_to_the_user(hooked):
    agent = Agent(hooked).start()
    hooked.write({"a.py": fault("unseen")})
    agent.send("SessionStart-compact")
    assert blamed(agent.stop()) == ["unseen"]


def test_a_commit_clears_nothing(hooked):
    hooked.write({"users.py": fault("users")})
    agent = Agent(hooked).start()
    heard = agent.shell("git add -A && git commit -m first", {"a.py": fault("first")})
    assert blamed(heard) == ["first"]
    heard = agent.shell("git add -A && git commit --amend -m x", {"b.py": fault("amended")})
    assert blamed(heard) == ["amended"]
    assert blamed(agent.stop()) == ["amended", "first"]


def with_a_colleagues_branch(project):
    project.commit({"shared.py": "import os\n" + "\n" * 9})
    project.git("checkout", "-qb", "theirs")
    project.commit({"theirs.py": fault("theirs"), "shared.py": fault("also") + "\n" * 7})
    project.git("checkout", "-q", "main")
    return Agent(project).start()


def test_a_checkout_brings_other_peoples_code_and_takes_no_fault_away(hooked):
    agent = with_a_colleagues_branch(hooked)
    agent.shell("git add -A && git commit -m x", {"own.py": fault("own")})
    assert agent.shell("git checkout theirs").silent
    assert agent.stop().silent
    assert blamed(agent.shell("git checkout main")) == ["own"]
    assert blamed(agent.stop()) == ["own"]


def test_a_write_commit_and_rebase_in_one_call(hooked):
    agent = with_a_colleagues_branch(hooked)
    heard = agent.shell(
        "git add -A && git commit -m x && git rebase theirs", {"own.py": fault("own")}
    )
    assert blamed(heard) == ["own"]
    assert blamed(agent.stop()) == ["own"]


def test_a_pull_under_the_users_stashed_work(hooked):
    hooked.commit({"users.py": ""})
    hooked.git("checkout", "-qb", "theirs")
    hooked.commit({"theirs.py": fault("theirs")})
    hooked.git("checkout", "-q", "main")
    hooked.write({"users.py": fault("users")})
    agent = Agent(hooked).start()
    assert agent.shell("git stash && git pull . theirs").silent
    assert agent.shell("git stash pop").silent
    assert agent.stop().silent


def test_a_merge_with_a_conflict(hooked):
    agent = with_a_colleagues_branch(hooked)
    agent.shell("git commit -am x", {"shared.py": "import os\n\nprint(os.sep)\n"})
    assert blamed(agent.shell("git merge theirs || true")) == []
    assert blamed(agent.edit({"shared.py": fault("also") + "os.own()\n"})) == ["own"]
    agent.shell("git commit -am merged")
    assert blamed(agent.stop()) == ["own"]


def test_two_agents_in_one_working_tree(hooked):
    first, second = Agent(hooked).start(), Agent(hooked, "claude").start()
    assert blamed(first.shell(writes={"a.py": fault("first")})) == ["first"]
    assert second.shell().silent
    # The second agent's edit is on disk, and its hook has not run yet.
    assert second.send("PreToolUse-write-create", tool_input=second.naming("b.py")).silent
    hooked.write({"b.py": fault("second")})
    assert first.shell().silent
    assert blamed(second.edit({"b.py": fault("second")})) == ["second"]
    assert (blamed(first.stop()), blamed(second.stop())) == (["first"], ["second"])


def test_subagents_meet_the_gate_and_the_parent_answers_for_all(hooked):
    parent = Agent(hooked, "claude").start()
    one, two = parent.subagent("one"), parent.subagent("two")
    assert blamed(one.edit({"a.py": fault("one")})) == ["one"]
    assert two.edit({"b.py": "import os\n"}).silent
    assert two.stop().silent
    assert parent.send("SubagentStop-compaction").silent
    assert blamed(one.stop()) == ["one"]
    assert parent.stop().block


def test_an_edit_in_a_linked_worktree_is_checked_and_swept(hooked, tmp_path):
    hooked.commit()
    hooked.git("worktree", "add", "-q", str(tmp_path / "linked"))
    agent = Agent(hooked, "claude").start()
    assert blamed(agent.edit({"../linked/a.py": fault("linked")})) == ["linked"]
    assert blamed(agent.stop()) == ["linked"]
    agent.edit({"../linked/a.py": "import os\n"})
    assert agent.stop().silent


def test_a_stop_in_another_worktree_still_sweeps_the_project(hooked, tmp_path):
    hooked.commit()
    hooked.git("worktree", "add", "-q", str(tmp_path / "linked"))
    agent = Agent(hooked, "claude", {"CLAUDE_PROJECT_DIR": str(hooked.root)}).start()
    agent.edit({"a.py": fault("home")})
    agent.project = Project(tmp_path / "linked", hooked.python)
    assert blamed(agent.stop()) == ["home"]


def test_repeating_an_earlier_sessions_write_is_this_sessions(hooked):
    Agent(hooked).start().shell(writes={"a.py": fault("same")})
    hooked.write({"a.py": None})
    assert blamed(Agent(hooked).start().shell(writes={"a.py": fault("same")})) == ["same"]


def test_without_a_start_a_command_answers_for_what_it_writes_and_not_what_it_reads(hooked):
    hooked.write({"users.py": fault("users")})
    assert Agent(hooked).shell("cat users.py").silent
    assert blamed(Agent(hooked).shell("echo 'import os; os.own' > a.py")) == ["own"]
