"""The pinned source distributions that the benchmarks run on, each with its own environment.

python benchmarks/corpus.py FOLDER [tuned|held-out]
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin


@dataclass(frozen=True)
class Release:
    name: str
    version: str
    # Installed beside the project, which is itself installed editable.
    beside: tuple[str, ...] = ()
    extras: str = ""


HALVES = {
    "tuned": (
        Release("flask", "3.1.3", extras="async,dotenv"),
        Release("httpie", "3.2.4", ("responses", "pytest-mock")),
        Release("django-oscar", "4.2.1", ("sorl-thumbnail",)),
        Release("scrapy", "2.19.0"),
        Release("seaborn", "0.13.2", extras="stats"),
        Release("rich", "15.0.0", ("attrs",)),
        Release("mkdocs", "1.6.1", extras="i18n"),
        Release("django-allauth", "65.21.1", ("pytest-django",), "mfa,socialaccount"),
        Release("beets", "2.14.1", ("responses", "flask")),
        Release("petl", "1.7.30"),
        Release("poetry", "2.5.1", ("pytest-mock", "responses", "deepdiff", "jaraco.classes")),
        Release("django-import-export", "4.4.3", extras="all"),
        Release("fastapi-users", "15.0.5", ("httpx", "pytest-asyncio"), "oauth,redis"),
        Release("pgcli", "4.7.1"),
        Release("geopandas", "1.2.0", ("matplotlib",)),
        Release("sphinx", "9.0.4", ("defusedxml", "typing-extensions")),
        Release("django-debug-toolbar", "9.0.0", ("html5lib", "jinja2")),
        Release("starlette", "1.11.2", ("trio",), "full"),
        Release("pdm", "2.29.4", ("pytest-mock", "pytest-httpx")),
        Release("networkx", "3.6.1", extras="default"),
    ),
    "held-out": (
        Release("djangorestframework", "3.18.3", ("pytest-django", "pyyaml", "markdown")),
        Release("tornado", "6.6.2"),
        Release("pelican", "4.12.0", ("beautifulsoup4",), "markdown"),
        Release("nltk", "3.10.4", ("numpy",)),
        Release("kombu", "5.7.0", extras="redis,yaml,msgpack"),
    ),
}


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, text=True, stdout=subprocess.PIPE).stdout


def prepare(release: Release, corpus: Path) -> Path:
    """A git repository that holds the release in one commit, with its environment in `.venv`."""
    folder = corpus / release.name
    if (folder / ".git").exists():
        return folder
    corpus.mkdir(parents=True, exist_ok=True)
    uv = find_uv_bin()
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=corpus) as scratch:
            pin = f"{release.name}=={release.version}"
            options = ("-q", "--no-deps", "--no-binary", release.name, "-d", scratch)
            run(uv, "tool", "run", "-q", "pip", "download", *options, pin)
            with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
                archive.extractall(f"{scratch}/source", filter="data")
            next(Path(scratch, "source").iterdir()).rename(folder)
    run(uv, "venv", "-q", "--clear", "--no-project", "-p", sys.executable, folder / ".venv")
    project = f"{folder}[{release.extras}]" if release.extras else folder
    run(
        uv, "pip", "install", "-q", "-p", folder / ".venv", "-e", project, "pytest", *release.beside
    )
    commit_all(folder)
    return folder


def add_project_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="where the projects are kept")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--only", nargs="+", metavar="PROJECT", help="a part of that half")


def chosen_projects(options: argparse.Namespace) -> list[Path]:
    releases = (r for r in HALVES[options.half] if not options.only or r.name in options.only)
    return [prepare(release, options.folder.resolve()) for release in releases]


def commit_all(folder: Path) -> None:
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    for command in (("init", "-q"), ("add", "-A"), (*identity, "commit", "-qm", "release")):
        run("git", *command, cwd=folder)


def python_files(project: Path) -> list[str]:
    return run("git", "ls-files", "-z", "*.py", cwd=project).split("\0")[:-1]


if __name__ == "__main__":
    for half in sys.argv[2:] or HALVES:
        for release in HALVES[half]:
            print(prepare(release, Path(sys.argv[1]).resolve()))
