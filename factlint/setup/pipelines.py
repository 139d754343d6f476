"""What the GitHub workflow and the GitLab job have in common."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from factlint.engine.workspace import Workspace
from factlint.installation import Source
from factlint.storage import toml_on_disk
from factlint.truth.dependencies.manifests import declarations
from factlint.truth.dependencies.versions import allows_python, numbers_in
from factlint.truth.discovery import Discovery

_OLDEST_PYTHON = "3.11"
_LOCK_FILES = {
    "uv.lock": ("uv", "uv sync --locked --all-packages"),
    "poetry.lock": ("poetry", "poetry install"),
    "Pipfile.lock": ("pipenv", "pipenv sync --dev"),
    "pdm.lock": ("pdm", "pdm sync"),
}


def job_values(root: Path, indent: int) -> dict[str, str]:
    """What a job's template needs to know of the project."""
    python = _python_version(root)
    install = f"\n{' ' * indent}".join(_install_commands(root))
    return {"python": python, "venv": _environment_maker(python), "install": install}


def _python_version(root: Path) -> str:
    """The project's pin, else its environment's, else the nearest to ours that it supports."""
    with Workspace(root) as workspace:
        tree = workspace.tree(workspace.working_tree())
        required = declarations(tree).requires_python
        pinned = re.findall(r"(?m)^\D*(3\.\d+)", tree.text(".python-version"))[:1]
    found = Discovery(root, root, os.environ).environment("")
    in_use = ["{}.{}".format(*found.version)] if found else []
    minors = [*range(sys.version_info.minor, 30), *range(sys.version_info.minor, 5, -1)]
    choices = [*pinned, *in_use, *(f"3.{minor}" for minor in minors)]
    allowed = (choice for choice in choices if not required or allows_python(required.text, choice))
    return next(allowed, choices[0])


def _environment_maker(python: str) -> str:
    """The command that makes factlint's own environment in a job that has this Python."""
    if numbers_in(python) >= numbers_in(_OLDEST_PYTHON):
        return "python -m venv"
    return f"python -m pip install uv && python -m uv venv --seed --python {_OLDEST_PYTHON}"


def _install_commands(root: Path) -> list[str]:
    """A best guess, from the project's files, at how to install its packages."""
    for name, (tool, command) in _LOCK_FILES.items():
        if (root / name).exists():
            return [f"python -m pip install {tool}", command]
    wanted = [f"-r {shlex.quote(path.name)}" for path in sorted(root.glob("requirements*.txt"))]
    wanted += ["-e ."] if _is_package(root) else []
    return [
        "python -m venv .venv",
        *([f".venv/bin/pip install {' '.join(wanted)}"] if wanted else []),
    ]


def shared(source: Source | None) -> Source | None:
    """A runner cannot reach this machine's files."""
    return source if source and not source.is_local else None


def advice(source: Source | None, where: str) -> Iterator[str]:
    yield "Check that it installs the project's packages the way that your tests do."
    if not shared(source):
        yield (
            "This copy of factlint came from no URL that CI can reach. Set the variable "
            f"FACTLINT_SOURCE to one in {where}; until then the job fails."
        )


def _is_package(root: Path) -> bool:
    tables = toml_on_disk(root / "pyproject.toml")
    return "project" in tables or "build-system" in tables or (root / "setup.py").exists()
