"""The packs and rules that a user names."""

from __future__ import annotations

from collections.abc import Sequence

from factlint.errors import UsageError
from factlint.model import selects
from factlint.nearest import did_you_mean
from factlint.truth.packs.model import FAMILY, Pack, PackRule


def full_name(typed: str) -> str:
    return f"{FAMILY}/{typed.removeprefix(f'{FAMILY}/')}"


def rules_named(packs: Sequence[Pack], typed: str) -> dict[Pack, tuple[PackRule, ...]]:
    """For `PACK` or `PACK/ID`, with or without the leading `migration/`."""
    name = full_name(typed)
    found = {pack: tuple(r for r in pack.rules if selects(name, r.name)) for pack in packs}
    if any(found.values()):
        return {pack: rules for pack, rules in found.items() if rules}
    short = name.removeprefix(f"{FAMILY}/")
    known = [rule.name.removeprefix(f"{FAMILY}/") for pack in packs for rule in pack.rules]
    names = known if "/" in short else [pack.name for pack in packs]
    hint = did_you_mean(short, names, "`factlint rules list` shows them")
    raise UsageError(f"there is no pack or rule named {typed}; {hint}")
