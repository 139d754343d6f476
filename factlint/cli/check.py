"""`factlint check`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from factlint.cli import reporting
from factlint.engine.request import Request, answer
from factlint.engine.workspace import Workspace
from factlint.model import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files and folders")
    parser.add_argument("--staged", action="store_true", help="the index, not the working tree")
    against = parser.add_mutually_exclusive_group()
    against.add_argument("--base", metavar="REF", help="against the merge base with REF, not HEAD")
    against.add_argument("--all", action="store_true", help="every file, as if it were new")
    reporting.configure(parser)


def run(arguments: argparse.Namespace) -> int:
    request = Request(
        cwd=os.getcwd(),
        environ=dict(os.environ),
        paths=tuple(arguments.paths),
        staged=arguments.staged,
        base=arguments.base,
        everything=arguments.all,
        python=arguments.python,
        rules=tuple(arguments.rule),
        online=arguments.online,
    )
    return reporting.conclude(_report(request), arguments)


def _report(request: Request) -> Report:
    with Workspace(Path(request.cwd)) as workspace:
        return answer(workspace, request)
