"""Where factlint keeps caches and scratch files. Nothing here is in the working tree."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import tempfile
from pathlib import Path

import platformdirs

from factlint.privacy import is_private


def cache_folder(*parts: str) -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or platformdirs.user_cache_dir()
    return Path(home, "factlint", *parts)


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
        if (match := re.fullmatch(r"factlint-(\d+)-\w{8}", folder.name)) and is_private(
            str(folder)
        ):
            try:
                os.kill(int(match[1]), 0)
            except ProcessLookupError:
                shutil.rmtree(folder, ignore_errors=True)
            except (OSError, OverflowError):
                continue
