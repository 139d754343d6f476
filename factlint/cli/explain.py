"""`factlint explain`."""

from __future__ import annotations

import argparse
import sys

from factlint.cli.outcome import Exit, emit
from factlint.cli.terminal import is_fancy
from factlint.formats.manual import rule_section
from factlint.formats.wording import as_lines
from factlint.plugins import load_plugins
from factlint.truth.packs.model import FAMILY


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="as a finding names it")


def run(arguments: argparse.Namespace) -> int:
    plugins = load_plugins()
    family, slash, _ = (arguments.rule or "").partition("/")
    if slash and (family == FAMILY or family not in plugins.rules):
        from factlint.cli.rules import explanation

        _show(explanation(arguments.rule))
    elif arguments.rule:
        _show(rule_section(plugins.rule_named(arguments.rule)))
    else:
        width = max(map(len, plugins.rules), default=0)
        emit(as_lines(f"{name:{width}}  {rule.summary}" for name, rule in plugins.rules.items()))
    return Exit.CLEAN


def _show(markdown: str) -> None:
    if is_fancy(sys.stdout):
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(markdown))
    else:
        emit(markdown)
