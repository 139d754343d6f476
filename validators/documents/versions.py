"""The versions of libraries and of Python that instruction files state."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from factlint.api import (
    Evidence,
    File,
    Finding,
    Severity,
    Span,
    Truth,
    any_edit_of,
    fact,
    validator,
)
from factlint.api.dependencies import (
    LOCK_FILES,
    MANIFEST_FILES,
    allows,
    declarations,
    floor_of,
    locked_versions,
    normalise,
    numbers_in,
    version_of,
)
from factlint.api.history import while_it_stood
from factlint.api.instructions import INSTRUCTION_FILES

from .denials import denies
from .staleness import STALE_INSTRUCTION, line_at, passages

_STATED = re.compile(
    r"(?i)(?<![\w./-])(?P<name>[a-z][\w-]*)(?: ?(?P<sign>==|>=|~=|≥) ?| v?|: v?| \(v?)"
    r"(?P<version>\d{1,4}(?:\.\d{1,4}){0,3})(?P<open>\+|\.x|\.\*)?(?![\w%]|[.-]\d)"
)
# After these, a version dates an event, and stays true.
_DATING = re.compile(
    r"(?i)\b(?:since|as of|before|until|prior to|(?:upgraded|migrated|moved|ported) from"
    r"|(?:added|introduced|became|fixed|removed|deprecated|landed)\b[^.]{0,40} in) $"
)


@dataclass(frozen=True)
class StatedVersion:
    version: tuple[int, ...]
    # `3.10+` and `>=3.10` state a floor.
    is_floor: bool
    written: str
    span: Span


@dataclass(frozen=True)
class Actual:
    # The release in use, if one is known.
    release: str
    declared: str
    evidence: Evidence


@validator(
    STALE_INSTRUCTION,
    files=INSTRUCTION_FILES,
    stranded_by=[any_edit_of(*MANIFEST_FILES, *LOCK_FILES)],
)
def stale_versions(file: File, truth: Truth) -> Iterator[Finding]:
    for name, statements in _statements(truth, file).items():
        if not (actual := _actual(truth, name, file.path)):
            continue
        true_lines = {stated.span.line for stated in statements if _agrees(stated, actual)}
        # Beside the right version, another is a contrast.
        false = [stated for stated in statements if stated.span.line not in true_lines]
        stale = [stated for stated in false if _was_true(truth, file, name, stated)]
        # In "Django 40 times" the number is no version.
        doubtful = [s for s in false if not true_lines and (s.version[1:] or s.version[0] < 10)]
        # "On httpx 0.20+" is a remark on a range, and the project is in it.
        doubtful = [
            s for s in doubtful if not (s.is_floor and s.version <= _padded(actual.release))
        ]
        severity: Severity = "error" if stale else "warning"
        for stated in stale or doubtful:
            real = actual.release or actual.declared
            message = f"the project has {name} {real}, not {stated.written}"
            yield STALE_INSTRUCTION.at(
                stated.span, stated.written, message, [actual.evidence], [real], severity
            )


def _was_true(truth: Truth, file: File, name: str, stated: StatedVersion) -> bool:
    line = line_at(file, stated.span)
    earlier = while_it_stood(truth, file.path, line, _recorded, name, file.path)
    return any(then and _agrees(stated, then, strictly=True) for then in earlier)


def _statements(truth: Truth, file: File) -> dict[str, list[StatedVersion]]:
    by_name = defaultdict(list)
    for passage in passages(truth, file):
        for found in _STATED.finditer(passage.text):
            after = re.sub(r"^(?:(?:,| and| or)+ [\d.]+\d)*", "", passage.text[found.end() :])
            before = passage.text[: found.start()]
            if denies(before, after) or _DATING.search(before[-80:]):
                continue
            version = tuple(map(int, found["version"].split(".")))
            is_floor = found["sign"] in (">=", "≥", "~=") or found["open"] == "+"
            start = file.find(found["name"], passage.line)
            span = file.find(found["version"], start.line, start.end_column)
            by_name[normalise(found["name"])].append(
                StatedVersion(version, is_floor, found[0], span)
            )
    return by_name


def _actual(truth: Truth, name: str, path: str) -> Actual | None:
    """What the repository records or, where that leaves a choice, what is installed."""
    recorded = _recorded(truth, name, path)
    known = version_of(truth, name, path) if recorded and not recorded.release else None
    if (
        recorded
        and known
        and known.source == "installed"
        and allows(recorded.declared, known.version)
    ):
        return Actual(known.version, recorded.declared, known.evidence)
    return recorded


@fact
def _recorded(truth: Truth, name: str, path: str) -> Actual | None:
    """What the repository's own files say of a direct dependency, or of Python."""
    declared = declarations(truth, path)
    if name == "python" and (required := declared.requires_python):
        note = f"requires Python {required.text}"
        return Actual("", required.text, Evidence.at(required.span, note))
    needs = sorted(
        declared.named(name), key=lambda need: (need.role != "runtime", not need.specifier)
    )
    if not needs:
        return None
    specifier, place = needs[0].specifier, needs[0].span
    actual = Actual("", specifier, Evidence.at(place, f"declares {name}{specifier}"))
    pin = locked_versions(truth, path).get(name)
    if pin and pin.version and allows(actual.declared, pin.version):
        return Actual(pin.version, specifier, Evidence(pin.path, pin.line, f"locks {pin.version}"))
    return actual


def _agrees(stated: StatedVersion, actual: Actual, strictly: bool = False) -> bool:
    """A version is rightly stated as the one in use or as the lowest allowed."""
    length = len(stated.version)
    floor, release = (_padded(v)[:length] for v in (floor_of(actual.declared), actual.release))
    if stated.version in (floor, release if actual.release else None):
        return True
    if strictly:
        return False
    if stated.is_floor:
        return stated.version > floor and (not actual.release or stated.version < release)
    text = ".".join(map(str, stated.version))
    return not actual.release and (
        allows(actual.declared, text) or allows(actual.declared, f"{text}.999")
    )


def _padded(version: str) -> tuple[int, ...]:
    return (*numbers_in(version), 0, 0, 0)
