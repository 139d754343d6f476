"""Applies an agent's faulty edit to the example project, and shows what factlint says."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/demo"
AUTHOR = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com", "-c", "commit.gpgSign=false")
CHECK = (sys.executable, "-m", "factlint", "check")


@contextmanager
def edited_example() -> Iterator[str]:
    """A repository with its packages installed, and the faulty edit not yet committed."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, check=True)

        shutil.copytree(EXAMPLE / "before", folder, dirs_exist_ok=True)
        run("git", "init", "-q")
        run("git", "add", "-A")
        run("git", *AUTHOR, "commit", "-q", "--no-verify", "-m", "Start the shop")
        run(sys.executable, "-m", "venv", "--without-pip", ".venv")
        pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", ".venv")
        run(*pip, "install", "-qq", "-r", "requirements.txt")
        shutil.copytree(EXAMPLE / "after", folder, dirs_exist_ok=True)
        yield folder


def main() -> int | str:
    print("Setting up the example project...", flush=True)
    with edited_example() as folder:
        print("An agent adds shop/orders.py.\n\n$ factlint check", flush=True)
        status = subprocess.run(CHECK, cwd=folder).returncode
    return 0 if status == 1 else f"factlint should have exited 1, and exited {status}"


if __name__ == "__main__":
    sys.exit(main())
