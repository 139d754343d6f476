"""The folder trees that documents draw, as the `tree` command does."""

import re
from collections.abc import Iterator

from factlint.api import File, Span
from factlint.api.instructions import Fence

_BRANCH = re.compile(r"[│|\s]*(?:[├└]─+|[|`+]--) ?")
_NAME = re.compile(r"[\w.@+/-]+(?=\s|$)")
# Stands for a folder whose name is a placeholder.
_UNNAMED = "..."


def drawn_paths(file: File, fence: Fence) -> Iterator[tuple[str, Span]]:
    """Each entry's path from the top of its tree, whose own name may be that of the checkout."""
    above: list[tuple[int, str]] = []
    for number, line in enumerate(fence.text.split("\n"), fence.line):
        branch = _BRANCH.match(line)
        if not branch and not line[:1].strip("│| \t"):
            continue
        depth = branch.end() if branch else 0
        name = _NAME.match(line, depth)
        above = [entry for entry in above if entry[0] < depth]
        above.append((depth, name[0].rstrip("/") if name else _UNNAMED))
        names = [name for _, name in above]
        if branch and _UNNAMED not in names:
            yield "/".join(names), file.find(names[-1], number)
