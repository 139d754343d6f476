"""What the commands that check have in common: their options, output and exit status."""

from __future__ import annotations

import argparse
import importlib

from factlint.cli.outcome import Exit, complain, emit, report_failure
from factlint.model import Report

# Each is a module of `factlint.formats` with `render(report) -> str`.
FORMATS = ("text", "json", "agent")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--python", default="", metavar="PATH", help="the project's environment or interpreter"
    )
    parser.add_argument("--format", choices=FORMATS, default="text", help="the default is text")
    parser.add_argument(
        "--rule", action="append", default=[], help="report only this rule; may be repeated"
    )
    parser.add_argument("--online", action="store_true", help="allow checks that use the network")
    parser.add_argument(
        "--require-environment",
        action="store_true",
        help="exit 2 if Python files have no environment to be checked against",
    )


def conclude(report: Report, arguments: argparse.Namespace) -> Exit:
    emit(importlib.import_module(f"factlint.formats.{arguments.format}").render(report))
    if report.failures:
        failed = dict.fromkeys(failure.partition(":")[0] for failure in report.failures)
        report_failure(f"the check is incomplete: {', '.join(failed)} failed", report.failures)
        return Exit.FAILED
    if report.environment_missing and arguments.require_environment:
        complain("no Python environment was found; install the project's packages first")
        return Exit.USAGE
    return Exit.ERRORS if report.errors else Exit.CLEAN
