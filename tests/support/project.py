"""A real git repository to edit and check."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

from factlint.changes.change import against_head
from factlint.engine.check import Options, check
from factlint.engine.workspace import Workspace

FACTLINT = str(Path(sys.executable).with_name("factlint"))
_MARK = re.compile(r"\b(expect|warn): ([\w/.-]+)")


class Project:
    def __init__(self, root, python=None):
        self.root = root
        self.python = python
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "commit")
        return self.git("rev-parse", "HEAD")

    def report(self, **options):
        """Check the working tree against HEAD, in this process."""
        options.setdefault("python", str(self.python or ""))
        with Workspace(self.root) as workspace:
            change = against_head(workspace.repository, workspace.working_tree())
            report = check(workspace, change, Options(**options))
        assert not report.failures, "\n".join(report.failures)
        return report

    def edit(self, after, before=None, also=(), **options):
        """Commit `before`, write `after`, and require exactly the marked findings.

        `expect: RULE` on a line marks an error there, and `warn: RULE` a warning. `also` lists
        (path, line, rule) errors for files that cannot hold a comment.
        """
        self.commit(before)
        self.write(after)
        report = self.report(**options)
        marked = [(*place, "error") for place in also]
        for name, content in {**(before or {}), **after}.items():
            if isinstance(content, str):
                lines = (self.root / name).read_text(encoding="utf-8").split("\n")
                marked += [
                    (name, number, rule, "error" if word == "expect" else "warning")
                    for number, line in enumerate(lines, 1)
                    for word, rule in _MARK.findall(line)
                ]
        found = [(f.span.path, f.span.line, f.rule, f.severity) for f in report.findings]
        described = "\n".join(f"{f.span.path}:{f.span.line} {f.message}" for f in report.findings)
        assert sorted(found) == sorted(marked), described
        return report

    def run(self, *arguments, cwd="", stdin="", env=None):
        """Run the installed command."""
        return subprocess.run(
            [FACTLINT, *arguments],
            cwd=self.root / cwd,
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
