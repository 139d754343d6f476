"""The benchmarks that run on any clone count what they say."""

import subprocess
import sys

from support.cli import CHECKOUT

BENCHMARKS = CHECKOUT / "benchmarks"


def output_of(script, project):
    command = [sys.executable, BENCHMARKS / script, project.root]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_replay_lists_only_the_commit_that_broke_something(project):
    project.commit({"README.md": "[guide](guide.md)\n", "guide.md": "# Guide\n"})
    broke = project.commit({"guide.md": None})
    project.commit({"README.md": "# Title\n\n[guide](guide.md)\n"})

    output = output_of("replay.py", project)

    assert output.startswith(broke[:7])
    assert "README.md:1 error broken-link" in output
    assert "1 of 2 commits block" in output


def test_seeding_counts_blocks_and_misses(project):
    readme = "[guide](guide.md)\n\n```\n[shown](shown.md)\n```\n"
    project.commit({"README.md": readme, "guide.md": "# Guide\n", "shown.md": "# Shown\n"})

    output = output_of("seeded_references.py", project)

    assert output.splitlines()[0].split() == ["path", "2", "of", "4", "50%"]
    assert project.git("status", "--porcelain") == ""


def test_recall_counts_only_symbols_that_other_files_already_had(project):
    library = "def used(): ...\ndef near(): ...\n"
    project.commit(
        {"lib.py": library, "far/away.py": "def far(): ...\n", "app/a.py": "import lib\n"}
    )
    added = (
        "import lib\nfrom far.away import far\ndef own(): ...\nlib.near(lib.new, far, own, len)\n"
    )
    project.commit({"lib.py": f"{library}def new(): ...\n", "app/a.py": added})

    output = output_of("facts_recall.py", project)

    assert "facts: 1 of 2 symbols" in output
    assert "imported files, in order: 1 of 2 symbols" in output
