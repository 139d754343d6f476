"""A command that shares its work with a forked copy reports what one process does."""

import os
import signal

import pytest

from factlint.engine import runner
from factlint.engine.request import Request, answer
from factlint.engine.sharing import can_share
from factlint.engine.workspace import Workspace
from support import sample

pytestmark = pytest.mark.skipif(not can_share(), reason="needs fork and a second core")
# Each holds a fault for the copy, one for the original, and one that the copy has to hand back.
MODULE = """
import pandas
import no_such_module_{0}

def load(frame: pandas.DataFrame):
    open("config/missing_{0}.yaml")
    "text".push_{0}()
    return frame.copy().append(frame)
"""


@pytest.fixture
def check(project):
    modules = {f"shop/part_{number}.py": MODULE.format(number) for number in range(12)}
    project.commit({**sample.FILES, **modules, "binary.py": b"\0"})
    request = Request(str(project.root), os.environ, everything=True, python=str(project.python))

    def run(is_one_off):
        with Workspace(project.root, is_one_off) as workspace:
            return answer(workspace, request)

    return run


def in_the_copy(monkeypatch, action):
    original, results = os.getpid(), runner._results

    def watched(*job):
        if os.getpid() != original:
            action()
        return results(*job)

    watched.__wrapped__ = results
    monkeypatch.setattr(runner, "_results", watched)


def test_the_report_is_the_same(check, monkeypatch, tmp_path):
    alone = check(is_one_off=False)
    in_the_copy(monkeypatch, (tmp_path / "worked").touch)
    assert check(is_one_off=True) == alone
    assert (tmp_path / "worked").exists()
    assert len(alone.findings) >= 48 and "binary.py" in {gap.path for gap in alone.unchecked}


def test_a_copy_that_is_killed_loses_nothing(check, monkeypatch):
    in_the_copy(monkeypatch, lambda: os.kill(os.getpid(), signal.SIGKILL))
    assert check(is_one_off=True) == check(is_one_off=False)
