"""Drives the installed command, and reads its JSON."""

import json
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
FAULT = "import json\n\njson.parse('1')\n"
SOUND = "import json\n\njson.loads('1')\n"


def checked(project, *arguments, **how):
    """The JSON report, after making sure that the exit status agrees with it."""
    done = project.run("check", "--format", "json", *arguments, **how)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == any(found["severity"] == "error" for found in report["findings"])
    return report


def places(project, *arguments, **how):
    return [f"{f['path']}:{f['line']}" for f in checked(project, *arguments, **how)["findings"]]


def refusal(project, *arguments, **how):
    """What a command that must exit 2 says."""
    done = project.run(*arguments, **how)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stdout + done.stderr
    return done.stderr
