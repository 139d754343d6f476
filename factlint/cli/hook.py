"""`factlint hook`. The entry point runs the hook itself; this gives the command its help."""

from __future__ import annotations

import argparse

from factlint.hosts.protocols import HOSTS
from factlint.service.client import run_hook


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=HOSTS)


def run(arguments: argparse.Namespace) -> int:
    run_hook(arguments.host)
