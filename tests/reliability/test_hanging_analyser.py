"""ty loops for ever on some valid files. A stopped process stands in for that here."""

import os
import signal
import sys

import pytest

from factlint.engine.request import Request, answer
from factlint.engine.workspace import Workspace
from factlint.truth.analysers import analyser, engines

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a process is stopped by signal")
FAULT = "text = 'a'\ntext.push()  # {}\n".format


@pytest.fixture
def check(project, monkeypatch):
    """Checks the working tree with an analyser that hangs on any file which says so."""
    open_file = analyser.Analyser._open

    def hanging(self, path):
        if "hang" in self._mirror.text(path):
            os.kill(self.server.pid, signal.SIGSTOP)
            self.server._silent_seconds = engines.ENGINES["ty"].patience
        open_file(self, path)

    monkeypatch.setattr(analyser.Analyser, "_open", hanging)
    with Workspace(project.root) as workspace:
        request = Request(str(project.root), {}, python=str(project.python))
        yield lambda: answer(workspace, request)


def test_the_file_is_named_and_the_others_are_checked(project, check):
    project.write({"a.py": FAULT("hang"), "b.py": f"from a import text\n{FAULT('')}"})
    report = check()
    assert [finding.span.path for finding in report.findings] == ["b.py"]
    assert [(gap.path, gap.reason) for gap in report.unchecked] == [
        ("a.py", "it makes ty hang, so names were not checked")
    ]
    assert not report.failures and check() == report

    project.write({"a.py": FAULT("no longer")})
    assert [finding.span.path for finding in check().findings] == ["a.py", "b.py"]


def test_one_check_gives_up_after_a_few(project, check):
    project.write({f"m{number}.py": FAULT("hang") for number in range(6)})
    report = check()
    assert len({gap.path for gap in report.unchecked}) == 6 and not report.failures
    assert "m5.py" in report.unfinished
