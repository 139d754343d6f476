"""What can be shown on Linux of how factlint behaves on Windows and macOS."""

import pkgutil
import subprocess
import sys

import factlint
from support import sample
from support.agent import Agent
from support.cli import checked

# Only the service uses these, and it is never started on Windows.
POSIX_ONLY = ("factlint.service.launch", "factlint.service.server")
# The MCP library chooses its own imports by platform.
SKIPPED = (*POSIX_ONLY, "factlint.facts.server")
WITHOUT_POSIX = """
import _socket, importlib, os, signal, socket, subprocess, sys

sys.modules.update(dict.fromkeys(["fcntl", "grp", "inotify_simple", "pwd", "resource", "termios"]))
del _socket.AF_UNIX, socket.AF_UNIX, os.getuid, os.O_NOFOLLOW, signal.SIGKILL, signal.alarm
for name in sys.argv[1:]:
    importlib.import_module(name)
"""


def test_every_module_loads_without_posix():
    found = (module.name for module in pkgutil.walk_packages(factlint.__path__, "factlint."))
    names = [name for name in found if name not in SKIPPED]
    done = subprocess.run([sys.executable, "-c", WITHOUT_POSIX, *names], capture_output=True)
    assert len(names) > 100 and done.returncode == 0, done.stderr.decode()


def test_nothing_depends_on_the_encoding_of_the_locale(hooked):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    env = {**ascii_only, "VIRTUAL_ENV": str(hooked.python), "FACTLINT_SERVICE": "off"}
    agent = Agent(hooked, env=env).start()

    assert "é😀" in agent.edit(sample.FILES).block
    assert len(checked(hooked, env=env)["findings"]) == len(sample.FAULTS)
    assert hooked.run("check", env=env).returncode == 1
