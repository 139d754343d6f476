"""A project with a file for each reader, and with false claims behind wide characters."""

import textwrap
import tomllib
from pathlib import Path

_SAMPLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FILES = {file["path"]: textwrap.dedent(file["text"]) for file in _SAMPLE["files"]}
# The path, the rule, and the text that the finding points at.
FAULTS = sorted(
    (file["path"], rule, text) for file in _SAMPLE["files"] for text, rule in file["faults"].items()
)


def faults(report, texts=FILES):
    """The report's findings in the form of `FAULTS`."""
    return sorted((f.span.path, f.rule, _written(f.span, texts)) for f in report.findings)


def _written(span, texts):
    return texts[span.path].split("\n")[span.line - 1][span.column - 1 : span.end_column - 1]
