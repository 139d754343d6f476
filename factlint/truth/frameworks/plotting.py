"""The short getters and setters that matplotlib makes from its tables of aliases."""

from __future__ import annotations

import re

from factlint.truth.python.words.installed_words import installed_words
from factlint.truth.tree import fact
from factlint.truth.truth import Truth

_ALIAS_TABLE = re.compile(rb"define_aliases\(\{(.*?)\}", re.DOTALL)


def is_artist_alias(truth: Truth, name: str) -> bool:
    verb, _, alias = name.partition("_")
    return verb in ("get", "set") and alias in _aliases(truth)


@fact
def _aliases(truth: Truth) -> frozenset[str]:
    words = installed_words(truth)
    sources = (
        words.sources_holding("matplotlib", "define_aliases")
        if "matplotlib" in words.places
        else ()
    )
    tables = b" ".join(table for _, data in sources for table in _ALIAS_TABLE.findall(data))
    return frozenset(re.findall(r"\w+", tables.decode(errors="replace")))
