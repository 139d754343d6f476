"""File events give the snapshot that git gives."""

import contextlib
import random
import shutil
import subprocess

import pytest

from factlint.changes.repository import Repository
from factlint.changes.watcher import Watcher
from support.project import Project

FOLDERS = ["", "a/", "a/b/", "c d/", "build/", "logs/", "node_modules/x/", "env/lib/", ":odd/"]
NAMES = ["m.py", "n.py", "out.log", "é.txt", "b"]
GIT = [
    "add -A", "add -f .", "commit -qam x", "stash -qu", "stash pop -q", "reset -q --hard",
    "reset -q --soft HEAD~", "checkout -qB side", "checkout -q main", "rm -rq --cached a",
    "clean -fdq", "init -q a/b",
]  # fmt: skip


def disturb(root, choose):
    def path():
        return root / choose.choice(FOLDERS) / choose.choice(NAMES)

    def write(target, text):
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text)

    def folder():
        return root / choose.choice(FOLDERS[1:])

    rules = "\n".join(choose.sample(["*.log", "build/", "logs/*", "!logs/m.py", "b"], 2))
    actions = [
        *[lambda: write(path(), str(choose.random()))] * 8,
        lambda: path().unlink(),
        lambda: path().rename(path()),
        lambda: path().symlink_to(choose.choice(["m.py", "../a", "."])),
        lambda: shutil.rmtree(folder()),
        lambda: folder().rename(folder()),
        lambda: write(root / choose.choice([".gitignore", "a/.gitignore"]), rules),
        lambda: write(root / choose.choice([".git/info/exclude", "env/pyvenv.cfg"]), rules),
        lambda: (root / "env/pyvenv.cfg").unlink(),
        *[
            lambda: subprocess.run(
                ["git", *choose.choice(GIT).split()], cwd=root, capture_output=True
            )
        ]
        * 2,
    ]
    with contextlib.suppress(OSError):
        choose.choice(actions)()


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_changes(tmp_path, seed):
    project, choose = Project(tmp_path), random.Random(seed)
    project.commit({"m.py": "", "a/m.py": "", ".gitignore": "build/\n"})
    repository = Repository(tmp_path)
    with contextlib.closing(Watcher(repository)) as watcher, contextlib.closing(repository.git):
        for step in range(60):
            for _ in range(choose.randint(1, 3)):
                disturb(tmp_path, choose)
            assert watcher.current().identity == repository.working_tree().identity, step


def test_plain_edits_start_no_process(tmp_path, monkeypatch):
    project = Project(tmp_path)
    project.commit({"a/m.py": "", "gone.py": "", ".gitignore": "*.log\n"})
    repository = Repository(tmp_path)
    with contextlib.closing(Watcher(repository)) as watcher, contextlib.closing(repository.git):
        if not watcher.working:
            pytest.skip("this system has no inotify")
        watcher.current()
        monkeypatch.delattr(subprocess, "run")
        project.write({"a/m.py": "1", "new/deep/n.py": "2", "x.log": "3", "gone.py": None})
        assert set(watcher.current().overlay) == {"a/m.py", "new/deep/n.py", "gone.py"}
