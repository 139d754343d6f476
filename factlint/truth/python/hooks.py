"""Works out whether a `__getattr__` can serve a name."""

from __future__ import annotations

from factlint.truth.python.definitions import Definition
from factlint.truth.truth import Truth


def hook_may_serve(truth: Truth, hook: Definition, name: str) -> bool:
    return True
