"""`factlint split`."""

from __future__ import annotations

import argparse
from pathlib import Path

from factlint.cli.facts import add_output_options, conclude, request_from
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError
from factlint.facts.request import files_at, gatherer_for
from factlint.facts.split import as_json, as_markdown, split


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder of Python")
    parser.add_argument("--into", type=int, required=True, metavar="N", help="how many groups")
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    request = request_from(arguments)
    with Workspace(Path(request.cwd)) as workspace:
        gatherer = gatherer_for(workspace, request)
        paths = files_at(gatherer.tree, request.cwd, request.paths)
        if not 1 <= arguments.into <= len(paths):
            raise UsageError(f"--into must be from 1 to {len(paths)}, the number of files")
        found = split(gatherer, paths, arguments.into)
    render = as_json if arguments.format == "json" else as_markdown
    return conclude(render(found), tuple(gatherer.runner.failures))
