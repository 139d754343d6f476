"""Markdown: its links and commands, and all that instruction files state."""

from .commands import documented_commands
from .examples import stale_examples
from .links import broken_links
from .named_paths import stale_paths, stale_trees
from .navigation import missing_pages
from .symbols import stale_symbols
from .values import stale_values
from .versions import stale_versions

__all__ = [
    "broken_links",
    "documented_commands",
    "missing_pages",
    "stale_examples",
    "stale_paths",
    "stale_symbols",
    "stale_trees",
    "stale_values",
    "stale_versions",
]
