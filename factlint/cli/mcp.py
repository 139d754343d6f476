"""`factlint mcp`."""

from __future__ import annotations

import argparse
import importlib.util
import os
from pathlib import Path

from factlint.cli.outcome import Exit
from factlint.cli.reporting import add_python_option
from factlint.engine.request import Request
from factlint.engine.workspace import Workspace
from factlint.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=".", help="in the repository; the default is the current one"
    )
    add_python_option(parser)


def run(arguments: argparse.Namespace) -> int:
    if not importlib.util.find_spec("mcp"):
        raise UsageError("the MCP server needs an extra: install 'factlint[mcp]'")
    if not os.path.isdir(arguments.folder):
        raise UsageError(f"{arguments.folder} is not a folder")
    from factlint.facts.server import serve

    request = Request(os.path.abspath(arguments.folder), dict(os.environ), python=arguments.python)
    with Workspace(Path(request.cwd)) as workspace:
        serve(workspace, request)
    return Exit.CLEAN
