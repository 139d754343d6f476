"""What each mode answers for, in the states that a repository can be in."""

import json
import subprocess

import pytest

from support.cli import FAULT, SOUND, checked, places, refusal
from support.project import Project

LIBRARY = "def total():\n    return 1\n"
CALLER = "from prices import total\n\ntotal()\n"

pytestmark = pytest.mark.usefixtures("venv")


def test_each_mode_answers_for_its_own_part(project):
    project.commit({"old.py": FAULT})
    project.git("switch", "-qc", "topic")
    project.commit({"committed.py": FAULT})
    project.write({"staged.py": FAULT})
    project.git("add", "staged.py")
    project.write({"untracked.py": FAULT})

    assert places(project, "--staged") == ["staged.py:3"]
    assert places(project) == ["staged.py:3", "untracked.py:3"]
    assert places(project, "--base", "main") == ["committed.py:3", "staged.py:3", "untracked.py:3"]
    assert places(project, "--base", "main", "--staged") == ["committed.py:3", "staged.py:3"]
    assert len(places(project, "--all")) == 4
    assert project.git("status", "-s", "--ignored") == "A  staged.py\n?? untracked.py\n!! .venv"


def test_first_commit(project):
    project.write({"a.py": FAULT})
    assert (places(project), places(project, "--staged")) == (["a.py:3"], [])
    project.git("add", "a.py")
    assert places(project, "--staged") == ["a.py:3"]
    assert "main is not a commit" in refusal(project, "check", "--base", "main")


def test_base_is_the_merge_base(project):
    project.commit({"a.py": FAULT})
    project.git("branch", "topic")
    project.commit({"a.py": SOUND})
    project.git("switch", "-q", "topic")
    project.commit({"a.py": FAULT + "x = 1\n"})
    assert places(project, "--base", "main") == []


@pytest.mark.parametrize(
    ("after", "new"),
    [
        ({"a.py": None, "pkg/b.py": FAULT}, []),
        ({"a.py": None, "b.py": FAULT + "json.stringify(1)\n"}, ["b.py:4"]),
        ({"a.py": 'import json\n\n\ndef f():\n    return json.parse(\n        "1",\n    )\n'}, []),
        ({"a.py": "", "b.py": FAULT}, []),
        ({"a.py": b"\xef\xbb\xbf" + FAULT.replace("\n", "\r\n").encode()}, []),
        ({"b.py": FAULT}, ["b.py:3"]),
        ({"a.py": "import json\n\njson.parse('0')\njson.parse('1')\n"}, ["a.py:3"]),
    ],
    ids=["renamed", "renamed-and-edited", "reformatted", "moved", "crlf", "copied", "repeated"],
)
def test_an_old_fault_excuses_only_itself(project, after, new):
    project.commit({"a.py": FAULT})
    project.write(after)
    assert places(project) == new
    project.git("add", "-A")
    assert places(project, "--staged") == new


def test_a_deletion_strands_a_file_that_was_not_touched(project):
    project.commit({"prices.py": LIBRARY, "shop.py": CALLER})
    project.write({"prices.py": None})
    assert places(project) == places(project, "prices.py") == ["shop.py:1"]
    assert places(project, "--staged") == []
    project.git("add", "-A")
    project.write({"prices.py": LIBRARY})
    assert (places(project), places(project, "--staged")) == ([], ["shop.py:1"])


def test_partly_staged_files(project):
    project.commit({"a.py": "", "b.py": ""})
    project.write({"a.py": FAULT, "b.py": SOUND})
    project.git("add", "-A")
    project.write({"a.py": SOUND, "b.py": FAULT})
    assert (places(project, "--staged"), places(project)) == (["a.py:3"], ["b.py:3"])


@pytest.mark.parametrize("intent", [False, True])
def test_a_file_that_was_not_added_is_not_in_the_commit(project, intent):
    project.commit()
    project.write({"prices.py": LIBRARY, "shop.py": "import prices\n"})
    project.git("add", "shop.py")
    if intent:
        project.git("add", "--intent-to-add", "prices.py")
    assert (places(project, "--staged"), places(project)) == (["shop.py:1"], [])


def test_a_merge_answers_only_for_what_neither_side_had(project):
    project.commit({"prices.py": LIBRARY})
    project.git("switch", "-qc", "theirs")
    project.commit({"theirs.py": FAULT, "shop.py": CALLER})
    project.git("switch", "-q", "main")
    project.commit({"ours.py": FAULT, "prices.py": LIBRARY.replace("total", "subtotal")})
    project.git("merge", "--no-commit", "theirs")
    assert places(project) == places(project, "--staged") == ["shop.py:1"]


def test_a_conflict_is_not_passed_in_silence(project):
    project.commit({"a.py": "x = 0\n"})
    project.git("switch", "-qc", "theirs")
    project.commit({"a.py": "x = 1\n" + FAULT})
    project.git("switch", "-q", "main")
    project.commit({"a.py": "x = 2\n"})
    assert subprocess.run(["git", "merge", "-q", "theirs"], cwd=project.root).returncode

    report = checked(project)
    assert "a.py" in [entry["path"] for entry in report["findings"] + report["unchecked"]]
    assert "a.py has an unresolved conflict" in refusal(project, "check", "--staged")
    project.write({"a.py": "x = 3\n" + FAULT + "json.stringify(1)\n"})
    assert places(project) == ["a.py:5"]
    project.git("add", "a.py")
    assert places(project, "--staged") == ["a.py:5"]


def test_git_does_not_hide_an_edit(project):
    project.commit({"assumed.py": SOUND, "sparse/prices.py": LIBRARY})
    project.git("update-index", "--assume-unchanged", "assumed.py")
    project.git("update-index", "--skip-worktree", "sparse/prices.py")
    project.write({"assumed.py": FAULT, "sparse/prices.py": None})
    project.write({"shop.py": "from sparse.prices import total\n"})
    assert places(project) == ["assumed.py:3"]


def test_linked_worktree(project, tmp_path):
    project.commit({"a.py": SOUND})
    project.git("worktree", "add", "-q", tmp_path / "linked")
    (tmp_path / "linked/a.py").write_text("import six\n\nsix.fetch\n")
    report = checked(project, cwd=tmp_path / "linked")
    assert [finding["claim"] for finding in report["findings"]] == ["fetch"]
    assert report["environments"][0]["found_by"] == "in the main checkout"
    assert places(project) == []


def test_paths_are_typed_from_the_current_folder_and_reported_from_the_root(project, tmp_path):
    project.commit({".gitignore": "ignored.py\n"})
    project.write({"a.py": FAULT, "my app/ü.py": FAULT, "my app2/c.py": FAULT, "ignored.py": FAULT})
    (tmp_path / "link").symlink_to(project.root)

    assert len(places(project, cwd="my app")) == len(places(project, "..", cwd="my app")) == 3
    assert places(project, ".", cwd="my app") == ["my app/ü.py:3"]
    assert places(project, "../a.py", cwd="my app") == ["a.py:3"]
    assert places(project, str(tmp_path / "link/a.py")) == ["a.py:3"]
    assert "ignored.py" in [entry["path"] for entry in checked(project, "ignored.py")["unchecked"]]
    assert "b.py does not exist" in refusal(project, "check", "b.py")
    assert "outside the repository" in refusal(project, "check", "..")


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_without_the_base_says_how_to_get_it(project, tmp_path, option):
    project.git("config", "uploadpack.allowFilter", "true")
    project.commit({"old.py": FAULT + "x = 1\n"})
    project.git("switch", "-qc", "topic")
    project.commit({"old.py": FAULT + "x = 2\n", "new.py": FAULT})
    project.git("clone", "-q", option, project.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")

    advice = refusal(clone, "check", "--base", "origin/main").split("`")[1]
    subprocess.run(advice, shell=True, cwd=clone.root, check=True)
    assert places(clone, "--base", "origin/main") == ["new.py:3"]


def test_files_folders_links_and_repositories_that_change_places(project):
    project.commit({"thing.py": SOUND, "pkg/a.py": SOUND, "plain": "x"})
    Project(project.root / "nested").commit({"theirs.py": FAULT})
    project.write({"thing.py": None, "pkg/a.py": None, "plain": None, "plain/b.py": FAULT})
    (project.root / "pkg").rmdir()
    project.write({"pkg": "x", "thing.py/c.py": FAULT})
    (project.root / "dangling.py").symlink_to("nowhere.py")
    (project.root / "loop.py").symlink_to("loop.py")
    assert places(project) == ["plain/b.py:3", "thing.py/c.py:3"]
    project.git("add", "-A")
    assert places(project, "--staged") == ["plain/b.py:3", "thing.py/c.py:3"]


def test_a_base_that_does_not_parse_hides_no_new_fault(project):
    project.commit({"a.py": FAULT + "def broken(:\n"})
    project.write({"a.py": FAULT + "json.stringify(1)\n"})
    assert "a.py:4" in places(project)


def test_outside_a_repository(project, tmp_path):
    assert "not in a git repository" in refusal(project, "check", cwd=tmp_path)


def test_ci_takes_its_base_from_the_event(project, tmp_path):
    first = project.commit({"a.py": FAULT})
    second = project.commit({"b.py": FAULT})
    project.git("update-ref", "refs/remotes/origin/main", second)
    project.git("switch", "-qc", "topic")
    third = project.commit({"c.py": FAULT})
    project.commit({"d.py": FAULT})

    def github(event, **variables):
        payload = tmp_path / "event.json"
        payload.write_text(json.dumps({"repository": {"default_branch": "main"}, **event}))
        variables = {f"GITHUB_{name}": value for name, value in variables.items()}
        return files(GITHUB_ACTIONS="true", GITHUB_EVENT_PATH=str(payload), **variables)

    def files(**env):
        return "".join(place[0] for place in places(project, "--ci", env=env))

    assert github({}, BASE_REF="main") == "cd"
    assert github({"merge_group": {"base_sha": third}}) == "d"
    assert github({"before": third}, REF_NAME="topic") == "cd"
    assert github({"before": first}, REF_NAME="main") == "bcd"
    assert github({"before": "0" * 40}, REF_NAME="main") == "abcd"
    assert files(GITLAB_CI="true", CI_MERGE_REQUEST_DIFF_BASE_SHA=third) == "d"
    assert files(GITLAB_CI="true", CI_DEFAULT_BRANCH="main", CI_COMMIT_REF_NAME="topic") == "cd"
    project.git("switch", "-q", "--detach", second)
    project.git("merge", "-q", "--no-ff", "topic")
    merge = project.git("rev-parse", "HEAD")
    assert github({}, BASE_REF="unfetched", REF="refs/pull/1/merge", SHA=merge) == "cd"
    assert "--base" in refusal(project, "check", "--ci")
