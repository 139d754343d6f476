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
from support.environments import install, make_environment
from support.processes import children, command_lines, eventually, has_ended

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are read from /proc")
SEEDS = int(os.environ.get("FACTLINT_FRESHNESS_SEEDS", "2"))
# In each file, either word may stand in the other's place. One of them makes a claim true.
SWAPS = [
    ("shop/prices.py", "def total", "def subtotal"),
    ("shop/prices.py", "Basket", "Trolley"),
    ("shop/prices.py", "rate", "ratio"),
    ("shop/prices.py", "def main", "def start"),
    ("shop/prices.py", "RETRIES = 3", "TRIES = 4"),
    ("config/app.yaml", "size", "sise"),
    ("config/app.json", "limit", "limt"),
    (".env.example", "REGION", "REGON"),
    ("Makefile", "\nlint:", "\ndeploy:"),
    ("AGENTS.md", "# Rules", "# Conventions"),
    ("compose.yaml", "  db:", "  database:"),
    ("pyproject.toml", ">=3.11", ">=3.9"),
    ("pyproject.toml", '"pyyaml"', '"six"'),
    (".dockerignore", "tests/", "shop/"),
    ("tests/test_prices.py", "def basket", "def trolley"),
]
MOVES = [
    ("shop/prices.py", "shop/stock.py"),
    ("shop/templates/index.html", "shop/templates/basket.html"),
    ("config/app.yaml", "config/gone.yaml"),
    ("config", "settings"),
    ("shop", "store"),
]
PACKAGES = ["six==1.17.0", "six==1.10.0", "PyYAML==6.0.5", "Flask==3.1.3"]
USES_PACKAGES = "import six, yaml\n\nsix.ensure_text, six.gone, yaml.gone\n"


class Work:
    """The things that an agent does to a project."""

    def __init__(self, project, choose):
        self.project, self.root, self.choose = project, project.root, choose

    def edit(self):
        name, one, other = self.choose.choice(SWAPS)
        if (path := self.root / name).exists():
            text = path.read_text(encoding="utf-8")
            swapped = text.replace(one, other) if one in text else text.replace(other, one)
            path.write_text(swapped, encoding="utf-8")

    def rename(self):
        one, other = (self.root / name for name in self.choose.choice(MOVES))
        if one.exists() != other.exists():
            one.rename(other) if one.exists() else other.rename(one)

    def delete(self):
        (self.root / self.choose.choice(sorted(sample.FILES))).unlink(missing_ok=True)

    def restore(self):
        names = self.choose.sample(sorted(sample.FILES), 8)
        self.project.write({name: sample.FILES[name].encode() for name in names})

    def commit(self):
        self.project.commit()

    def checkout(self):
        commit = self.choose.choice(self.project.git("rev-list", "--reflog").split())
        self.project.git("reset", "-q", self.choose.choice(["--hard", "--soft"]), commit)

    def install(self):
        install(self.project.python, self.choose.choice(PACKAGES))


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
    assert list((tmp_path / "cache").rglob("*.part")) == []
