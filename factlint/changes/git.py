"""Runs git for one repository. It only ever reads."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from factlint.errors import ToolFailure, UsageError

# A file-system monitor is a program named by the repository's configuration.
_COMMAND = ("git", "-c", "core.fsmonitor=false", "--no-optional-locks")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_PER_CALL_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_FILTER_KEYS = r"^filter\..*\.(clean|process|required)$"
_READ_BLOBS = ("cat-file", "--batch")
_CHECK_IGNORES = ("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")


class Git:
    def __init__(self, folder: Path) -> None:
        """Open the repository that holds the folder."""
        # A commit hook's variables are relative to where it ran, and do not outlive it.
        inherited = {k: v for k, v in os.environ.items() if k not in _PER_CALL_VARIABLES}
        self._environ = inherited | _OFFLINE
        self._resident: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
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

    def modified(self) -> list[str]:
        """The tracked files that may differ from the index.

        Git compares a recent file by its content, through any filter program that is configured
        for it. With the filters off, such a file only counts as modified.
        """
        keys = self.ask("config", "--name-only", "--get-regexp", _FILTER_KEYS) or ""
        command = ("diff-files", "--name-only", "--ignore-submodules=all")
        return self.records(*command, environ=self._blanking(keys.splitlines()))

    def _blanking(self, keys: list[str]) -> dict[str, str]:
        """Variables that set these keys to nothing, after any that the caller's own set."""
        first = int(self._environ.get("GIT_CONFIG_COUNT") or 0)
        variables = {"GIT_CONFIG_COUNT": str(first + len(keys))}
        for number, key in enumerate(keys, first):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": ""}
        return variables

    def commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def blob(self, object_id: str) -> bytes | None:
        output = self._put(_READ_BLOBS, os.fsencode(f"{object_id}\n"))
        header = output.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            return None
        return output.read(int(header[2]) + 1)[:-1]

    def ignores(self, path: str) -> bool:
        """Whether an ignore rule covers the path, by the rules as of `forget_ignores`."""
        output, record = self._put(_CHECK_IGNORES, os.fsencode(f"./{path}\0")), b""
        while record.count(b"\0") < 4:
            if not (part := os.read(output.fileno(), 4096)):
                raise ToolFailure(f"git check-ignore failed on {path}")
            record += part
        pattern = record.split(b"\0")[2]
        return bool(pattern) and not pattern.startswith(b"!")

    def forget_ignores(self) -> None:
        self._end(_CHECK_IGNORES)

    def close(self) -> None:
        for command in list(self._resident):
            self._end(command)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Use git processes of one's own, as a forked copy has to."""
        theirs, self._resident = self._resident, {}
        try:
            yield
        finally:
            self.close()
            self._resident = theirs

    def _put(self, command: tuple[str, ...], question: bytes) -> IO[bytes]:
        """Put a question to a git process that stays for the next one. Returns its output."""
        if command in self._resident and self._resident[command].poll() is not None:
            self._end(command)
        if command not in self._resident:
            self._resident[command] = subprocess.Popen(
                (*_COMMAND, *command),
                cwd=self.root,
                env=self._environ | {"GIT_FLUSH": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        process = self._resident[command]
        assert process.stdin and process.stdout
        process.stdin.write(question)
        process.stdin.flush()
        return process.stdout

    def _end(self, command: tuple[str, ...]) -> None:
        if process := self._resident.pop(command, None):
            process.communicate()
