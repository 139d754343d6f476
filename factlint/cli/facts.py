"""`factlint facts`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from factlint.cli.outcome import Exit, emit, report_failure
from factlint.cli.reporting import add_python_option
from factlint.engine.request import Request
from factlint.engine.workspace import Workspace
from factlint.facts.page import FORMATS
from factlint.facts.request import BUDGET, requested_page, requested_sheet


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file, folder or dotted name")
    parser.add_argument(
        "--new", action="append", default=[], metavar="PATH", help="a file yet to be written"
    )
    parser.add_argument(
        "--budget", type=int, default=BUDGET, metavar="BYTES", help=f"the default is {BUDGET}"
    )
    add_output_options(parser)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=FORMATS, default="markdown", help="the default is markdown"
    )
    add_python_option(parser)


def run(arguments: argparse.Namespace) -> int:
    request = request_from(arguments)
    with Workspace(Path(request.cwd)) as workspace:
        sheet = requested_sheet(workspace, request, arguments.new)
    return conclude(requested_page(sheet, arguments.budget, arguments.format), sheet.failures)


def request_from(arguments: argparse.Namespace) -> Request:
    return Request(os.getcwd(), dict(os.environ), tuple(arguments.paths), python=arguments.python)


def conclude(page: str, failures: Sequence[str]) -> Exit:
    emit(page)
    if failures:
        report_failure("the facts are incomplete: a source of them failed", failures)
    return Exit.FAILED if failures else Exit.CLEAN
