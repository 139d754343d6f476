"""Asks jedi where a name is defined. It infers through untyped code, but is slow."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from factlint.errors import OutOfTime, ToolFailure
from factlint.model import Span
from factlint.truth.analysers.analyser import Place, analyser
from factlint.truth.python.locations.roots import installed_roots, local_roots, source_roots
from factlint.truth.truth import Truth

_MAX_WAIT_SECONDS = 20.0


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._tree: object = None

    def ask(
        self, truth: Truth, scratch: Path, question: dict[str, object]
    ) -> list[tuple[str, int]]:
        # jedi's caches go by time stamps and have no bound, so each tree gets a new process.
        if self._process is None or self._process.poll() is not None or self._tree != truth.whole():
            self.close()
            self._tree = truth.whole()
            self._process = subprocess.Popen(
                (
                    sys.executable,
                    "-I",
                    Path(__file__).with_name("jedi_worker.py"),
                    scratch / "jedi",
                ),
                cwd=scratch,
                env={"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
            )
        assert self._process.stdin and self._process.stdout
        limit = min(truth.seconds_left() or _MAX_WAIT_SECONDS, _MAX_WAIT_SECONDS)
        watchdog = threading.Timer(limit, self._process.kill)
        watchdog.start()
        answer = ""
        with contextlib.suppress(OSError):
            print(json.dumps(question), file=self._process.stdin, flush=True)
            answer = self._process.stdout.readline()
        expired = not answer and watchdog.finished.wait(0.1)
        watchdog.cancel()
        if not answer:
            self.close()
            raise OutOfTime if expired else ToolFailure("jedi ended")
        return [(path, line) for path, line in json.loads(answer)]

    def trim(self) -> None:
        """The next edit would need a new process anyway."""
        self.close()

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


def jedi_definitions(truth: Truth, name: Span) -> list[Place]:
    mirror = analyser(truth).mirror_folder
    own = dict.fromkeys((*source_roots(truth), *local_roots(truth, name.path.rpartition("/")[0])))
    question: dict[str, object] = {
        "root": str(mirror),
        "search": [*(str(mirror / root) for root in own), *installed_roots(truth)],
        "path": str(mirror / name.path),
        "line": name.line,
        "column": name.column - 1,
    }
    found = truth.resources.get(_Worker, _Worker).ask(truth, mirror.parent, question)
    return [
        Place(Path(path).as_posix().removeprefix(f"{mirror.as_posix()}/"), line, False, None)
        for path, line in found
    ]
