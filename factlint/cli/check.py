"""`factlint check`."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from factlint.cli import reporting
from factlint.cli.terminal import progress_bar
from factlint.engine.request import Request, answer
from factlint.engine.workspace import Workspace
from factlint.model import Report
from factlint.service.control import report_from_service


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files and folders")
    parser.add_argument("--staged", action="store_true", help="the index, not the working tree")
    against = parser.add_mutually_exclusive_group()
    against.add_argument("--base", metavar="REF", help="against the merge base with REF, not HEAD")
    against.add_argument("--all", action="store_true", help="every file, as if it were new")
    against.add_argument("--ci", action="store_true", help="against the base of this CI run")
    parser.add_argument("--pack", help="only this pack; with --all, what remains by rule and file")
    reporting.configure(parser)


def run(arguments: argparse.Namespace) -> int:
    request = replace(
        reporting.request_from(arguments),
        paths=tuple(arguments.paths),
        staged=arguments.staged,
        base=arguments.base,
        everything=arguments.all,
        ci=arguments.ci,
    )
    if not arguments.pack:
        return reporting.conclude(_report(request), arguments)
    from factlint.cli.rules import pack_selection

    rule, gaps = pack_selection(arguments.pack, arguments.python)
    report = _report(replace(request, rules=(*request.rules, rule)))
    if arguments.all and arguments.format == "text":
        arguments.format = "remaining"
    return reporting.conclude(replace(report, unchecked=report.unchecked + gaps), arguments)


def _report(request: Request) -> Report:
    with progress_bar() as progress:
        if report := report_from_service(request):
            return report
        with Workspace(Path(request.cwd), is_one_off=True) as workspace:
            return answer(workspace, request, progress)
