"""Parses the command line, and runs one command inside the error boundary."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from factlint.cli.outcome import Exit, guarded

_ALLOCATIONS_BETWEEN_COLLECTIONS = 5_000_000
# Each is a module of this package with `configure(parser)` and `run(arguments) -> int`.
# Only the chosen one is imported.
COMMANDS = {
    "check": "check a change against the repository and its environment",
    "init": "set factlint up for an agent, for pre-commit or for CI",
    "doctor": "check that factlint works in this repository",
    "explain": "describe a rule, or list them all",
    "facts": "print what an edit to some files depends on",
    "split": "group files so that parallel agents share few facts",
    "mcp": "serve check and facts over the Model Context Protocol, on stdio",
    "session": "show what an agent read, changed and was told",
    "service": "show or stop this working tree's resident service",
    "hook": "answer one event of an agent, given as JSON on stdin; its hooks run this",
    "rules": "list the migration rules in force, or test a pack",
    "pre-commit": "check what pre-commit asks for; its hook runs this",
}


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would get the local code page, which CI logs and agents misread.
            encoding = "utf-8" if os.name == "nt" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # A command builds large syntax trees that it keeps to the end, and then exits.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    status = guarded(lambda: _dispatch(arguments))
    # Collecting them on the way out would take a fifth as long as the check.
    gc.freeze()
    return status


def _dispatch(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="factlint",
        description="Checks a coding agent's edits against the repository and its environment.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        own = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:
            module = importlib.import_module(f"factlint.cli.{name.replace('-', '_')}")
            module.configure(own)
            own.set_defaults(run=module.run)
    parsed, left = parser.parse_known_args(arguments)
    for word in left:
        # argparse stops taking paths at the first option, and at a name that starts with a dash.
        if "paths" not in parsed or (word.startswith("-") and not os.path.lexists(word)):
            parser.error(f"unrecognized argument: {word}")
        parsed.paths = [*parsed.paths, word]
    if parsed.version:
        from factlint.installation import version

        print(f"factlint {version()}")
        return Exit.CLEAN
    if not parsed.command:
        parser.print_help(sys.stderr)
        return Exit.USAGE
    return int(parsed.run(parsed))
