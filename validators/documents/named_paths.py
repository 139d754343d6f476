"""Paths in the prose of instruction files."""

import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Span,
    Truth,
    absences,
    folders_above,
    join,
    lookup_path,
    paths_ending,
    removed_paths,
    similarity,
    validator,
)
from factlint.api.history import (
    Removal,
    first_removal,
    is_spelled_elsewhere,
    path_removal,
    removed_paths_ending,
    rewritten_from,
    stood_around,
)
from factlint.api.instructions import INSTRUCTION_FILES, Passage, expand_braces, governed_folder

from .placeholders import is_lookalike, is_placeholder
from .staleness import STALE_INSTRUCTION, fences, gravity, line_at, passages
from .trees import drawn_paths

_PATH = re.compile(
    r"(?:\.{0,2}/)*(?P<path>[\w.@+-]+(?:/[\w.@+ -]+)*/?)(?:(?:::?|#)[\w:.()\[\]-]+)?"
)
# Without backticks, only a folder and a suffix make it plain that a path is meant.
_IN_PROSE = re.compile(r"(?<![\w/.:@<>{}*-])(?:[\w.-]+/)+[\w-]+\.[a-z]{1,5}(?![\w/*<{-])")
_MAX_LENGTH = 300
_VERY_CLOSE = 0.8


@validator(STALE_INSTRUCTION, files=INSTRUCTION_FILES, stranded_by=[removed_paths])
def stale_paths(file: File, truth: Truth) -> Iterator[Finding]:
    for passage in passages(truth, file):
        for written, span in _mentions(file, passage):
            if finding := _finding(truth, file, passage, written, span):
                yield finding


@validator(
    STALE_INSTRUCTION, files=INSTRUCTION_FILES, mentions=["─", "-- "], stranded_by=[removed_paths]
)
def stale_trees(file: File, truth: Truth) -> Iterator[Finding]:
    """A tree may be a plan or an example, so only an entry that was true while it stood counts."""
    for fence in fences(truth, file):
        gone: list[str] = []
        for drawn, span in drawn_paths(file, fence):
            paths = [*readings(file, drawn), *readings(file, drawn.partition("/")[2] or drawn)]
            if drawn.startswith(tuple(gone)) or any(map(truth.kind, paths)):
                continue
            absent = (path for path in paths if isinstance(lookup_path(truth, path), Absent))
            removal = first_removal(truth, absent)
            if removal and _stood_before(truth, file, span, removal):
                gone.append(f"{drawn}/")
                message = f"{removal.path} no longer exists"
                close = filter(None, [removal.successor])
                yield STALE_INSTRUCTION.at(span, removal.path, message, [removal.evidence()], close)


def _mentions(file: File, passage: Passage) -> Iterator[tuple[str, Span]]:
    # A link is checked as one, whatever its text says.
    linked = " ".join(link.text for link in passage.links)
    for piece in (piece for piece in passage.code if len(piece.text) <= _MAX_LENGTH):
        for text in expand_braces(piece.text.strip()):
            if (path := _path_in(text)) and path.strip("./") not in linked:
                yield path, piece.span
    for piece in passage.prose:
        if "/" not in piece.text:
            continue
        for found in _IN_PROSE.finditer(piece.text):
            if found[0] not in linked:
                yield found[0], file.find(found[0], piece.span.line, piece.span.column)


def _path_in(text: str) -> str | None:
    """Less any line number or test name. Of a glob or a placeholder, the folder before it."""
    if pattern := re.match(r"((?:[\w.-]+/)+)[^/\s]*[*<{]\S*$", text):
        return pattern[1]
    found = _PATH.fullmatch(text)
    if not found or "..." in text or not re.search(r"/|\.\w*[a-z]\w*$|[a-z]file$", found["path"]):
        return None
    return text[: found.end("path")].lstrip("/")


def readings(file: File, written: str) -> list[str]:
    """The repository paths that a path in an instruction file may mean."""
    home = governed_folder(file.path)
    folders = [home, *folders_above(home), *([file.folder] if written.startswith(".") else [])]
    paths = dict.fromkeys(join(folder, written) for folder in folders)
    return [path for path in paths if not path.startswith("../")]


def files_meant(truth: Truth, file: File, written: str) -> list[File]:
    """The files that a mention names: from a folder above, or else by the end of their paths."""
    exact = list(filter(None, map(truth.file, readings(file, written))))
    return exact[:1] or list(filter(None, map(truth.file, paths_ending(truth, join(written)))))


def _finding(
    truth: Truth, file: File, passage: Passage, written: str, span: Span
) -> Finding | None:
    paths, tail = readings(file, written), join(written)
    if not paths or any(map(truth.kind, paths)):
        return None
    removal = first_removal(truth, paths)
    is_specific = "/" in tail
    if paths_ending(truth, tail) or truth.paths(f"{tail}/*"):
        # It may be written from some other folder, unless it was once right as it stands.
        if not (removal and is_specific and _stood_before(truth, file, span, removal)):
            return None
    elif not removal:
        earlier = filter(None, (path_removal(truth, p) for p in removed_paths_ending(truth, tail)))
        removal = next((r for r in earlier if _stood_before(truth, file, span, r)), None)
    missing = absences(truth, [removal.path] if removal else paths)
    if not missing:
        return None
    absent = max(missing, key=lambda absent: bool(absent.alternatives))
    if removal:
        return _gone(truth, file, passage, written, span, removal, absent)
    if is_placeholder(written, is_path=True):
        return None
    if real := _rewritten_path(truth, file, written, span):
        message = f"{written} does not exist; this line named {real}, which does"
        return STALE_INSTRUCTION.at(span, written, message, absent.evidence, [real], "warning")
    close = [path for path in absent.alternatives if similarity(absent.name, path) >= _VERY_CLOSE]
    # A path may start with the name of the checkout's own folder.
    is_from_outside = not truth.kind(tail.partition("/")[0]) and truth.kind(tail.partition("/")[2])
    if not close or not is_specific or is_from_outside or any(p in passage.text for p in close):
        return None
    message = f"{written} does not exist"
    return STALE_INSTRUCTION.at(span, written, message, absent.evidence, close, "warning")


def _rewritten_path(truth: Truth, file: File, written: str, span: Span) -> str | None:
    """The real path that the same sentence named, if the change only made it into a lookalike."""
    for old in filter(None, map(_path_in, rewritten_from(truth, file, span))):
        is_real = files_meant(truth, file, old) or any(map(truth.kind, readings(file, old)))
        if is_real and is_lookalike(written, old):
            return None if is_spelled_elsewhere(truth, span, join(written)) else old
    return None


def _stood_before(truth: Truth, file: File, span: Span, removal: Removal) -> bool:
    return stood_around(truth, removal, file.path, line_at(file, span))[0]


def _gone(
    truth: Truth,
    file: File,
    passage: Passage,
    written: str,
    span: Span,
    removal: Removal,
    absent: Absent,
) -> Finding | None:
    is_stale = _stood_before(truth, file, span, removal)
    # A passage that names the new place too tells of the move.
    if removal.successor and removal.successor in passage.text and not is_stale:
        return None
    is_specific = "/" in join(written)
    if not (is_stale or is_specific or removal.successor):
        return None
    severity = gravity(truth, file, span, removal, is_specific)
    suggestions = filter(None, dict.fromkeys([removal.successor, *absent.alternatives]))
    message = f"{written} no longer exists"
    return STALE_INSTRUCTION.at(span, written, message, [removal.evidence()], suggestions, severity)
