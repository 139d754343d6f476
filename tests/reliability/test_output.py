"""No output holds a secret, or text that a terminal or a CI runner would obey.

tests/cli/test_formats.py has the same for the escaping in each format.
"""

import importlib
import os
import re
from pathlib import Path

import pytest

from factlint.cli.reporting import FORMATS
from support.agent import PATIENT, Agent

SECRET = "hunter2-Sw0rdfish"
BEFORE = {
    ".gitignore": ".env\n",
    ".env": f"SHOP_REGION={SECRET}\nSHOP_URL=https://example.com/{SECRET}\n",
    "app.yaml": f"db:\n  password: {SECRET}\n  url: postgres://app:{SECRET}@db/app\n",
    "settings.py": f'API_TOKEN = "{SECRET}"\n',
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
}
# Each has a fault on a line that holds the secret, or whose evidence does.
AFTER = {
    "reads.py": """
        import os, yaml
        config = yaml.safe_load(open("app.yaml"))
        config["db"]["pasword"], config["db"].get("password", "guess")
        os.environ["SHOP_REGON"], os.environ["SHOP_URL"]
    """,
    "call.py": f'import httpx\nhttpx.get("/", auth=("ann", "{SECRET}"), allow_redirects=True)\n',
    "long.py": f'import os; os.gone; token = "{SECRET * 100}"\n',
    "unclosed.py": f'password = "{SECRET}\n',
    "star.yaml": f"password: *{SECRET}\n",
    "colon.yaml": f"password: {SECRET}: x\n",
    "bare.toml": f"password = {SECRET}\n",
    "comma.json": f'{{"token": "{SECRET}" "a": 1}}',
    "compose.yaml": f"services:\n  a: {{image: a, depends_on: [b], environment: [TOKEN={SECRET}]}}",
    ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n"
    f"      - run: API_KEY={SECRET} python scripts/gone.py\n",
    "Makefile": f"a:\n\tpython scripts/gone.py --password {SECRET}\n",
    "AGENTS.md": f"Run `TOKEN={SECRET} make gone`.\n",
}
ALSO = {
    "requirements.txt": f"private @ https://ann:{SECRET}@example.com/private.whl\n",
    "unparsed.sh": f"login --password {SECRET} ((( fi\n",
    "ignored.py": f'import os\nos.gone  # factlint: ignore[unknown-attribute] token="{SECRET}"\n',
    "CLAUDE.md": "`API_TOKEN` is `abc`, and `db.password` in `app.yaml` defaults to `abc`.\n",
}
CRASHING = """
from factlint.api import Rule, validator

@validator(Rule("crash", "", ""), files=["app.yaml"])
def crash(file, truth):
    raise ValueError(file.text.split()[2])
"""


def test_no_format_shows_a_secret(project):
    project.commit(BEFORE)
    project.write(AFTER | ALSO)
    report = project.report()

    assert {finding.span.path for finding in report.findings} >= AFTER.keys()
    assert report.suppressed
    for name in (*FORMATS, "frames", "markdown"):
        shown = importlib.import_module(f"factlint.formats.{name}").render(report)
        assert not re.findall(".*hunter2.*", shown), name


def test_no_reply_or_record_of_a_session_holds_a_secret(hooked, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    hooked.commit(BEFORE)
    agent = Agent(hooked, env={"SHOP_PASSWORD": SECRET, "FACTLINT_SERVICE": "off"}).start()
    hidden = f'import os\ntoken = getattr(os, "gone", "x"); password = "{SECRET}"\n'
    replies = [agent.edit(AFTER | ALSO), agent.edit({"long.py": hidden})]
    replies += [agent.stop() for _ in range(3)]

    assert replies[0].block and replies[-1].notice
    assert "hunter2" not in repr(replies)
    # Beside its record, a session keeps the uncommitted files as they are, to compare with.
    copies = {(hooked.root / name).read_bytes() for name in AFTER | ALSO}
    copies.add(AFTER["long.py"].encode())
    stored = {path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file()}
    assert [data[:200] for data in stored - copies if b"hunter2" in data] == []


@pytest.mark.parametrize("writable", [True, False])
def test_a_crash_is_logged_without_the_text_that_caused_it(project, tmp_path, writable):
    site = tmp_path / "site"
    project.write(
        {
            site / "crashing.py": CRASHING,
            site / "crashing-1.dist-info/METADATA": "Name: crashing\nVersion: 1\n",
            site / "crashing-1.dist-info/entry_points.txt": "[factlint.validators]\na = crashing\n",
            "app.yaml": BEFORE["app.yaml"],
        }
    )
    cache = tmp_path / "cache" if writable else site / "crashing.py"
    done = project.run("check", env={"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(cache)})
    log = Path(cache, "factlint/failure.log").read_text() if writable else done.stderr

    assert done.returncode == 3
    assert "in crash" in log and "ValueError" in log
    assert "hunter2" not in log + done.stdout + done.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
def test_no_message_of_any_command_carries_an_escape(hooked):
    hostile = "\x1b[2J\n::error::forged ##[error]x"
    escaped = hostile.replace("\x1b", r"\u001b").replace("\n", r"\n")
    pack = f'format = 1\nname = "team"\ntitle = "{escaped}"\n[rules.a]\nname = "os.getcwd"\n'
    pack += f'reason = "{escaped}"\nbad = ["pass  # {escaped}"]\n'
    hooked.commit({".factlint/rules/team.toml": pack})
    agent = Agent(hooked, "claude").start()
    code = f'import os\nos.getcwd()\nopen("data/{escaped}.csv")\n'
    replies = [agent.edit({f"{hostile}.py": code}), *(agent.stop(hostile) for _ in range(3))]
    commands = [("check", "--all", "--pack", "team"), ("check", hostile), ("doctor",)]
    commands += [("rules", "list"), ("rules", "test"), ("facts", f"{hostile}.py")]
    runs = [hooked.run(*command) for command in commands]
    hooked.commit({"factlint.toml": f'{PATIENT}"{escaped}" = 1\n'})
    replies.append(Agent(hooked, "claude").edit({"a.py": "x = 1"}))
    runs.append(hooked.run("check"))

    texts = [reply.stderr + reply.context + reply.notice for reply in replies]
    texts += [done.stdout + done.stderr for done in runs]
    assert "forged" in replies[0].block and "forged" in replies[-1].notice
    assert "forged" in runs[-1].stderr
    assert [text for text in texts if re.search(r"(?m)\x1b|##\[|^\s*::", text)] == []
