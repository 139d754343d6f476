"""Commands in instruction files and other Markdown."""

import re
from collections.abc import Iterator

from factlint.api import Absent, File, Finding, Present, Truth, fact, join, name_parts, validator
from factlint.api.history import before_change, path_removal
from factlint.api.instructions import INSTRUCTION_FILES, MARKDOWN_FILES
from factlint.api.paths import MISSING_PATH
from factlint.api.shell import COMMAND_FACTS, COMMAND_RULES, UNKNOWN_TARGET, Claim, false_claims

from .pages import Page, page_kind
from .scripts import claims_in

# A name that has one of these, or is made only of the general words, stands for the reader's own.
_MADE_UP = {"foo", "bar", "baz", "my", "your", "some", "something", "specific", "xxx", "xyz"}
_GENERAL = {
    *("x", "y", "a", "b", "name", "file", "filename", "module", "script", "example", "feature"),
    *("class", "method", "function", "func", "case", "target", "command", "task", "path", "dir"),
    *("package", "new", "other", "thing", "one", "single", "particular", "to", "of", "the"),
}
_GUIDE = re.compile(r"(?i)readme|contributing|develop|hacking")
_FOR_CONTRIBUTORS = re.compile(r"(?i)contributing|hacking")
_PROJECT_FILES = ("pyproject.toml", "package.json", "Makefile", "justfile", "manage.py")
_MAX_PROJECTS = 20


@validator(
    *COMMAND_RULES,
    files=[*MARKDOWN_FILES, *INSTRUCTION_FILES],
    mentions=["`", "~~~"],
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
        if any((claim.rule, claim.text) in true for true in earlier)
        or (is_guide and _is_fault(truth, file, page, claim))
    )


def _is_fault(truth: Truth, file: File, page: Page, claim: Claim) -> bool:
    assert isinstance(claim.answer, Absent)
    is_gone = claim.rule is MISSING_PATH and path_removal(truth, claim.answer.name)
    if _is_placeholder(claim) and not (is_gone and "/" in claim.text):
        return False
    projects = sorted({path.rpartition("/")[0] for path in truth.paths(*_PROJECT_FILES)})
    if (claim.rule, claim.text) in _true_claims(truth, file.path, tuple(projects[:_MAX_PROJECTS])):
        return False
    if page == "instructions":
        return True
    is_from_inside = claim.rule is MISSING_PATH and truth.paths(join(claim.text))
    return not is_from_inside and _is_about_this_project(claim, claim.answer, bool(is_gone))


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


def _is_placeholder(claim: Claim) -> bool:
    last = claim.text.rstrip("/").rpartition("/")[2]
    stem = last.partition(".")[0] if claim.rule is MISSING_PATH else last.rpartition(".")[2]
    words = set(name_parts(stem)) - {"test"}
    is_general = bool(words) and words <= _GENERAL
    is_shouted = stem.isupper() and stem == last
    return is_general or is_shouted or bool(_MADE_UP & set(name_parts(claim.text)))


@fact
def _true_claims(truth: Truth, path: str, elsewhere: tuple[str, ...]) -> frozenset[object]:
    file = truth.file(path)
    claims = claims_in(truth, file, elsewhere) if file else []
    return frozenset((c.rule, c.text) for c in claims if isinstance(c.answer, Present))
