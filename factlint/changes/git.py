"""Runs git for one repository. It only ever reads."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from factlint.errors import ToolFailure, UsageError

# A file-system monitor is a program named by the repository's configuration.
_COMMAND = ("git", "-c", "core.fsmonitor=false", "--no-optional-locks")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_PER_CALL_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class Git:
    def __init__(self, folder: Path) -> None:
        """Open the repository that holds the folder."""
        # A commit hook's variables are relative to where it ran, and do not outlive it.
        inherited = {k: v for k, v in os.environ.items() if k not in _PER_CALL_VARIABLES}
        self._environ = inherited | _OFFLINE
        self._reader: subprocess.Popen[bytes] | None = None
        self.root = folder
        try:
            answer = self.run(
                "rev-parse",
                "--path-format=absolute",
                "--show-toplevel",
                "--git-dir",
                "--git-common-dir",
                "--show-object-format",
            )
        except FileNotFoundError as error:
            raise UsageError(f"{error.filename} was not found") from error
        except ToolFailure as error:
            if "not a git repository" in str(error):
                raise UsageError(f"{folder} is not in a git repository; run `git init`") from error
            raise UsageError(str(error)) from error
        root, git_dir, common_dir, self.hash_name = os.fsdecode(answer).splitlines()
        self.root, self.git_dir, self.common_dir = Path(root), Path(git_dir), Path(common_dir)

    @property
    def main_checkout(self) -> Path:
        """The root itself, unless this is a linked worktree."""
        linked = self.git_dir != self.common_dir and self.common_dir.name == ".git"
        return self.common_dir.parent if linked else self.root

    def run(self, *arguments: str, environ: Mapping[str, str] | None = None) -> bytes:
        done = subprocess.run(
            (*_COMMAND, *arguments),
            cwd=self.root,
            env=self._environ | dict(environ or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise ToolFailure(f"git {arguments[0]} failed: {cause}")
        return done.stdout

    def until(self, seconds: float, *arguments: str) -> bytes:
        """As much of a command's output as it writes in the time, whether or not it succeeds."""
        try:
            return subprocess.run(
                (*_COMMAND, *arguments),
                cwd=self.root,
                env=self._environ | {"GIT_FLUSH": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
            ).stdout
        except subprocess.TimeoutExpired as error:
            return error.stdout or b""

    def ask(self, *arguments: str) -> str | None:
        """The output of a command that fails when it has no answer."""
        try:
            return os.fsdecode(self.run(*arguments)).strip()
        except ToolFailure:
            return None

    def records(self, *arguments: str, environ: Mapping[str, str] | None = None) -> list[str]:
        """The NUL-separated output of a command."""
        command, *rest = arguments
        return os.fsdecode(self.run(command, "-z", *rest, environ=environ)).split("\0")[:-1]

    def commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def blob(self, object_id: str) -> bytes | None:
        if self._reader is None or self._reader.poll() is not None:
            self._reader = subprocess.Popen(
                (*_COMMAND, "cat-file", "--batch"),
                cwd=self.root,
                env=self._environ,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        assert self._reader.stdin and self._reader.stdout
        self._reader.stdin.write(os.fsencode(f"{object_id}\n"))
        self._reader.stdin.flush()
        header = self._reader.stdout.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            return None
        return self._reader.stdout.read(int(header[2]) + 1)[:-1]

    def close(self) -> None:
        if self._reader is not None:
            self._reader.communicate()
            self._reader = None
