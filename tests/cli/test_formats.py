import importlib.resources
import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest

from factlint.formats.agent import describe
from factlint.model import Finding, Span
from support.cli import FAULT, SOUND, checked, refusal
from support.project import FACTLINT

pytestmark = pytest.mark.usefixtures("venv")
IGNORE = "  # factlint: ignore[unknown-attribute] set by the host"
COLOUR = re.compile(r"\x1b\[[\d;]*m")
SUMMARY = (
    "1 error, 1 suppressed; 2 files checked; environment: .venv (Python {}.{}, in the project)"
)
SUMMARY = SUMMARY.format(*sys.version_info)
MESSAGE = "prices has no attribute totals"


@pytest.fixture
def shop(project):
    project.commit({"prices.py": "def total():\n    return 1\n"})
    project.write(
        {
            "my shop.py": "import prices\n\nif True:\n\t価格 = prices.totals()\n",
            "host.py": f"import prices\n\nprices.host{IGNORE}\n",
        }
    )
    return project


def output(project, name, **how):
    done = project.run("check", "--format", name, **how)
    assert done.returncode == 1, done.stderr
    return done.stdout


def test_text_in_a_pipe(shop):
    assert output(shop, "text").splitlines() == [
        f"my shop.py:4:14: error[unknown-attribute] {MESSAGE}",
        "  | 価格 = prices.totals()",
        "  checked against: prices.py (this repository)",
        "  closest: total",
        "host.py:3: new suppression of unknown-attribute: set by the host",
        SUMMARY,
    ]


def test_frames(shop):
    coloured = output(shop, "text", env={"FORCE_COLOR": "1", "TERM": "xterm"})
    assert COLOUR.search(coloured)
    assert COLOUR.sub("", coloured).splitlines()[:6] == [
        f"error[unknown-attribute] {MESSAGE}",
        " --> my shop.py:4:14",
        "4 | 価格 = prices.totals()",
        "  |               ^^^^^^",
        "  = checked against: prices.py (this repository)",
        "  = closest: total",
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_is_refused(shop, no_color):
    reader, terminal = os.openpty()
    environ = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([FACTLINT, "check"], cwd=shop.root, env=environ, stdout=terminal)
    shown = os.read(reader, 10_000)
    os.close(terminal)
    os.close(reader)
    assert MESSAGE.encode() in shown
    assert (b"\x1b[" in shown) == (not no_color)


def test_plain_output_does_not_load_rich(shop):
    loaded = shop.run("check", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "factlint.formats.wording" in loaded
    assert not re.search(r"\| +rich\b", loaded)


def test_a_console_that_lacks_a_character_still_gets_the_report(shop):
    assert MESSAGE in output(shop, "text", env={"PYTHONIOENCODING": "cp1252"})


def test_json_follows_its_schema(shop):
    shop.write({"binary.py": b"\0"})
    report = checked(shop)
    schema = importlib.resources.files("factlint.formats") / "report.schema.json"
    jsonschema.validate(report, json.loads(schema.read_text()))
    assert all(report.values())
    assert report["findings"] == [
        {
            "rule": "unknown-attribute",
            "severity": "error",
            "path": "my shop.py",
            "line": 4,
            "column": 14,
            "end_line": 4,
            "end_column": 20,
            "claim": "totals",
            "message": MESSAGE,
            "evidence": [{"path": "prices.py", "line": None, "note": "this repository"}],
            "suggestions": ["total"],
            "stranded": False,
        }
    ]


def test_github(shop, tmp_path):
    page = tmp_path / "summary.md"
    page.write_text("earlier\n")
    assert output(shop, "github", env={"GITHUB_STEP_SUMMARY": str(page)}).splitlines()[:2] == [
        "::error file=my shop.py,line=4,endLine=4,col=14,endColumn=20,title=unknown-attribute::"
        f"{MESSAGE}%0Achecked against: prices.py (this repository)%0Aclosest: total",
        "::notice file=host.py,line=3,title=factlint::"
        "new suppression of unknown-attribute: set by the host",
    ]
    assert page.read_text().startswith(f"earlier\n## factlint\n\n```text\n{SUMMARY}\n```")
    assert MESSAGE in page.read_text() and "host.py:3: new suppression" in page.read_text()


def test_sarif(shop):
    (run,) = json.loads(output(shop, "sarif"))["runs"]
    ((rule,), (result,)) = run["tool"]["driver"]["rules"], run["results"]
    assert (rule["id"], result["ruleId"], result["level"]) == (*["unknown-attribute"] * 2, "error")
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20shop.py"},
        "region": {"startLine": 4, "startColumn": 14, "endLine": 4, "endColumn": 20},
    }


def test_gitlab_fingerprints_are_distinct_and_outlive_a_move(project):
    project.write({"a.py": FAULT + "json.parse('2')\n"})
    first = json.loads(output(project, "gitlab"))
    project.write({"a.py": "# A comment.\n" + FAULT + "json.parse('2')\n"})
    second = json.loads(output(project, "gitlab"))
    assert (first[0]["severity"], first[0]["check_name"]) == ("major", "unknown-attribute")
    assert second[0]["location"] == {"path": "a.py", "lines": {"begin": 4}}
    prints = [item["fingerprint"] for item in first]
    assert len(set(prints)) == 2 and prints == [item["fingerprint"] for item in second]


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
@pytest.mark.parametrize("name", ["text", "agent", "github", "gitlab"])
def test_a_files_text_cannot_command_a_runner_or_a_terminal(project, tmp_path, name):
    line = "json.parse('\x1b[2J\x9b ##[error]x \u202e ``` [red]')"
    files = ("::warning::a.py", "b\n::warning::%0A,line=9.py", os.fsdecode(b"\xff\x1b[2J.py"))
    project.write(dict.fromkeys(files, f"import json\n{line}\n{line}{IGNORE} \x1b[2J\n"))
    page = tmp_path / "summary.md"
    page.touch()
    done = project.run("check", "--format", name, env={"GITHUB_STEP_SUMMARY": str(page)})
    log = done.stderr if name == "gitlab" else done.stdout
    frames = COLOUR.sub("", output(project, "text", env={"FORCE_COLOR": "1", "TERM": "xterm"}))

    for text in (log, frames, page.read_text()):
        assert not re.search("[\x1b\x9b\u202e]|##\\[", text)
        assert not re.search(r"(?m)^\s*::(?!error file=|notice (file|title)=)", text)
    assert "[red]" in frames
    if name == "github":
        assert "::error file=b%0A%3A%3Awarning%3A%3A%250A%2Cline=9.py,line=2," in log
        assert "\n````text\n" in page.read_text()


@pytest.mark.parametrize("budget", [0, 60, 500, 9000])
def test_agent_text_keeps_to_its_budget_and_counts_the_rest(budget):
    findings = [
        Finding("rule", severity, Span("é.py", line, 1, line, 2), "x", f"{'é' * 50} {line}")
        for line, severity in enumerate(["warning", "error"] * 100, 1)
    ]
    text = describe(findings, budget)
    assert len(text.encode()) <= budget
    assert "warning" not in text
    assert not budget or f"{200 - text.count('error[')} more findings" in text


def test_only_suppressions_that_the_change_brought_are_listed(project):
    silenced = FAULT.rstrip() + IGNORE + "\n"
    project.commit({"moved.py": silenced, "old.py": FAULT})
    project.write({"moved.py": None, "pkg/moved.py": "\n" + silenced.replace("'", '"')})
    assert checked(project)["added_suppressions"] == []

    project.write({"old.py": FAULT.replace("'1')", f"'2'){IGNORE}")})
    project.write({"idle.py": f"{SOUND}x = 1{IGNORE}\n"})
    report = checked(project)
    assert [added["path"] for added in report["added_suppressions"]] == ["idle.py", "old.py"]
    assert report["findings"] == []


def test_rule_and_severity_filters(project):
    project.write({"a.py": FAULT + "import nowhere\n"})
    assert [f["line"] for f in checked(project, "--rule", "unknown-module")["findings"]] == [4]
    assert "did you mean unknown-module?" in refusal(project, "check", "--rule", "unknown-modul")
    project.write(
        {"factlint.toml": '[severity]\nunknown-attribute="warning"\nunknown-module="off"'}
    )
    assert [f["severity"] for f in checked(project)["findings"]] == ["warning"]
