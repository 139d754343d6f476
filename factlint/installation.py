"""Facts about this copy of factlint."""

from __future__ import annotations

import importlib.metadata
import json
from dataclasses import dataclass
from urllib.parse import urlsplit


def version() -> str:
    return importlib.metadata.version("factlint")


@dataclass(frozen=True)
class Source:
    """Where others can install factlint from."""

    # As pip takes it.
    requirement: str

    @property
    def git(self) -> tuple[str, str] | None:
        """The repository and the revision, if it names both."""
        parts = urlsplit(self.requirement.removeprefix("git+"))
        path, _, revision = parts.path.rpartition("@")
        if not (self.requirement.startswith("git+") and path and revision):
            return None
        return f"{parts.scheme}://{parts.netloc}{path}", revision

    @property
    def is_local(self) -> bool:
        return self.requirement.removeprefix("git+").startswith("file:")


def installed_from() -> Source | None:
    """The URL that the installer recorded. A name is no source: factlint is on no index."""
    record = importlib.metadata.distribution("factlint").read_text("direct_url.json")
    origin = json.loads(record or "{}")
    url = origin.get("url", "")
    if vcs := origin.get("vcs_info"):
        return Source(f"{vcs['vcs']}+{url}@{vcs['commit_id']}")
    return Source(url) if url and not url.startswith("file:") else None
