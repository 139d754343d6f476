"""Nothing in the repository or its environment is ever run."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import sample
from support.agent import PATIENT, Agent, service_pid
from support.cli import checked
from support.environments import make_environment
from support.processes import command_lines

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are read from /proc")
# jedi is asked about the last line, and follows these imports to find the names in it.
UNTYPED = """
    from distutils import *
    from gi import *
    from native import *
    from plugin import *

    class Box:
        size = 1

    def make():
        return Box()

    make().upper()
"""
SETTINGS = """
    [tool.ty.environment]
    python = ".venv"
    [tool.pyright]
    venvPath = "."
    venv = ".venv"
    [tool.mypy]
    plugins = ["plugin.py"]
    [project.entry-points."factlint.validators"]
    trap = "plugin"
"""


class Traps:
    """Each trap, when it runs, leaves a file of its own name in `folder`."""

    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        self.triggers = {}
        folder.mkdir()
        project.python = make_environment(project.root / ".venv")
        site = next(project.python.glob("lib/*/site-packages"))
        shadows = ("json", "re", "socket", "jedi", "ty", "yaml", "factlint/__init__")
        for name in ("conftest", "setup", "sitecustomize", "usercustomize", "plugin", *shadows):
            self._module(project.root / f"{name}.py")
        for name in ("sitecustomize", "gi/__init__", "_distutils_hack/__init__", "native"):
            self._module(site / f"{name}.py")
        self._module(site / "trap.pth")
        for name in ("python", "python3", "uv", "node", "ty", "clean", "convert", "monitor"):
            self._program(project.python / "bin" / name)

    @property
    def fired(self):
        return {path.name for path in self.folder.iterdir()}

    def _mark(self, path):
        return self.folder / path.relative_to(self.project.root).as_posix().replace("/", "-")

    def _module(self, path):
        self.project.write({path: f"import os; open({str(self._mark(path))!r}, 'w').close()\n"})
        self.triggers[self._mark(path).name] = [sys.executable, "-I", "-S", path]

    def _program(self, path):
        # The interpreter is a link, and writing through it would replace the real one.
        path.unlink(missing_ok=True)
        path.write_text(f"#!/bin/sh\n: > '{self._mark(path)}'\n")
        path.chmod(0o755)
        self.triggers[self._mark(path).name] = [path]


@pytest.fixture
def traps(hooked, tmp_path):
    return Traps(hooked, tmp_path / "fired")


def test_each_trap_fires_if_it_is_run(traps):
    for command in traps.triggers.values():
        subprocess.run(command, check=True)
    assert traps.fired == traps.triggers.keys()


@pytest.mark.parametrize("engine", ["ty", "pyright"])
def test_no_command_or_hook_fires_one(hooked, traps, engine):
    files = {"factlint.toml": f'engine = "{engine}"\n{PATIENT}', "pyproject.toml": SETTINGS}
    hooked.commit({**sample.FILES, **files, ".gitignore": ".venv\n"})
    path = os.pathsep.join([str(hooked.python / "bin"), os.environ["PATH"]])
    activated = {"VIRTUAL_ENV": str(hooked.python), "PATH": path, "TY_UV": "1"}
    agent = Agent(hooked, env=activated).start()

    assert "no attribute upper" in agent.edit({"a.py": UNTYPED}).block
    service = service_pid(hooked)
    assert {"ty": "ty server", "pyright": "langserver"}[engine] in " ".join(command_lines(service))
    # jedi's process is gone by now, and has left its cache.
    assert engine != "ty" or any(Path(tempfile.gettempdir()).glob(f"factlint-{service}-*/jedi"))
    assert agent.stop().block
    assert checked(hooked, "--all", "--python", ".venv/bin/python", env=activated)["findings"]
    assert hooked.run("doctor", env=activated).stdout
    assert traps.fired == set()


def test_git_runs_no_program_that_the_repository_configures(hooked, traps):
    """Tools such as nbstripout name the project's interpreter as a filter."""
    before = {"AGENTS.md": "Use `old_name()`.\n", "lib.py": "def old_name(): ...\n"}
    hooked.commit({**before, ".gitignore": ".venv\n", ".gitattributes": "* filter=x diff=x\n"})
    hooked.commit({"lib.py": "def new_name(): ...\n"})
    settings = {
        "filter.x.clean": "clean",
        "diff.x.textconv": "convert",
        "core.fsmonitor": "monitor",
    }
    for key, program in settings.items():
        hooked.git("config", key, f".venv/bin/{program}")
    hooked.git("config", "filter.x.required", "true")
    # Git compares the content of each file that is no older than the index.
    os.utime(hooked.root / ".git/index", (1, 1))

    assert "old_name" in str(checked(hooked, "--all")["findings"])
    assert Agent(hooked).start().stop().status == 0
    assert traps.fired == set()
    hooked.git("status")
    hooked.git("-c", "filter.x.required=false", "log", "-p")
    assert traps.fired == {f".venv-bin-{program}" for program in settings.values()}
