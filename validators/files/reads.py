"""Python that reads a path which is not there."""

import ast
import itertools
import posixpath
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    Edit,
    File,
    Finding,
    Severity,
    Span,
    Truth,
    Withdrawn,
    absences,
    folder_of,
    folders_above,
    is_sample,
    join,
    missing_names,
    name_of,
    removed_paths,
    similarity,
    validator,
)
from factlint.api.history import first_removal
from factlint.api.paths import MISSING_PATH, PathValue, path_values
from factlint.api.python import (
    PythonSource,
    conftest_paths,
    operands,
    python_source,
    sources_mentioning,
)

from .constants import changed_path_constants, path_constants
from .excuses import has_template, is_expected, is_written, may_be_made
from .uses import READING, Use, uses_in

# With one of these in the file, a relative path may lead anywhere.
_LEAVES_THE_FOLDER = re.compile(r"chdir|isolated_filesystem|pytester|testdir")
_FAKES_THE_DISK = re.compile(r"mock_open|pyfakefs|[\"']builtins\.open|\bfs\.create_file")
_PLACEHOLDER = re.compile(r"[*?{%<]|path[/_-]to[/_-]")
_IN_MANUAL = re.compile(r"(^|/)docs?(_src)?/(?!conf\.py)")
_CLOSE = 0.6
_MAX_READERS = 20


def removed_stems(edit: Edit) -> Iterator[Withdrawn]:
    """A deleted file's name without its suffix, which a loader may add."""
    stem, dot, suffix = name_of(edit.path).partition(".")
    if edit.after is None and stem and dot and suffix != "py":
        yield Withdrawn(stem, usage=rf"[\"'/]{re.escape(stem)}[\"']")


@validator(
    MISSING_PATH, files=["*.py"], stranded_by=[removed_paths, removed_stems, changed_path_constants]
)
def missing_files(file: File, truth: Truth) -> Iterator[Finding]:
    source = python_source(file)
    uses = list(uses_in(truth, source, READING, True))
    # A constant's path is claimed where it is spelled, whichever module reads it.
    for reader in _readers_of_missing_constants(truth, source):
        uses += [use for use in uses_in(truth, reader, READING) if _place(use).path == file.path]
    findings = (finding for use in uses if (finding := _finding(truth, use)))
    # One finding for each spelling of a path, the gravest.
    ordered = sorted(findings, key=lambda finding: finding.severity, reverse=True)
    yield from {(finding.span, finding.claim): finding for finding in ordered}.values()


def _readers_of_missing_constants(truth: Truth, source: PythonSource) -> list[PythonSource]:
    names = [
        name
        for name, value in source.file.derive(path_constants).items()
        if any(_absence(truth, path) for path in path_values(truth, source, value))
    ]
    readers = (other for other in sources_mentioning(truth, *names) if other is not source)
    return list(itertools.islice(readers, _MAX_READERS))


def _absence(truth: Truth, value: PathValue) -> Absent | None:
    """From the working directory that comes closest, if the path is missing from all of them."""
    projects = () if value.is_anchored else truth.paths("pyproject.toml", "setup.py", "manage.py")
    elsewhere = (join(folder_of(project), value.path) for project in projects)
    is_elsewhere = any(truth.kind(path) in ("file", "folder") for path in elsewhere)
    if is_elsewhere or _PLACEHOLDER.search(value.path):
        return None
    if not value.candidates or any(map(truth.kind, value.candidates)):
        return None
    return min(absences(truth, value.candidates), key=lambda a: len(missing_names(a)), default=None)


def _finding(truth: Truth, use: Use) -> Finding | None:
    value, (source, _) = use.value, use.sites[0]
    if not value.literal or not (absent := _absence(truth, value)):
        return None
    gap = missing_names(absent)[0]
    if _FAKES_THE_DISK.search(source.file.text):
        return None
    if not value.is_anchored and _changes_folder(truth, source):
        return None
    if any(has_template(truth, path) for path in value.candidates):
        return None
    removal = first_removal(truth, value.candidates)
    if is_expected(truth, use, gap, was_there=bool(removal)):
        return None
    severity = "error" if removal else _severity(truth, use, absent)
    if not severity or is_written(truth, source, value.path, gap):
        return None
    if not removal and may_be_made(truth, source, value.path, gap):
        return None
    where = "" if value.is_anchored else " in the repository's root or any folder above this file"
    evidence = [*absent.evidence, *([removal.evidence()] if removal else [])]
    suggestions = dict.fromkeys([removal.successor if removal else "", *absent.alternatives])
    message = f"{value.path} does not exist{where}"
    return MISSING_PATH.at(
        _place(use), value.path, message, evidence, filter(None, suggestions), severity
    )


def _severity(truth: Truth, use: Use, absent: Absent) -> Severity | None:
    """For a path that the repository never had."""
    value, reader = use.value, use.sites[0][0].path
    has_twin = any(_is_twin(absent.name, other) for other in absent.alternatives)
    if value.is_default and use.access.way == "read" and "/" in value.path:
        has_twin |= _has_kin(truth, absent.name)
    if value.is_default or use.access.way == "seek":
        return "error" if has_twin and (value.is_anchored or not _travels(truth, reader)) else None
    if value.is_anchored or not _travels(truth, reader):
        # A manual's listing may leave a file for its reader to write.
        return "warning" if _IN_MANUAL.search(reader) and not has_twin else "error"
    is_rooted = len(absent.owner) > len(absent.name) - len(value.path)
    if is_sample(reader):
        return "error" if is_rooted and has_twin else None
    return "error" if is_rooted or has_twin else "warning"


def _is_twin(path: str, other: str) -> bool:
    name, other_name = name_of(path), name_of(other)
    # `.env.local` is laid over `.env`, and is no guess at its name.
    is_local = name != other_name and name.replace(".local", "") == other_name
    is_overlay = is_local or name.startswith(f"{other_name}.")
    return not is_overlay and similarity(name, other_name) >= _CLOSE


def _has_kin(truth: Truth, path: str) -> bool:
    """Whether the path's folder is where the project keeps files of its kind."""
    folder, _, name = path.rpartition("/")
    suffix = posixpath.splitext(name)[1]
    return bool(suffix) and any(other.endswith(suffix) for other in truth.children(folder))


def _travels(truth: Truth, path: str) -> bool:
    """Whether the code is run from other people's folders: a sample, or in a built package."""
    if is_sample(path):
        return True
    if not truth.kind(join(folder_of(path), "__init__.py")):
        return False
    for folder in folders_above(path):
        is_built = "[build-system]" in truth.text(join(folder, "pyproject.toml"))
        if is_built or truth.kind(join(folder, "setup.py")):
            return True
    return False


def _changes_folder(truth: Truth, source: PythonSource) -> bool:
    fixtures = map(truth.file, conftest_paths(source.path))
    files = [source.file, *(filter(None, fixtures) if is_sample(source.path) else ())]
    return any(_LEAVES_THE_FOLDER.search(file.text) for file in files)


def _place(use: Use) -> Span:
    """Where the path's end is spelled or, if a called function completes it, at the argument."""
    literal, (source, call) = use.value.literal, use.sites[0]
    is_inner = literal and any(
        function.node in literal.source.ancestors(literal.node) for _, _, function in use.calls
    )
    if literal and not is_inner:
        return literal.source.span(literal.node)
    strings = (value for value in operands(call) if isinstance(value, ast.Constant))
    return source.span(next(strings, call))
