"""The file patterns that validators use to name their files."""

from __future__ import annotations

import fnmatch
import functools
import re
from collections.abc import Callable


@functools.cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A pattern matches a file's name or, if it holds a slash, the end of its path."""
    by_name = _compile([pattern for pattern in patterns if "/" not in pattern])
    by_path = _compile([f"*/{pattern}" for pattern in patterns if "/" in pattern])

    # Many validators in a row ask about the same path.
    @functools.lru_cache(maxsize=1)
    def matches(path: str) -> bool:
        return bool(by_name(path.rpartition("/")[2]) or by_path(f"/{path}"))

    return matches


@functools.cache
def ignore_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """The patterns that users write, which follow `.gitignore`."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file


def _compile(patterns: list[str]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)").match
