"""Applies an agent's faulty edit to the example project, and shows what factlint says."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/demo"
AUTHOR = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com", "-c", "commit.gpgSign=false")


def main() -> int | str:
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, check=True)

        print("Setting up the example project...", flush=True)
        shutil.copytree(EXAMPLE / "before", folder, dirs_exist_ok=True)
        run("git", "init", "-q")
        run("git", "add", "-A")
        run("git", *AUTHOR, "commit", "-q", "--no-verify", "-m", "Start the shop")
        run(sys.executable, "-m", "venv", "--without-pip", ".venv")
        pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", ".venv")
        run(*pip, "install", "-qq", "-r", "requirements.txt")

        print("An agent adds shop/orders.py.\n\n$ factlint check", flush=True)
        shutil.copytree(EXAMPLE / "after", folder, dirs_exist_ok=True)
        status = subprocess.run([sys.executable, "-m", "factlint", "check"], cwd=folder).returncode
    return 0 if status == 1 else f"factlint should have exited 1, and exited {status}"


if __name__ == "__main__":
    sys.exit(main())
