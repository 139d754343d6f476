"""factlint outside its checkout, with a plugin, on the example project."""

import json
import shutil
import subprocess
import zipfile

import pytest
import yaml

from support.cli import CHECKOUT, FAULT
from support.environments import install, make_environment
from support.packaging import PACKAGED, published, wheel_of

DEMO_RULES = ["missing-path", "migration", "unknown-config-key", "unknown-keyword"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return published(tmp_path_factory.mktemp("published"))


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    return wheel_of(repository, tmp_path_factory.mktemp("dist"))


def run(tool, project, *arguments):
    command = [tool / "bin/factlint", *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")


def findings(done):
    return json.loads(done.stdout)["findings"]


def test_the_wheel_holds_every_module_and_data_file(repository, wheel):
    files = repository.git("ls-files", *PACKAGED).splitlines()
    wanted = {path if path.startswith("factlint/") else f"factlint/{path}" for path in files}
    held = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert held == {path for path in wanted if not path.endswith("README.md")}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_catches_all_four_kinds(project, packages, repository, wheel, tmp_path, origin):
    url = repository.root.as_uri()
    tool = make_environment(tmp_path / "tool", wheel if origin == "wheel" else f"git+{url}")
    shutil.copytree(CHECKOUT / "examples/demo/before", project.root, dirs_exist_ok=True)
    project.commit()
    shutil.copytree(CHECKOUT / "examples/demo/after", project.root, dirs_exist_ok=True)
    (project.root / ".venv").symlink_to(packages)

    errors = [
        f
        for f in findings(run(tool, project, "check", "--format=json"))
        if f["severity"] == "error"
    ]
    assert {error["rule"].partition("/")[0] for error in errors} == set(DEMO_RULES)

    assert run(tool, project, "init", "pre-commit").returncode == 0
    (entry,) = yaml.safe_load((project.root / ".pre-commit-config.yaml").read_text())["repos"]
    pinned = url, repository.git("rev-parse", "HEAD")
    assert (entry["repo"], entry.get("rev")) == (pinned if origin == "git" else ("local", None))


def test_plugins(project, wheel, tmp_path):
    plugin = shutil.copytree(CHECKOUT / "examples/plugin", tmp_path / "plugin")
    tool = make_environment(tmp_path / "tool", wheel)
    install(tool, plugin)
    project.commit({"flags.txt": "new_cart\ndark_mode\n"})
    project.write({"a.py": FAULT + "from flags import flag_enabled\nflag_enabled('darkmode')\n"})

    _, flag = findings(run(tool, project, "check", "--format=json"))
    assert (flag["rule"], flag["line"], flag["suggestions"]) == ("unknown-flag", 5, ["dark_mode"])
    assert "flags.txt" in run(tool, project, "explain", "unknown-flag").stdout
    assert "2: dark_mode is a flag" in run(tool, project, "facts", "a.py").stdout
    assert "factlint[mcp]" in run(tool, project, "mcp").stderr

    (module,) = tool.glob("lib/*/site-packages/feature_flags.py")
    for text, named in (
        (module.read_text().replace("listing.text", "listing.txt"), "feature_flags.unknown_flags"),
        ("raise SystemExit(0)", "feature-flags"),
    ):
        module.unlink()
        module.write_text(text)
        done = run(tool, project, "check", "--format=json")
        assert (done.returncode, [found["line"] for found in findings(done)]) == (3, [3])
        assert f"validator {named} failed" in done.stdout and named in done.stderr


def test_the_manual_shows_the_example_plugin_as_it_is():
    example = (CHECKOUT / "examples/plugin/feature_flags.py").read_text()
    assert example in (CHECKOUT / "docs/validators.md").read_text()
