"""The log of factlint's own failures."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from factlint.installation import version
from factlint.storage import cache_folder, write_whole
from factlint.truth.secrets import masked


def logged(traces: Iterable[str]) -> str:
    """Keep the details for a bug report. Returns where they are or, failing that, the details."""
    header = f"factlint {version()}, Python {sys.version}, {sys.platform}"
    details = masked("\n".join([header, *traces]))
    log = cache_folder("failure.log")
    try:
        write_whole(log, details.encode(errors="backslashreplace"))
    except OSError:
        return details
    return f"the details are in {log}"
