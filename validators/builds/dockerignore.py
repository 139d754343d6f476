"""Docker's ignore files. Unlike git's, their patterns all start at the context's top."""

import contextlib
from collections.abc import Callable

from factlint.api import Evidence, File, Truth, folders_above, join

_Rule = tuple[int, str, Callable[[str], bool]]


def exclusion(truth: Truth, dockerfile: File, context: str, source: str) -> Evidence | None:
    """The line that keeps a file, or all of a folder, out of the context."""
    own = truth.file(f"{dockerfile.path}.dockerignore")
    file = own or truth.file(join(context, ".dockerignore"))
    if not file or not source or not (rule := _excluding(file, source)):
        return None
    folder = join(context, source)
    inner = (path for path in truth.paths(f"{folder}/*") if path.startswith(f"{folder}/"))
    if any(not _excluding(file, path[len(context) :].lstrip("/")) for path in inner):
        return None
    return Evidence(file.path, rule[0], f"excludes {rule[1]}")


def _excluding(file: File, path: str) -> _Rule | None:
    """The last rule that matches the path, or a folder above it, decides."""
    paths = [path, *folders_above(path)[:-1]]
    matching = (rule for rule in reversed(file.derive(_rules)) if any(map(rule[2], paths)))
    rule = next(matching, None)
    return None if rule is None or rule[1].startswith("!") else rule


def _rules(file: File) -> list[_Rule]:
    from pathspec import GitIgnoreSpec

    rules: list[_Rule] = []
    for number, line in enumerate(map(str.strip, file.lines), 1):
        pattern = join(line.removeprefix("!").strip().lstrip("/"))
        if pattern and not line.startswith("#"):
            with contextlib.suppress(ValueError):
                rules.append((number, line, GitIgnoreSpec.from_lines([f"/{pattern}"]).match_file))
    return rules
