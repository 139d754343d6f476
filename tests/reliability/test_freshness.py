"""Whatever happens to the files, the packages or the service, it reports what is there now."""

import os
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from factlint.engine.request import Request, answer
from factlint.engine.workspace import Workspace
from factlint.service.control import report_from_service
from support import sample
from support.agent import Agent, service_pid
from support.cli import FAULT
from support.environments import make_environment
from support.processes import children, command_lines, eventually, has_ended
from support.work import USES_PACKAGES, Work

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are read from /proc")
SEEDS = int(os.environ.get("FACTLINT_FRESHNESS_SEEDS", "2"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_service_agrees_with_a_fresh_workspace(hooked, seed):
    hooked.python = make_environment(hooked.root / ".venv")
    empty = hooked.commit({".gitignore": ".venv\n"})
    hooked.commit({**sample.FILES, "shop/compat.py": USES_PACKAGES})
    agent = Agent(hooked).start()
    work = Work(hooked, random.Random(seed))
    steps = ["edit"] * 8 + ["rename", "delete", "restore", "commit", "checkout", "install"] * 2
    work.choose.shuffle(steps)
    seen = set()
    for done, step in enumerate(steps, 1):
        getattr(work, step)()
        agent.shell()
        if done % 2 == 0:
            # Against the empty commit, every claim of every file is judged.
            request = Request(str(hooked.root), dict(os.environ), base=empty if done % 4 else None)
            with Workspace(hooked.root) as workspace:
                fresh = answer(workspace, request)
            warm = report_from_service(request)
            assert set(warm.findings) == set(fresh.findings), steps[:done]
            assert warm == fresh, steps[:done]
            seen.update(finding.rule for finding in fresh.findings)
    assert len(seen) > 8


def test_a_package_that_appears_after_it_was_found_missing(hooked):
    use = "from shop.prices import Basket\n\nBasket().{}()\n".format
    agent = Agent(hooked).start()
    agent.edit({"a.py": use("total")})
    agent.edit({"shop/prices.py": "class Basket:\n    def total(self): return 1\n"})
    assert "Basket has no attribute upper" in agent.edit({"a.py": use("upper")}).block


def test_an_analyser_killed_in_mid_request_is_replaced(hooked):
    agent = Agent(hooked).start()
    assert agent.edit({"a.py": FAULT}).block
    service = service_pid(hooked)
    helpers = dict(zip(children(service), command_lines(service), strict=True))
    (analyser,) = [pid for pid, command in helpers.items() if "ty server" in command]
    os.kill(analyser, signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(agent.edit, {"b.py": "text = 'a'\ntext.push()\n"})
        with pytest.raises(TimeoutError):
            reply.result(timeout=0.5)
        os.kill(analyser, signal.SIGKILL)
        assert "push" in reply.result().block
    assert service_pid(hooked) == service and eventually(lambda: has_ended(analyser))


def test_a_full_disk_loses_no_finding_and_leaves_no_part_of_a_file(hooked, tmp_path, monkeypatch):
    """A limit on the size of files makes writes fail half done, as a full disk does."""
    import resource

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    agent = Agent(hooked).start()
    assert agent.edit({"a.py": FAULT}).block
    service, unlimited = service_pid(hooked), resource.RLIM_INFINITY
    resource.prlimit(service, resource.RLIMIT_FSIZE, (10, unlimited))
    during = agent.edit({"b.py": "text = 'a'\ntext.push()\n"})
    assert "cannot be written" in during.context
    resource.prlimit(service, resource.RLIMIT_FSIZE, (unlimited, unlimited))

    block = agent.stop().block
    assert "parse" in block and "push" in block
    # The service writes its record after it has replied.
    assert eventually(lambda: not any((tmp_path / "cache").rglob("*.part")))
