"""A report in GitLab's Code Quality format."""

from __future__ import annotations

import hashlib
import json
from collections import Counter

from factlint.formats.wording import for_review, in_full
from factlint.model import Report

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(report: Report) -> str:
    seen: Counter[tuple[str, ...]] = Counter()

    def item(check: str, about: str, path: str, line: int, level: str, text: str) -> object:
        # GitLab merges equal fingerprints, and takes a changed one for a new fault.
        seen[check, about, path] += 1
        identity = json.dumps([check, about, path, seen[check, about, path]])
        return {
            "description": text,
            "check_name": check,
            "fingerprint": hashlib.sha256(identity.encode()).hexdigest(),
            "severity": level,
            "location": {"path": path, "lines": {"begin": line}},
        }

    items = [
        item(
            f.rule,
            f.claim,
            f.span.path,
            f.span.line,
            _SEVERITIES[f.severity],
            "; ".join(in_full(f)),
        )
        for f in report.findings
    ]
    items += [
        item("new-suppression", ",".join(one.rules), one.path, one.line, "info", for_review(one))
        for one in report.added_suppressions
    ]
    return json.dumps(items, indent=2) + "\n"
