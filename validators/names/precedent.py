"""Claims that the project already made again and again before the change.

Code that has stood in several places mostly works, by some means that cannot be read. An agent that
follows its example is told of the doubt, and is not blocked.
"""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace

from factlint.api import Absent, Finding, Truth, fact
from factlint.api.history import before_change
from factlint.api.python import PythonSource, purpose_of, sources_at

# The answers to a file's claims of one name, on a receiver or callee of one name.
Lookup = Callable[[Truth, PythonSource, str, str], Iterable[object]]
_ENOUGH = 3
_MAX_FILES = 6


def tempered(
    truth: Truth, finding: Finding, absent: Absent, lookup: Lookup, subject: str, spelling: str
) -> Finding:
    """`subject` names the receiver or the callee, and `spelling` is text that each use has."""
    # The present tree is asked first, since searching the earlier one costs all that has changed.
    if sum(_spelled(truth, subject, finding.claim, spelling).values()) < _ENOUGH or not any(
        before_change(truth, _is_usual, lookup, absent.owner, subject, finding.claim, spelling)
    ):
        return finding
    message = f"{finding.message}, although the project already relies on it elsewhere"
    return replace(finding, severity="warning", message=message)


@fact
def _is_usual(
    truth: Truth, lookup: Lookup, owner: str, subject: str, name: str, spelling: str
) -> bool:
    counts = _spelled(truth, subject, name, spelling)
    if sum(counts.values()) < _ENOUGH:
        return False
    sources = sources_at(truth, sorted(counts, key=lambda path: (-counts[path], path))[:_MAX_FILES])
    answers = (answer for source in sources for answer in lookup(truth, source, subject, name))
    alike = (answer for answer in answers if isinstance(answer, Absent) and answer.owner == owner)
    return len(list(itertools.islice(alike, _ENOUGH))) == _ENOUGH


def _spelled(truth: Truth, subject: str, name: str, spelling: str) -> dict[str, int]:
    """How often each file has the text."""
    return {
        path: text.count(spelling)
        for path, text in truth.texts_mentioning(f"{subject} {name}")
        if path.endswith(".py") and spelling in text and purpose_of(truth, path) != "data"
    }
