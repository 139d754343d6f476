"""Runs factlint and its peers on a project, and keeps the peers' reports of missing things."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

BIN = Path(sys.executable).parent
_TY_CODES = {
    "import-not-found",
    "missing-attribute",
    "missing-module-member",
    "no-matching-overload",
    "unknown-argument",
    "unresolved-reference",
}
_PYRIGHT_CODES = {
    "reportAttributeAccessIssue",
    "reportCallIssue",
    "reportFunctionMemberAccess",
    "reportMissingImports",
    "reportUndefinedVariable",
}


@dataclass(frozen=True)
class Report:
    path: str
    line: int
    message: str
    is_error: bool = True
    suggestion: str = ""


def factlint(project: Path, files: Sequence[str]) -> list[Report]:
    """With no files, the project as if it were added whole; else the uncommitted change."""
    found = _json(
        [BIN / "factlint", "check", "--format", "json", *([] if files else ["--all"])], project
    )
    return [
        Report(
            f["path"],
            f["line"],
            f["message"],
            f["severity"] == "error",
            next(iter(f["suggestions"]), ""),
        )
        for f in found["findings"]
    ]


def ty(project: Path, files: Sequence[str]) -> list[Report]:
    with tempfile.TemporaryDirectory() as scratch:
        found = _json(
            [*ty_command(project, Path(scratch)), "--output-format=gitlab", *files], project
        )
    return [
        Report(d["location"]["path"], d["location"]["positions"]["begin"]["line"], d["description"])
        for d in found
        if d["check_name"] in _TY_CODES
    ]


def ty_command(project: Path, scratch: Path) -> list[str | Path]:
    """`ty check` under its default settings, whatever the project's own are."""
    (scratch / "ty.toml").touch()
    return [
        BIN / "ty",
        "check",
        "--python",
        project / ".venv",
        "--config-file",
        scratch / "ty.toml",
    ]


def pyright(project: Path, files: Sequence[str]) -> list[Report]:
    found = _json([*pyright_command(project), "--outputjson", *files], project)
    return [
        Report(
            Path(d["file"]).relative_to(project).as_posix(),
            d["range"]["start"]["line"] + 1,
            d["message"],
        )
        for d in found["generalDiagnostics"]
        if d.get("rule") in _PYRIGHT_CODES
    ]


def pyright_command(project: Path) -> list[str | Path]:
    """pyright under its default settings. They are kept where git does not look."""
    settings = {"include": [".."], "exclude": ["../.venv"], "venvPath": "..", "venv": ".venv"}
    settings["extraPaths"] = ["..", "../src"]
    (folder := project / "pyright-settings").mkdir(exist_ok=True)
    (folder / ".gitignore").write_text("*")
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    return [BIN / "pyright", "--project", folder]


def _json(command: list[str | Path], project: Path):
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    # ty exits 2, with its results, when it could not read one of the files.
    if done.returncode > 2 or not done.stdout:
        raise RuntimeError(f"{command[0]} exited {done.returncode}: {done.stderr[-2000:]}")
    return json.loads(done.stdout)


TOOLS: dict[str, Callable[[Path, Sequence[str]], list[Report]]] = {
    "factlint": factlint,
    "ty": ty,
    "pyright": pyright,
}
