"""A report as JSON. `report.schema.json` describes it."""

from __future__ import annotations

import json
from dataclasses import asdict

from factlint.model import Finding, Report

VERSION = 1


def render(report: Report) -> str:
    document = {
        "version": VERSION,
        "findings": [_finding_fields(finding) for finding in report.findings],
        "unchecked": [asdict(entry) for entry in report.unchecked],
        "suppressed": [
            {**_finding_fields(entry.finding), "reason": entry.reason}
            for entry in report.suppressed
        ],
        "added_suppressions": [asdict(added) for added in report.added_suppressions],
        "checked": report.checked,
        "environments": [asdict(environment) for environment in report.environments],
    }
    return json.dumps(document, indent=2) + "\n"


def _finding_fields(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        **asdict(finding.span),
        "claim": finding.claim,
        "message": finding.message,
        "evidence": [asdict(item) for item in finding.evidence],
        "suggestions": finding.suggestions,
        "stranded": finding.stranded,
    }
