"""Commands in instruction files and other Markdown."""

import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Truth, fact, join, validator
from factlint.api.history import before_change, is_spelled_elsewhere, path_removal, rewritten_from
from factlint.api.instructions import INSTRUCTION_FILES, MARKDOWN_FILES, markdown
from factlint.api.paths import MISSING_PATH
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    UNKNOWN_TARGET,
    Claim,
    false_claims,
    project_folders,
)

from .denials import is_supposed
from .pages import Page, page_kind
from .placeholders import is_lookalike, is_placeholder
from .scripts import claims_in

_GUIDE = re.compile(r"(?i)readme|contributing|develop|hacking")
_FOR_CONTRIBUTORS = re.compile(r"(?i)contributing|hacking")
_MAX_PROJECTS = 20


@validator(
    *COMMAND_RULES,
    files=[*MARKDOWN_FILES, *INSTRUCTION_FILES],
    mentions=["`", "~~~", "\n\n    "],
    stranded_by=COMMAND_FACTS,
)
def documented_commands(file: File, truth: Truth) -> Iterator[Finding]:
    if not (page := page_kind(truth, file)):
        return
    # Any other page's commands are mostly about its reader's project, unless they once ran here.
    guides = _FOR_CONTRIBUTORS if page in ("site", "other") else _GUIDE
    is_guide = page == "instructions" or bool(guides.match(file.name))
    if not is_guide and not any(before_change(truth, Truth.text, file.path)):
        return
    absent = [claim for claim in claims_in(truth, file) if isinstance(claim.answer, Absent)]
    earlier = before_change(truth, _true_claims, file.path, ()) if absent else ()
    yield from false_claims(
        claim
        for claim in absent
        if any(_was_true(truth, file, claim, true) for true in earlier)
        or (is_guide and _is_fault(truth, file, page, claim))
    )


def _is_fault(truth: Truth, file: File, page: Page, claim: Claim) -> bool:
    assert isinstance(claim.answer, Absent)
    is_gone = claim.rule is MISSING_PATH and path_removal(truth, claim.answer.name)
    if is_placeholder(claim.text, claim.rule is MISSING_PATH) and not (
        is_gone and "/" in claim.text
    ):
        return False
    if not is_gone and _is_only_supposed(file, claim):
        return False
    if claim.rule is not MISSING_PATH and _is_remarked_on(truth, claim.answer):
        return False
    projects = project_folders(truth)[:_MAX_PROJECTS]
    if (claim.rule, claim.text) in _true_claims(truth, file.path, projects):
        return False
    if page == "instructions":
        return True
    is_from_inside = claim.rule is MISSING_PATH and truth.paths(join(claim.text))
    return not is_from_inside and _is_about_this_project(claim, claim.answer, bool(is_gone))


def _is_only_supposed(file: File, claim: Claim) -> bool:
    """The command is given as an example, or the passage first asks for its script."""
    return any(
        is_supposed(passage, piece)
        for passage in markdown(file).passages
        if any(piece.span.overlaps(claim.span) for piece in passage.code)
        for piece in passage.code
        if piece.span.overlaps(claim.span) or piece.text == claim.text
    )


def _is_remarked_on(truth: Truth, absent: Absent) -> bool:
    """A file whose comments offer a name, or quote it, leaves it out on purpose."""
    name = re.escape(absent.name)
    return bool(re.search(rf"(?m)#.*`(\w+ )?{name}`|^ *# *{name}:$", truth.text(absent.owner)))


def _was_true(truth: Truth, file: File, claim: Claim, true: frozenset[object]) -> bool:
    """Whether the command ran before the change, or did with a lookalike in this name's place."""
    if (claim.rule, claim.text) in true:
        return True
    words = (word for old in rewritten_from(truth, file, claim.span) for word in old.split())
    return (
        any((claim.rule, word) in true and is_lookalike(claim.text, word) for word in words)
        and not is_placeholder(claim.text, claim.rule is MISSING_PATH)
        and not is_spelled_elsewhere(truth, claim.span, claim.text)
    )


def _is_about_this_project(claim: Claim, absent: Absent, is_gone: bool) -> bool:
    """A README also shows its readers what to run among their own files."""
    if claim.rule is MISSING_PATH:
        return "/" in claim.text.strip("./") and (is_gone or _has_likeness(claim, absent))
    return claim.rule is not UNKNOWN_TARGET or bool(absent.alternatives)


def _has_likeness(claim: Claim, absent: Absent) -> bool:
    """Whether the path leads into a real folder, or a script of its name is elsewhere."""
    is_script = claim.text.endswith((".py", ".sh"))
    leads_in = len(absent.owner) > len(absent.name) - len(claim.text.removeprefix("./"))
    return is_script and (leads_in or bool(absent.alternatives))


@fact
def _true_claims(truth: Truth, path: str, elsewhere: tuple[str, ...]) -> frozenset[object]:
    file = truth.file(path)
    claims = claims_in(truth, file, elsewhere) if file else []
    return frozenset((c.rule, c.text) for c in claims if isinstance(c.answer, Present))
