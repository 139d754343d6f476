"""What the commands that check have in common: their options, output and exit status."""

from __future__ import annotations

import argparse
import importlib
import os
import sys

from factlint.cli.outcome import Exit, complain, emit, report_failure
from factlint.cli.terminal import is_fancy
from factlint.engine.request import Request
from factlint.formats import text
from factlint.model import Report

# Each is a module of `factlint.formats` with `render(report) -> str`.
FORMATS = ("text", "json", "agent", "github", "sarif", "gitlab")
# These are saved as artifacts, so the log gets the text as well.
_ARTIFACTS = ("sarif", "gitlab")


def add_python_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--python", default="", metavar="PATH", help="the project's environment or interpreter"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_python_option(parser)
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


def request_from(arguments: argparse.Namespace) -> Request:
    return Request(
        os.getcwd(),
        dict(os.environ),
        python=arguments.python,
        rules=tuple(arguments.rule),
        online=arguments.online,
    )


def conclude(report: Report, arguments: argparse.Namespace) -> Exit:
    _show(report, arguments.format)
    if report.failures:
        failed = dict.fromkeys(failure.partition(":")[0] for failure in report.failures)
        report_failure(f"the check is incomplete: {', '.join(failed)} failed", report.failures)
        return Exit.FAILED
    if report.environment_missing and arguments.require_environment:
        complain("no Python environment was found; install the project's packages first")
        return Exit.USAGE
    return Exit.ERRORS if report.errors else Exit.CLEAN


def _show(report: Report, name: str) -> None:
    module = "frames" if name == "text" and is_fancy(sys.stdout) else name
    emit(importlib.import_module(f"factlint.formats.{module}").render(report))
    if name in _ARTIFACTS:
        sys.stderr.write(text.render(report))
    if name == "github" and (page := os.environ.get("GITHUB_STEP_SUMMARY")):
        from factlint.formats import markdown

        try:
            with open(page, "a", encoding="utf-8") as stream:
                stream.write(markdown.render(report))
        except OSError as error:
            complain(f"the step summary was not written: {error}")
