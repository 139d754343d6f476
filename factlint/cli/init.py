"""`factlint init`, the only command that writes into the working tree."""

from __future__ import annotations

import argparse
import importlib
from pathlib import Path

from factlint.changes.git import Git
from factlint.cli.outcome import Exit, emit
from factlint.formats.wording import as_lines
from factlint.hosts.protocols import HOSTS
from factlint.installation import Source, installed_from
from factlint.setup import agents

# Each is a module of `factlint.setup` with `install(root, source)` and `remove(root)`, which
# yield what to tell the user.
_PIPELINES = ("pre-commit", "github", "gitlab")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", choices=[*HOSTS, *_PIPELINES])
    parser.add_argument("--remove", action="store_true", help="take out what init put in")
    parser.add_argument(
        "--source",
        type=Source,
        help="where pre-commit and CI install factlint from, such as git+URL@REVISION; "
        "by default, where this copy came from",
    )


def run(arguments: argparse.Namespace) -> int:
    git = Git(Path.cwd())
    if arguments.target in HOSTS:
        change = agents.remove if arguments.remove else agents.install
        emit(as_lines(change(git, arguments.target)))
        return Exit.CLEAN
    root = git.root
    setup = importlib.import_module(f"factlint.setup.{arguments.target.replace('-', '_')}")
    source = arguments.source or installed_from()
    emit(as_lines(setup.remove(root) if arguments.remove else setup.install(root, source)))
    return Exit.CLEAN
