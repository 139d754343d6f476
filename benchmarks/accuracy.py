"""Scores factlint, ty and pyright on released code and on names planted in it.

python benchmarks/accuracy.py FOLDER [--half tuned|held-out] [--verbose]
"""

from __future__ import annotations

import argparse
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpus import add_project_options, chosen_projects, python_files, run
from seeds import KINDS, Seed, Seeder
from tools import TOOLS, Report

_TRUE_FINDINGS = tomllib.loads(Path(__file__).with_name("true_findings.toml").read_text())
# Seeds in one file stay this far apart, so that one does not hide the type of another.
_MIN_LINES_APART = 40


def score_release(project: Path, tool: str, tally: Counter, verbose: bool) -> set[Report]:
    reports = TOOLS[tool](project, [])
    for report in reports:
        is_true = f"{report.path}:{report.line}" in _TRUE_FINDINGS.get(project.name, {})
        outcome = "warnings" if not report.is_error else "true" if is_true else "false"
        tally[tool, outcome] += 1
        if verbose and tool == "factlint" and outcome != "true":
            print(f"  {outcome}: {project.name}/{report.path}:{report.line} {report.message}")
    return set(reports)


def rounds(seeds: list[Seed]) -> Iterator[list[Seed]]:
    while seeds:
        now: list[Seed] = []
        for seed in seeds:
            if all(s.path != seed.path or abs(s.line - seed.line) >= _MIN_LINES_APART for s in now):
                now.append(seed)
        seeds = [seed for seed in seeds if seed not in now]
        yield now


def score_seeds(
    project: Path, seeds: list[Seed], known: dict[str, set[Report]], tally: Counter, verbose: bool
) -> None:
    for seed in seeds:
        seed.plant(project)
    try:
        for tool, old in known.items():
            reports = set(TOOLS[tool](project, sorted({seed.path for seed in seeds}))) - old
            for seed in seeds:
                hits = [report for report in reports if _catches(report, seed)]
                first = any(hit.suggestion.rpartition(".")[2] == seed.real for hit in hits)
                tally[tool, seed.kind] += bool(hits)
                tally[tool, "first"] += first and seed.kind != "swap"
                if verbose and tool == "factlint" and not (first or (hits and seed.kind == "swap")):
                    line = (project / seed.path).read_text().split("\n")[seed.line - 1].strip()
                    outcome = f"suggested {hits[0].suggestion!r}" if hits else "missed"
                    print(
                        f"  {seed.kind} {outcome}: {seed.path}:{seed.line} {seed.planted} | {line}"
                    )
    finally:
        run("git", "checkout", "-q", ".", cwd=project)


def _catches(report: Report, seed: Seed) -> bool:
    """Peers place a report at the start of an expression, which can be some lines up."""
    near = report.path == seed.path and 0 <= seed.line - report.line <= 10
    return (
        near
        and report.is_error
        and (seed.planted in report.message or "overload" in report.message)
    )


def print_table(tools: list[str], tally: Counter) -> None:
    renames = [kind for kind in KINDS if kind != "swap"]

    def row(title: str, counts: list[str], total: int, scale: int = 100, unit: str = "%") -> None:
        sums = [sum(tally[tool, count] for count in counts) for tool in tools]
        print(
            f"| {title} | "
            + " | ".join(f"{n * scale / total:.1f}{unit} ({n})" for n in sums)
            + " |"
        )

    planted = sum(tally[kind] for kind in renames)
    print(f"\n| | {' | '.join(tools)} |\n|---|{'---|' * len(tools)}")
    row(f"Renames that block, of {planted}", renames, planted)
    for kind in KINDS:
        row(f"{kind}, of {tally[kind]}", [kind], tally[kind])
    row("Renames whose real name is the first suggestion", ["first"], planted)
    for outcome in ("false", "true", "warnings"):
        row(
            f"{outcome} per 10,000 of {tally['lines']:,} lines",
            [outcome],
            tally["lines"],
            10_000,
            "",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_project_options(parser)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--seeds", type=int, default=25, help="of each kind, in each project")
    parser.add_argument("--random-seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list what factlint got wrong")
    options = parser.parse_args()
    tally: Counter = Counter()
    for project in chosen_projects(options):
        print(project.name, flush=True)
        tally["lines"] += sum(
            (project / p).read_bytes().count(b"\n") for p in python_files(project)
        )
        known = {t: score_release(project, t, tally, options.verbose) for t in options.tools}
        seeder = Seeder(project, options.random_seed)
        seeds = [seed for kind in KINDS for seed in seeder.seeds(kind, options.seeds)]
        tally.update(seed.kind for seed in seeds)
        # A false import would hide the types on which the other seeds depend.
        imports = [seed for seed in seeds if seed.kind == "import"]
        for batch in (*rounds(imports), *rounds([seed for seed in seeds if seed not in imports])):
            score_seeds(project, batch, known, tally, options.verbose)
    print_table(options.tools, tally)


if __name__ == "__main__":
    main()
