"""`factlint service`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from factlint.changes.git import Git
from factlint.cli.outcome import Exit, emit
from factlint.formats.wording import as_lines, counted
from factlint.service import control


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("status", "stop"))


def run(arguments: argparse.Namespace) -> int:
    root = os.path.realpath(Git(Path.cwd()).root)
    line = f"The service is not running for {root}; the next hook starts it."
    if arguments.action == "stop":
        if control.stop(root):
            line = f"Stopped the service for {root}."
    elif status := control.status(root):
        line = (
            f"The service is running for {root}: pid {status['pid']}, up {status['uptime']:.0f} s, "
            f"{counted(status['requests'], 'request')}, "
            f"{'watching files' if status['watching'] else 'asking git at each call'}."
        )
    emit(as_lines([line]))
    return Exit.CLEAN
