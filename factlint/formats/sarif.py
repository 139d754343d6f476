"""A report as SARIF 2.1.0, within what GitHub's code scanning accepts."""

from __future__ import annotations

import json
import os
from urllib.parse import quote

from factlint.formats.wording import in_full, remarks
from factlint.installation import version
from factlint.model import Finding, Report
from factlint.plugins import load_plugins

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_DESCRIPTION = 1024


def render(report: Report) -> str:
    rules = {finding.rule: _rule(finding) for finding in report.findings}
    notes = [{"level": "note", "message": {"text": remark}} for remark in remarks(report)]
    run = {
        "tool": {"driver": {"name": "factlint", "version": version(), "rules": [*rules.values()]}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {"executionSuccessful": not report.failures, "toolExecutionNotifications": notes}
        ],
        "results": [_result(finding) for finding in report.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, object]:
    rule = load_plugins().rule_for(finding.rule)
    brief = (rule.summary if rule else "") or finding.rule
    explanation = (rule.explanation.strip() if rule else "") or brief
    return {
        "id": finding.rule,
        "shortDescription": {"text": brief[:_MAX_DESCRIPTION]},
        "fullDescription": {"text": explanation.partition("\n\n")[0][:_MAX_DESCRIPTION]},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": rule.severity if rule else finding.severity},
    }


def _result(finding: Finding) -> dict[str, object]:
    span = finding.span
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(span.path))},
        "region": {
            "startLine": span.line,
            "startColumn": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        },
    }
    # In a SARIF message, `[text](target)` is a link.
    message = "\n".join(in_full(finding)).replace("](", "\\](")
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": message},
        "locations": [{"physicalLocation": location}],
    }
