"""factlint's GitHub workflow."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from factlint.errors import UsageError
from factlint.installation import Source
from factlint.setup.documents import template
from factlint.setup.pipelines import advice, job_values, shared

_FILE = ".github/workflows/factlint.yml"
_SIGNATURE = b"# Written by `factlint init github`."


def install(root: Path, source: Source | None) -> Iterator[str]:
    path = root / _FILE
    if path.exists():
        yield f"{_FILE} already exists, and was left as it is."
        return
    url = shared(source)
    text = template(
        "github.yml",
        source=json.dumps(url.requirement) if url else "${{ vars.FACTLINT_SOURCE }}",
        **job_values(root, indent=10),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    yield f"Wrote {_FILE}."
    yield from advice(source, "the repository's Actions variables")


def remove(root: Path) -> Iterator[str]:
    path = root / _FILE
    if not path.exists():
        yield f"There is no {_FILE}."
    elif _SIGNATURE in path.read_bytes():
        path.unlink()
        yield f"Deleted {_FILE}."
    else:
        raise UsageError(f"{_FILE} was left alone: factlint did not write it")
