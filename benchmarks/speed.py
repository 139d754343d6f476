"""Times whole factlint processes beside ty and pyright, in one run.

python benchmarks/speed.py FOLDER [--half tuned|held-out] [--work hook cold scale memory]
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, mean, median

from corpus import add_project_options, chosen_projects, python_files, run
from hooked import Session, by_size, timed, versions
from tools import pyright_command, ty_command
from uv import find_uv_bin

_EDITS = 15
_PULL_REQUEST_FILES = 50
_LARGE_REPOSITORY_FILES = 20_000
_SIZES = {"small": 0.4, "large": 0.9, "largest": 1.0}


def install(scratch: Path) -> Path:
    """factlint as users have it: an editable install adds an import hook to every start."""
    uv, source = find_uv_bin(), scratch / "source"
    checkout = Path(__file__).parents[1]
    shutil.copytree(checkout, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    run(uv, "venv", "-q", "--no-project", "-p", sys.executable, scratch / "tool")
    run(uv, "pip", "install", "-q", "--compile-bytecode", "-p", scratch / "tool", source)
    return scratch / "tool/bin/factlint"


@contextlib.contextmanager
def restored(project: Path) -> Iterator[None]:
    try:
        yield
    finally:
        run("git", "checkout", "-q", ".", cwd=project)


def time_edits(session: Session, project: Path, path: str, scratch: Path) -> tuple[float, float]:
    """The mean seconds of the hook and of ty, each run after the same edits."""
    original = (project / path).read_text()
    hook, peer = [], []
    for text, _ in itertools.islice(versions(original, seed=1), _EDITS + 3):
        hook.append(session.patch(path, text)[0])
        peer.append(timed([*ty_command(project, scratch), path], project)[0])
    session.patch(path, original)
    print(f"  first edit of {path}: {hook[0] * 1000:.0f} ms", file=sys.stderr)
    return mean(hook[3:]), mean(peer[3:])


def hook(factlint: Path, projects: list[Path], scratch: Path) -> None:
    print("| Project | File | Lines | Hook, ms | ty, ms | Ratio |\n|---|---|---|---|---|---|")
    ratios, idle, bare = [], [], []
    for project in projects:
        files = by_size(project)
        with restored(project), Session(factlint, project, scratch / "cache") as session:
            for size, share in _SIZES.items():
                lines, path = files[round(share * (len(files) - 1))]
                ours, theirs = time_edits(session, project, path, scratch)
                ratios.append(ours / theirs)
                figures = f"{ours * 1000:.0f} | {theirs * 1000:.0f} | {ours / theirs:.2f}"
                print(f"| {project.name} | {size} | {lines:,} | {figures} |", flush=True)
            for _ in range(_EDITS):
                idle.append(session.idle_call())
                bare.append(timed([factlint.with_name("python"), "-c", "pass"], project)[0])
    print(f"\nHook to ty, geometric mean: {geometric_mean(ratios):.2f}")
    times = f"{median(idle) * 1000:.1f} ms, a bare Python start {median(bare) * 1000:.1f} ms"
    print(f"A call that changed nothing: {times}: {median(idle) / median(bare):.2f}\n")


def cold(factlint: Path, projects: list[Path], scratch: Path) -> None:
    print(
        "| Project | Work | Lines | factlint, s | pyright, s | Ratio |\n|---|---|---|---|---|---|"
    )
    ratios: dict[str, list[float]] = {"pull request": [], "all": []}
    for project, work in itertools.product(projects, ratios):
        paths = python_files(project)
        with restored(project), tempfile.TemporaryDirectory() as cache:
            if work == "pull request":
                editable = [path for _, path in by_size(project)]
                paths = random.Random(1).sample(editable, min(_PULL_REQUEST_FILES, len(editable)))
                for path in paths:
                    (project / path).write_text(next(versions((project / path).read_text(), 1))[0])
            mode = ["--all"] if work == "all" else ["--base", "HEAD"]
            env = {**os.environ, "XDG_CACHE_HOME": cache}
            ours, _ = timed([factlint, "check", *mode], project, env=env)
            theirs, _ = timed([*pyright_command(project), *paths], project)
        lines = sum((project / path).read_bytes().count(b"\n") for path in paths)
        ratios[work].append(ours / theirs)
        figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.2f}"
        print(f"| {project.name} | {work} | {lines:,} | {figures} |", flush=True)
    for work, found in ratios.items():
        print(f"\n{work}, to pyright, geometric mean: {geometric_mean(found):.2f}")


def scale(factlint: Path, projects: list[Path], scratch: Path) -> None:
    """The same edits before and after the repository and its environment are filled with copies."""
    project = scratch / "grown"
    shutil.copytree(projects[0], project, symlinks=True)
    files = by_size(project)
    path = files[round(_SIZES["large"] * (len(files) - 1))][1]
    site = next(project.glob(".venv/lib/*/site-packages"))
    packages = [folder.parent for folder in site.glob("*/__init__.py")]
    sources, times = python_files(project), []
    for total in (_LARGE_REPOSITORY_FILES // 10, _LARGE_REPOSITORY_FILES):
        for index in range(len(python_files(project)), total):
            copy = project / f"copy{index // len(sources)}" / sources[index % len(sources)]
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(project / sources[index % len(sources)], copy)
        for package, serial in itertools.product(packages, range(9 if times else 0)):
            shutil.copytree(package, f"{package}_{serial}", ignore=shutil.ignore_patterns("*.pyc"))
        run("git", "add", "-A", cwd=project)
        identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
        run("git", *identity, "-c", "gc.auto=0", "commit", "-qm", "grow", cwd=project)
        with Session(factlint, project, scratch / "cache") as session:
            times.append(time_edits(session, project, path, scratch)[0])
        print(f"{total:,} files: {times[-1] * 1000:.0f} ms", flush=True)
    print(f"Ten times larger: {times[1] / times[0]:.2f}\n")


def memory(factlint: Path, projects: list[Path], scratch: Path) -> None:
    project = max(projects, key=lambda folder: sum(lines for lines, _ in by_size(folder)))
    paths = [path for _, path in by_size(project)]
    edits = {path: versions((project / path).read_text(), 1) for path in paths}
    chance = random.Random(1)
    with restored(project), Session(factlint, project, scratch / "cache", pause=0) as session:
        for serial in range(1, 2001):
            path = chance.choice(paths)
            session.patch(path, next(edits[path])[0])
            if serial % 250 == 0:
                print(f"{project.name}, {serial:,} edits: {session.megabytes():.0f} MB", flush=True)


WORK = {work.__name__: work for work in (hook, cold, scale, memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_project_options(parser)
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK))
    options = parser.parse_args()
    projects = chosen_projects(options)
    with tempfile.TemporaryDirectory() as scratch:
        factlint = install(Path(scratch))
        for work in options.work:
            WORK[work](factlint, projects, Path(scratch))


if __name__ == "__main__":
    main()
