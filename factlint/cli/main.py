"""Parses the command line."""

import json
from pathlib import Path

from factlint.changes.change import Change, against_head
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace


def run(arguments: list[str]) -> int:
    python = arguments[arguments.index("--python") + 1] if "--python" in arguments else ""
    with Workspace(Path.cwd()) as workspace:
        after = workspace.working_tree()
        change = (
            Change(after) if "--all" in arguments else against_head(workspace.repository, after)
        )
        report = check(workspace, change, Options(python=python))
    for f in report.findings:
        print(
            f"{f.span.path}:{f.span.line}:{f.span.column} {f.severity} {f.rule}: {f.message}",
            json.dumps(f.suggestions),
        )
    print(*report.unchecked, *report.failures, sep="\n")
    return 1 if report.errors else 0
