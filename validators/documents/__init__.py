"""Markdown: its links and commands, and all that instruction files state."""

from .commands import documented_commands
from .links import broken_links
from .named_paths import stale_paths
from .symbols import stale_symbols
from .values import stale_values
from .versions import stale_versions

__all__ = [
    "broken_links",
    "documented_commands",
    "stale_paths",
    "stale_symbols",
    "stale_values",
    "stale_versions",
]
