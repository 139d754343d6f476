"""Replays a clone's last multi-file commits through the Codex hook, one file a patch.

python benchmarks/replay_patches.py CLONE [-n 20] [--python ENVIRONMENT]

A merged commit is finished work, so a refused stop is a suspected false alarm. An exit 2 on the
way is the price of the order: files go in git's order, so a caller can come before its callee.
It works in a copy, and judges all commits in the one environment that the clone has now.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from factlint.changes.git import Git

FACTLINT = (sys.executable, "-P", "-m", "factlint")
FILES_PER_COMMIT = range(2, 31)


def multi_file_commits(git: Git) -> Iterator[tuple[str, list[str]]]:
    """Newest first: those that change Python, with the paths that each changed."""
    for commit in git.records("log", "--first-parent", "--min-parents=1", "--format=%H"):
        paths = git.records("diff", "--name-only", "--no-renames", f"{commit}^", commit)
        if len(paths) in FILES_PER_COMMIT and any(path.endswith(".py") for path in paths):
            yield commit, paths


def replay(git: Git, commit: str, paths: list[str]) -> Iterator[str]:
    """Yields what became of each patch and of the stop, and prints each block."""

    def hook(name: str, **fields: object) -> subprocess.CompletedProcess[str]:
        payload = {"hook_event_name": name, "session_id": commit, "cwd": str(git.root), **fields}
        command = [*FACTLINT, "hook", "codex"]
        done = subprocess.run(
            command, input=json.dumps(payload), cwd=git.root, capture_output=True, encoding="utf-8"
        )
        if done.stderr:
            print(commit[:8], name, *done.stderr.splitlines()[1:3] or [done.stderr], sep="\n  ")
        return done

    git.run("checkout", "-qf", f"{commit}^")
    git.run("clean", "-qfd")
    hook("SessionStart", source="startup")
    for path in paths:
        git.run("restore", f"--source={commit}", "--worktree", "--", f":(literal){path}")
        patch = {"command": f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"}
        done = hook("PostToolUse", tool_name="apply_patch", tool_input=patch)
        yield "patches"
        if done.returncode == 2:
            yield "patches that drew an exit 2"
        elif "error[" in done.stdout:
            yield "patches that drew errors as context"
    done = hook("Stop", stop_hook_active=False, last_assistant_message="Done.")
    yield "stops"
    if done.returncode == 2:
        yield "refused stops"
    elif done.stdout:
        yield "stops with a notice for the user"
        print(commit[:8], done.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("-n", "--commits", type=int, default=20)
    parser.add_argument("--python", type=Path, help="the environment, if it is not CLONE/.venv")
    given = parser.parse_args()
    counts = Counter(dict.fromkeys(["refused stops", "patches that drew an exit 2"], 0))
    with tempfile.TemporaryDirectory() as folder:
        Git(given.clone).run("clone", "-q", ".", folder)
        git = Git(Path(folder))
        (git.root / ".venv").symlink_to((given.python or given.clone / ".venv").absolute())
        (git.git_dir / "info/exclude").write_text(".venv\n")
        commits = zip(range(given.commits), multi_file_commits(git), strict=False)
        try:
            for _, (commit, paths) in list(commits):
                counts.update(replay(git, commit, paths))
        finally:
            subprocess.run([*FACTLINT, "service", "stop"], cwd=folder, capture_output=True)
    print(*(f"{number:5} {what}" for what, number in counts.most_common()), sep="\n")
    return int(counts["refused stops"] > 0)


if __name__ == "__main__":
    sys.exit(main())
