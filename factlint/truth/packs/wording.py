"""What a rule says, in words."""

from __future__ import annotations

from factlint.truth.packs.model import PYTHON, InForce, Pack, PackRule, Status

_VERDICTS: dict[Status, str] = {
    "removed": "was removed in {}",
    "ignored": "is ignored since {}",
    "deprecated": "is deprecated since {}",
    "review": "needs a second look since {}",
}


def advice(each: InForce, old: str, owner: str = "") -> str:
    """A finding's message: the fault, the repair and the reason."""
    rule = each.rule
    said = f"{subject_of(rule, old, owner)} {verdict(each.pack, rule, each.status)}"
    if new := replacement(rule, old):
        said += f"; use {new}"
    return f"{said}. {rule.reason}" if rule.reason else said


def subject_of(rule: PackRule, old: str, owner: str = "") -> str:
    subject = rule.subject
    if rule.what:
        return rule.what.replace("{name}", old)
    if subject.kind in ("keyword", "key"):
        value = "this value for " if subject.pattern else ""
        return f"{value}the {subject.kind} {old}" + (f" of {owner}" if owner else "")
    if subject.kind == "pattern":
        return "this code"
    return f"this call of {old}" if subject.pattern else old


def verdict(pack: Pack, rule: PackRule, status: Status) -> str:
    if status != "forbidden":
        package = "Python" if pack.package == PYTHON else pack.package
        return _VERDICTS[status].format(f"{package} {rule.since[status]}")
    if rule.requires:
        needs = (
            f"{n.kind} {name}".removeprefix("name ").strip() + f" in the same {n.within}"
            for n in rule.requires
            for name in n.names
        )
        return f"needs {' or '.join(needs)}"
    source = pack.path if rule.subject.kind == "spelling" else pack.name
    return f"is ruled out by {source}"


def replacement(rule: PackRule, old: str) -> str:
    return rule.subject.names[old].removeprefix("builtins.")
