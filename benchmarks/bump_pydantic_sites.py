"""Does the Pydantic pack find every site that bump-pydantic changes or marks?

python benchmarks/bump_pydantic_sites.py FOLDER [PROJECT...]

Each project's release for Pydantic 1 is checked under Pydantic 2, with the migration named in
the settings. A site is a statement that bump-pydantic rewrites, removes or puts a TODO above. Then
a migrated release is checked under default settings, and its findings are printed, to be read.
"""

from __future__ import annotations

import ast
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus import commit_all, python_files, run
from uv import find_uv_bin

# A release for Pydantic 1, and a migrated one.
PROJECTS = {"openapi-python-client": ("0.14.1", "0.15.2"), "maggma": ("0.55.0", "0.58.0")}
LIBRARY = ("pydantic==2.14.4", "pydantic-settings==2.16.4")
PEER = "bump-pydantic==0.8.0"


@dataclass(frozen=True)
class Statement:
    """A simple statement, one imported name, or the head of a block."""

    scope: tuple[str, ...]
    text: str
    lines: range
    is_import: bool = False


def statements(body: list[ast.stmt], scope: tuple[str, ...] = ()) -> Iterator[Statement]:
    for node in body:
        blocks = [getattr(node, field, []) for field in ("body", "orelse", "finalbody")]
        blocks += [
            part.body for field in ("handlers", "cases") for part in getattr(node, field, [])
        ]
        first = min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        if isinstance(node, ast.ImportFrom):
            lines = range(first, node.end_lineno + 1)
            yield from (
                Statement(scope, f"{node.module}.{a.name}", lines, True) for a in node.names
            )
        elif blocks[0]:
            head = re.split(r"(?<=:)\n", ast.unparse(node), maxsplit=1)[0]
            yield Statement(scope, head, range(first, max(blocks[0][0].lineno, node.lineno + 1)))
        else:
            yield Statement(scope, ast.unparse(node), range(first, node.end_lineno + 1))
        inner = (*scope, node.name) if hasattr(node, "name") else scope
        for block in blocks:
            yield from statements(block, inner)


def sites(before: str, after: str) -> Iterator[Statement]:
    old, new = (list(statements(ast.parse(text).body)) for text in (before, after))
    kept = {(each.scope, each.text) for each in new}
    for number, line in enumerate(after.split("\n"), 1):
        below = next((each for each in new if each.lines.start > number), None)
        if "TODO[pydantic]" in line and below:
            kept.discard((below.scope, below.text))
    # What an inner Config class holds goes with the class.
    yield from (s for s in old if (s.scope, s.text) not in kept and s.scope[-1:] != ("Config",))


def is_found(site: Statement, findings: list[dict]) -> bool:
    """A name is reported once, at its import or at its uses, where the peer edits both."""
    if any(finding["line"] in site.lines for finding in findings) and not site.is_import:
        return True
    claims = {finding["claim"] for finding in findings}
    if site.text.startswith("class ") and "__root__" in claims:
        return True
    is_shared = site.is_import or site.text.startswith("class ")
    return is_shared and not claims.isdisjoint(re.findall(r"\w+", site.text))


def checkout(name: str, version: str, corpus: Path) -> Path:
    folder = corpus / f"{name}-{version}"
    if not folder.exists():
        options = ("-q", "--no-deps", "-p", sys.executable, "--target", folder)
        run(find_uv_bin(), "pip", "install", *options, f"{name}=={version}")
        commit_all(folder)
    return folder


def findings_in(folder: Path, environment: Path) -> list[dict]:
    options = ("--all", "--pack", "pydantic-2", "--format", "json", "--python", environment)
    command = [sys.executable, "-m", "factlint", "check", *options]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"factlint failed in {folder}")
    return json.loads(done.stdout)["findings"]


def compare(folder: Path, environment: Path) -> None:
    (folder / "factlint.toml").write_text('migrations = ["pydantic-2"]\n')
    findings = findings_in(folder, environment)
    originals = {path: (folder / path).read_text(encoding="utf-8") for path in python_files(folder)}
    tally: Counter[bool] = Counter()
    try:
        # It exits 1 after any file that it cannot parse, and still rewrites the others.
        peer = [find_uv_bin(), "tool", "run", "-q", "--from", PEER, "bump-pydantic", "."]
        subprocess.run(peer, cwd=folder, stdout=subprocess.DEVNULL)
        for path, before in originals.items():
            after = (folder / path).read_text(encoding="utf-8")
            for site in sites(before, after) if after != before else ():
                found = is_found(site, [f for f in findings if f["path"] == path])
                tally[found] += 1
                if not found:
                    print(f"  missed {path}:{site.lines.start}: {site.text}")
    finally:
        run("git", "checkout", "-q", ".", cwd=folder)
    if not tally:
        raise SystemExit(f"bump-pydantic changed nothing in {folder}")
    print(f"{folder.name}: {tally[True]} of {tally.total()} sites found; {len(findings)} findings")


def main(corpus: Path, names: list[str]) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    environment = corpus / "environment"
    run(find_uv_bin(), "venv", "-q", "--clear", "--no-project", "-p", sys.executable, environment)
    run(find_uv_bin(), "pip", "install", "-q", "-p", environment, *LIBRARY)
    for name in names or PROJECTS:
        old, new = PROJECTS[name]
        compare(checkout(name, old, corpus), environment)
        findings = findings_in(checkout(name, new, corpus), environment)
        print(f"{name}-{new}: {len(findings)} findings")
        for finding in findings:
            print("  {path}:{line}: {severity} {message}".format(**finding))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
