"""The rules' own descriptions as Markdown, for `explain` and for docs/rules.md."""

from __future__ import annotations

from collections.abc import Collection

from factlint.model import Rule


def rule_section(rule: Rule) -> str:
    heading = f"## {rule.name}\n\n{rule.summary.rstrip('.')}. Severity: {rule.severity}."
    return f"{heading}\n\n{rule.explanation.strip()}\n"


def rules_page(rules: Collection[Rule]) -> str:
    rows = "".join(f"| [{r.name}](#{r.name}) | {r.severity} | {r.summary} |\n" for r in rules)
    opening = (
        "# Rules\n\n<!-- Generated from the validators by `make docs`. -->\n\n"
        f"| Rule | Severity | Reports |\n|---|---|---|\n{rows}"
    )
    return "\n".join([opening, *map(rule_section, rules)])
