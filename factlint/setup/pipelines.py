"""What the GitHub workflow and the GitLab job have in common."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from factlint.installation import Source
from factlint.storage import toml_on_disk
from factlint.truth.discovery import Discovery

_OLDEST_PYTHON = (3, 11)
_LOCK_FILES = {
    "uv.lock": ("uv", "uv sync --locked --all-packages"),
    "poetry.lock": ("poetry", "poetry install"),
    "Pipfile.lock": ("pipenv", "pipenv sync --dev"),
    "pdm.lock": ("pdm", "pdm sync"),
}


def python_version(root: Path) -> str:
    """The project's own, if factlint runs on it too."""
    found = Discovery(root, root, os.environ).environment("")
    return "{}.{}".format(*max(found.version if found else sys.version_info[:2], _OLDEST_PYTHON))


def install_commands(root: Path) -> list[str]:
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
