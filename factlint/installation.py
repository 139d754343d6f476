"""Facts about this copy of factlint."""

from __future__ import annotations

import importlib.metadata


def version() -> str:
    return importlib.metadata.version("factlint")
