"""The examples in the README, the docs and the rules' explanations do what they say."""

import html
import importlib
import re
import shlex
import shutil
from argparse import ArgumentParser

import pytest

from factlint.cli.main import COMMANDS
from factlint.plugins import load_plugins
from support.cli import CHECKOUT, checked

PAGES = {
    path.relative_to(CHECKOUT).as_posix(): path.read_text(encoding="utf-8")
    for path in (CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md")))
}
RULES = load_plugins().rules
# For each rule: where its first example goes, the text around it, and the files that it speaks of.
SCENES = {
    "broken-link": ("README.md", "{}", {"docs/install.md": "# Database\n"}),
    "contradicted-version": ("pyproject.toml", "{}", {}),
    "deprecated": ("a.py", "import tempfile\n{}", {}),
    "excluded-from-context": (
        "Dockerfile",
        "FROM scratch\n{}",
        {".dockerignore": "*.txt\n", "stopwords.txt": "a\n"},
    ),
    "guessed-config-value": ("a.py", "import yaml\n{}", {"config.yaml": "retries: 5\n"}),
    "invalid-config-value": (".github/workflows/ci.yml", "on: push\n{}", {}),
    "invalid-pack": (".factlint/rules/acme.toml", 'format = 1\nname = "acme"\n{}', {}),
    "malformed-config": ("steps.yaml", "{}", {}),
    "migration": ("a.py", "import pydantic\n{}", {}),
    "missing-path": ("a.py", "from pathlib import Path\n{}", {"data/rates.csv": "a\n"}),
    "syntax-error": ("a.py", "{}", {}),
    "undeclared-dependency": (
        "shop/__init__.py",
        "{}",
        {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"\ndependencies = ["click"]\n'},
    ),
    "undefined-name": ("a.py", "{}", {}),
    "unimplemented-method": ("a.py", "from abc import ABC, abstractmethod\n{}", {}),
    "unknown-argparse-destination": (
        "a.py",
        "import argparse\nparser = argparse.ArgumentParser()\n{}",
        {},
    ),
    "unknown-attribute": ("a.py", "import httpx\nurl = input()\n{}", {}),
    "unknown-aws-name": ("a.py", "import boto3\n{}", {}),
    "unknown-build-stage": ("Dockerfile", "{}", {}),
    "unknown-choice": ("a.py", "from typing import Literal\n{}", {}),
    "unknown-click-parameter": ("a.py", "import click\n{}", {}),
    "unknown-ci-name": (".gitlab-ci.yml", "test:\n  script: [pwd]\n{}  script: [pwd]\n", {}),
    "unknown-config-key": (
        "a.py",
        "import yaml\n{}",
        {"config.yaml": "http: {timeout_seconds: 30}\n"},
    ),
    "unknown-dependency": ("pyproject.toml", '[project]\nname = "shop"\nversion = "1"\n{}', {}),
    "unknown-env-var": ("a.py", "import os\n{}", {".env.example": "WORKER_QUEUE_NAME=\n"}),
    "unknown-fixture": (
        "test_a.py",
        "{}    pass\n",
        {"conftest.py": "import pytest\n@pytest.fixture\ndef pantry(): ...\n"},
    ),
    "unknown-flask-endpoint": (
        "a.py",
        "from flask import Flask, url_for\napp = Flask(__name__)\n{}",
        {},
    ),
    "unknown-import": ("a.py", "{}", {}),
    "unknown-key": ("a.py", "{}", {}),
    "unknown-keyword": ("a.py", "import httpx\nurl = input()\n{}", {}),
    "unknown-mock-assertion": ("a.py", "from unittest.mock import Mock\nsend = Mock()\n{}", {}),
    "unknown-module": ("a.py", "{}", {"shop/__init__.py": "", "shop/stock.py": "Shelf = 1\n"}),
    "unknown-pydantic-field": ("a.py", "from pydantic import BaseModel, field_validator\n{}", {}),
    "unknown-schema-key": ("pyproject.toml", "{}", {}),
    "unknown-target": ("ci.sh", "{}", {"Makefile": "check:\n\ttrue\n"}),
    "unknown-test": ("ci.sh", "{}", {"tests/test_cart.py": "def test_total(): ...\n"}),
    "unrunnable-module": ("ci.sh", "{}", {"shop/__init__.py": "", "shop/seed.py": ""}),
    "unsupported-python": (
        "Dockerfile",
        "{}",
        {"pyproject.toml": '[project]\nname = "a"\nversion = "1"\nrequires-python = ">=3.11"\n'},
    ),
    "wrong-arguments": ("a.py", "{}", {}),
}


def fences(text, language=r"\w+"):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def commands():
    """Each use of factlint that is written out in full, in a block or in a line of prose."""
    for text in PAGES.values():
        blocks = "".join(fences(text, "(?:sh|console)"))
        yield from re.findall(r"(?m)^(?:\$ )?factlint (.*)", blocks)
        yield from re.findall(r"`factlint (\w[\w-]* [^`\[|.]+)`", text)


@pytest.mark.parametrize("command", sorted(set(commands())))
def test_commands_are_accepted(command):
    name, *arguments = shlex.split(command, comments=True)
    assert name in COMMANDS
    parser = ArgumentParser()
    importlib.import_module(f"factlint.cli.{name.replace('-', '_')}").configure(parser)
    placeholders = {"HOST": "codex"}
    parser.parse_args([placeholders.get(word, word) for word in arguments])


def test_the_readmes_first_steps_work(project, packages):
    project.commit({".gitignore": ".venv\n", "a.py": "import httpx\n"})
    (project.root / ".venv").symlink_to(packages)
    check, init, doctor = (
        shlex.split(line, comments=True)[1:]
        for line in fences(PAGES["README.md"], "sh")[1].splitlines()
    )
    # Once the hooks are in, doctor also wants Codex's trust, which only its user can give.
    for arguments in (check, doctor, init):
        done = project.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "snippet",
    [text for page in PAGES.values() for text in fences(page, "toml") if "[tool.factlint" in text],
    ids=lambda snippet: snippet.split()[0],
)
def test_settings_are_accepted(project, snippet):
    project.commit({"pyproject.toml": snippet})
    project.commit({".factlint/rules/parcel-2.toml": fences(PAGES["docs/migrating.md"], "toml")[0]})
    assert checked(project)["findings"] == []


def test_the_example_pack_is_enforced(project):
    (pack,) = fences(PAGES["docs/packs.md"], "toml")
    project.python = None
    before = {
        ".factlint/rules/acme-2.toml": pack,
        "requirements.txt": "acme==2.0\n",
        "acme/__init__.py": "class Client:\n    def get(self): ...\n    def fetch(self): ...\n",
    }
    use = """
        import acme
        acme.Client().get()
        acme.Client().fetch()  # expect: migration/acme-2/fetch
    """
    project.edit({"a.py": use}, before)


def test_the_example_suppressions_hold(project):
    (example,) = fences(PAGES["docs/cli.md"], "python")
    project.write({"a.py": f"import json as host\n{example}"})
    report = project.report()
    assert (report.findings, len(report.suppressed)) == ((), 2)


@pytest.mark.parametrize("name", SCENES)
def test_a_rules_example_breaks_it(project, name):
    path, around, others = SCENES[name]
    example = fences(RULES[name].explanation)[0]
    project.commit(others)
    project.write({path: around.format(example)})
    lines = [
        finding.excerpt
        for finding in project.report().findings
        if finding.rule.partition("/")[0] == name
    ]
    assert any(line in example for line in lines)
    assert not any("the repair" in line for line in lines)


def test_the_picture_shows_what_the_demo_finds(project):
    shutil.copytree(CHECKOUT / "examples/demo/before", project.root, dirs_exist_ok=True)
    project.commit()
    shutil.copytree(CHECKOUT / "examples/demo/after", project.root, dirs_exist_ok=True)
    picture = (CHECKOUT / "docs/demo.svg").read_text(encoding="utf-8")
    shown = "".join(html.unescape(re.sub(r"<[^>]+>", "", picture)).split())
    findings = project.report().findings
    assert len(findings) == shown.count("-->")
    for finding in findings:
        assert "".join(f"[{finding.rule}]{finding.message}".split()) in shown, "run `make docs`"


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if f"({page})" not in PAGES["README.md"]] == ["README.md"]
