"""A long-lived workspace lets go of what it no longer needs, and answers as before."""

import gc
import os
import random
import weakref

import psutil
import pytest

from factlint.engine import workspace as limits
from factlint.engine.check import Options, start_run
from factlint.engine.request import Request, answer, requested_change
from factlint.engine.workspace import Workspace
from factlint.truth.analysers import analyser
from factlint.truth.python.syntax.source import source_at
from support import sample
from support.cli import FAULT
from support.work import Work


def request_for(project, **fields):
    return Request(str(project.root), dict(os.environ), python=str(project.python), **fields)


def analysers():
    return {child.pid for child in psutil.Process().children() if child.name() == "ty"}


@pytest.mark.parametrize("limit", ["_GROWTH_BETWEEN_SWEEPS", "_MAX_INSTALLED_WEIGHT"])
def test_trimming_after_every_check_changes_no_report(project, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, -1)
    request = request_for(project, base=project.commit())
    project.commit(sample.FILES)
    work, seen = Work(project, random.Random(limit)), set()
    with Workspace(project.root) as kept:
        for step in ["edit", "edit", "rename", "edit", "restore", "edit"]:
            getattr(work, step)()
            # A check of little else in between leaves most of the cache unused.
            answer(kept, request_for(project, paths=("Makefile",)))
            kept.trim()
            with Workspace(project.root) as fresh:
                report = answer(fresh, request)
            assert answer(kept, request) == report
            kept.trim()
            seen.update(finding.rule for finding in report.findings)
    assert len(seen) > 4


def test_an_old_version_is_released_and_a_file_in_use_is_not(project, monkeypatch):
    monkeypatch.setattr(limits, "_GROWTH_BETWEEN_SWEEPS", -1)
    project.commit({"shop.py": "def total(): ...\n"})
    request, parsed = request_for(project), []
    with Workspace(project.root) as workspace:
        for version in range(4):
            project.write({"use.py": f"import shop\n\nshop.total_{version}()\n"})
            assert len(answer(workspace, request).findings) == 1
            change = requested_change(workspace, request)
            truth = start_run(workspace, change, Options(python=request.python)).truth(change.after)
            parsed.append([weakref.ref(source_at(truth, name)) for name in ("use.py", "shop.py")])
            workspace.trim()
        gc.collect()
        first_use, first_shop = (reference() for reference in parsed[0])
        assert first_use is None
        assert first_shop is source_at(truth, "shop.py")


def test_an_analyser_is_replaced_once_it_has_outgrown_its_needs(project, monkeypatch):
    project.write({"a.py": FAULT})
    others = analysers()
    with Workspace(project.root) as workspace:
        answer(workspace, request_for(project))
        workspace.trim()
        first = analysers() - others
        project.write({"b.py": "import pandas, sqlalchemy\n\nsqlalchemy.select(1).filtr()\n"})
        report = answer(workspace, request_for(project))
        monkeypatch.setattr(analyser, "_MAX_SERVER_BYTES", 2**40)
        workspace.trim()
        assert analysers() - others == first

        monkeypatch.setattr(analyser, "_MAX_SERVER_BYTES", 0)
        monkeypatch.setattr(analyser, "_ALLOWED_GROWTH", 1)
        workspace.trim()
        assert len(analysers() - others) == 1 and not analysers() & first
        project.write({"c.py": "pass\n"})
        assert answer(workspace, request_for(project)).findings == report.findings != ()
