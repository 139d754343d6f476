"""Files that no snapshot holds: factlint's caches and scratch files, and other tools' settings."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import platformdirs
import tomli

from factlint.privacy import is_private


def cache_folder(*parts: str) -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or platformdirs.user_cache_dir()
    return Path(home, "factlint", *parts)


def text_on_disk(path: str | Path) -> str:
    """Another tool's small file, which no snapshot holds; nothing if there is none."""
    try:
        return Path(path).read_text("utf-8-sig", "replace") if os.path.isfile(path) else ""
    except OSError:
        return ""


def toml_on_disk(path: str | Path) -> dict[str, Any]:
    """Empty if the file is missing or malformed."""
    try:
        return tomli.loads(text_on_disk(path))
    except (ValueError, RecursionError):
        return {}


def write_whole(path: Path, data: bytes) -> None:
    """Publish a private file only once it is complete."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
        os.replace(draft, path)
    except OSError:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A private folder that lasts for one process. It works where the cache is read-only."""
    return tempfile.TemporaryDirectory(
        prefix=f"factlint-{os.getpid()}-", ignore_cleanup_errors=True
    )


def prune_scratch_folders() -> None:
    """Delete the user's scratch folders whose process was killed. For POSIX systems."""
    for folder in Path(tempfile.gettempdir()).glob("factlint-*-*"):
        match = re.fullmatch(r"factlint-(\d+)-\w{8}", folder.name)
        if match and is_private(str(folder)):
            try:
                os.kill(int(match[1]), 0)
            except ProcessLookupError:
                shutil.rmtree(folder, ignore_errors=True)
            except (OSError, OverflowError):
                continue


def stamp(paths: Iterable[str]) -> tuple[tuple[int, int, int] | None, ...]:
    """A value that changes when one of the files does."""
    stamps: list[tuple[int, int, int] | None] = []
    for path in paths:
        try:
            status = os.stat(path)
            stamps.append((status.st_ino, status.st_size, status.st_ctime_ns))
        except (OSError, ValueError):
            stamps.append(None)
    return tuple(stamps)
