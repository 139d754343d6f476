"""The log of factlint's own failures."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable

from factlint.installation import version
from factlint.storage import cache_folder, write_whole
from factlint.truth.secrets import masked

# An exception's message can quote a file, so it is kept only for those that speak of code.
_TRACEBACK = re.compile(
    r"(?m)^.*Traceback \(most recent call last\):\n(?: .*\n)+"
    r"(?:(?:(?:Import|ModuleNotFound|Attribute|Name|Type|OS)Error|[\w.]*ToolFailure): .*|[\w.]+)"
)


def logged(traces: Iterable[str]) -> str:
    """Keep the details for a bug report. Returns where they are or, failing that, the details."""
    header = f"factlint {version()}, Python {sys.version}, {sys.platform}"
    details = masked("\n\n".join([header, *_TRACEBACK.findall("\n".join(traces))]))
    log = cache_folder("failure.log")
    try:
        write_whole(log, details.encode(errors="backslashreplace"))
    except OSError:
        return details
    return f"the details are in {log}"
