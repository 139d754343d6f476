"""Replays a clone's last commits through every validator, and lists those that would block.

python benchmarks/replay.py CLONE [-n 100] [--python ENVIRONMENT] [--rule NAME]...

Merged commits are mostly right, so each block is a suspected false alarm to be read. Nothing is
checked out, and all commits are judged in the one environment that the clone has now.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from factlint.changes.change import Change
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace
from factlint.model import Report

SHOWN_PER_COMMIT = 10


@dataclass(frozen=True)
class Replayed:
    title: str
    report: Report
    seconds: float


def replay(clone: Path, count: int, options: Options) -> Iterator[Replayed]:
    """Oldest first. A merge is replayed as all that it brought to the main line."""
    with Workspace(clone) as workspace:
        repository = workspace.repository
        shown = ("--first-parent", "--reverse", f"-{count}", "--format=%H%x01%P%x01%h %s")
        for record in repository.git.records("log", *shown):
            commit, parents, title = record.split("\x01", 2)
            if not parents:
                continue
            started = time.perf_counter()
            before = repository.commit(parents.split()[0])
            report = check(workspace, Change(repository.commit(commit), (before,)), options)
            yield Replayed(title, report, time.perf_counter() - started)
            workspace.trim()


def describe(replayed: Replayed, warnings: bool) -> Iterator[str]:
    report = replayed.report
    findings = report.findings if warnings else report.errors
    if findings or report.failures:
        yield replayed.title
    for finding in findings[:SHOWN_PER_COMMIT]:
        place = f"{finding.span.path}:{finding.span.line}"
        yield f"  {place} {finding.severity} {finding.rule}: {finding.message}"
        yield f"      {finding.excerpt.strip()[:160]}"
    if len(findings) > SHOWN_PER_COMMIT:
        yield f"  and {len(findings) - SHOWN_PER_COMMIT} more"
    yield from (f"  FAILED {failure}" for failure in report.failures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("-n", "--commits", type=int, default=100)
    parser.add_argument("--python", type=Path, help="the environment, if it is not found unaided")
    parser.add_argument("--rule", action="append", default=[], help="count only these rules")
    parser.add_argument("--warnings", action="store_true", help="list warnings too")
    given = parser.parse_args()
    python = str(given.python.absolute()) if given.python else ""

    done: list[Replayed] = []
    for replayed in replay(given.clone, given.commits, Options((), python, tuple(given.rule))):
        done.append(replayed)
        for line in describe(replayed, given.warnings):
            print(line, flush=True)
    if not done:
        parser.error("the clone has no commit with a parent")

    reports = [replayed.report for replayed in done]
    blocked = sum(bool(report.errors) for report in reports)
    failed = sum(bool(report.failures) for report in reports)
    rules = Counter(rule for report in reports for rule in {e.rule for e in report.errors})
    print(f"\n{blocked} of {len(done)} commits block ({blocked / len(done):.1%})")
    for rule, commits in rules.most_common():
        print(f"  {rule}: {commits}")
    print(f"{sum(bool(report.warnings) for report in reports)} warn; factlint failed on {failed}")
    print(f"{sum(report.environment_missing for report in reports)} had no environment")
    print(f"median {sorted(replayed.seconds for replayed in done)[len(done) // 2]:.2f} s a commit")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
