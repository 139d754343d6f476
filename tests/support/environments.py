"""Environments of real installed packages, built once and kept between runs."""

import hashlib
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

STORE = Path(sys.prefix, "test-environments")
PINNED = Path(__file__).parents[1].joinpath("requirements.txt").read_text().split()


def environment_with(*requirements):
    """The path of a shared environment. Tests must not change it."""
    key = hashlib.sha256(" ".join([sys.version, *requirements]).encode()).hexdigest()[:12]
    folder = STORE / key
    STORE.mkdir(exist_ok=True)
    with FileLock(STORE / f"{key}.lock"):
        if not (folder / "complete").exists():
            make_environment(folder, *requirements)
            (folder / "complete").touch()
    return folder


def make_environment(folder, *requirements):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    if requirements:
        install(folder, *requirements)
    return folder


def install(folder, *requirements):
    subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", folder, *requirements], check=True)
