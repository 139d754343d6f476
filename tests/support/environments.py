"""Environments of real installed packages, built once and kept between runs."""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

STORE = Path(sys.prefix, "test-environments")
PINNED = Path(__file__).parents[1].joinpath("requirements.txt").read_text().split()


def environment_with(*requirements, python=None):
    """The path of a shared environment. Tests must not change it."""
    key = hashlib.sha256(
        " ".join([str(python or sys.version), *requirements]).encode()
    ).hexdigest()[:12]
    folder = STORE / key
    STORE.mkdir(exist_ok=True)
    with FileLock(STORE / f"{key}.lock"):
        if not (folder / "complete").exists():
            make_environment(folder, *requirements, python=python)
            (folder / "complete").touch()
    return folder


def make_environment(folder, *requirements, python=None):
    subprocess.run([python or sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    if requirements:
        install(folder, *requirements)
    return folder


@functools.cache
def interpreters():
    """The CPythons on this machine, by version: on PATH, in pyenv, or in FACTLINT_TEST_PYTHONS."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    candidates = [
        sys.executable,
        *os.environ.get("FACTLINT_TEST_PYTHONS", "").split(os.pathsep),
        *sorted(pyenv.glob("versions/3.*/bin/python")),
        *(shutil.which(f"python3.{minor}") for minor in range(8, 16)),
    ]
    found = {}
    for candidate in filter(None, candidates):
        probe = [candidate, "-I", "-c", "import sys; print(sys.version_info[1])"]
        if minor := subprocess.run(probe, capture_output=True, text=True).stdout.strip():
            found.setdefault((3, int(minor)), str(candidate))
    return dict(sorted(found.items()))


def install(folder, *requirements):
    subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", folder, *requirements], check=True)
