"""factlint as others get it: from a git repository, or from a wheel."""

import shutil
import subprocess

from uv import find_uv_bin

from support.cli import CHECKOUT
from support.project import Project

_NOT_SOURCE = shutil.ignore_patterns("__pycache__", "*.egg-info")
PACKAGED = ("factlint", "hooks", "rules", "validators")


def published(folder):
    """A repository that holds the checkout as it is now, committed or not."""
    for name in PACKAGED:
        shutil.copytree(CHECKOUT / name, folder / name, ignore=_NOT_SOURCE)
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, folder)
    repository = Project(folder)
    repository.commit()
    return repository


def wheel_of(repository, folder):
    command = [find_uv_bin(), "build", "-q", "--wheel", "--out-dir", folder, repository.root]
    subprocess.run(command, check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel
