"""Whether prose names something only to deny it, or without saying that it is there.

The phrases are narrow: "never commit without `make verify`" still claims the target.
"""

import re

from factlint.api.instructions import Passage, Piece

# Stands for each other code span, so that its dots end no sentence.
_CODE = "\0"
_MORE = rf"(?:{_CODE}(?:,? (?:or|and|nor)|,) )*"
_BEFORE = re.compile(
    r"(?i)(?:(?:\b(?:no|not|never|nor|neither|avoid|instead of|rather than|no longer|formerly"
    r"|previously|replaces|replaced|removed|deleted|dropped|used to be|once we add|will add"
    r"|todo:? add)|n['\u2019]t|\u274c)[:,]?"
    r"(?: (?:such|run|running|use|using|call|try|invoke|invent|have|need|needed|for|to|an?|the|any"
    r"|old|separate|target|command|script|python))*"
    r"|\bin (?!this|the (?:root|main|same|cloned))(?:the|your|a) [\w\0-]+ repo(?:sitory)?,? run)"
    rf" {_MORE}$"
)
_AFTER = re.compile(
    rf"(?i)(?:(?:,? (?:or|and)|,) {_CODE})*(?: (?:target|command|script)s?)?,? \(?(?:which |it )?"
    r"(?:(?:do(?:es)?(?: not|n['\u2019]t)|no longer) (?:exist|work)"
    r"|(?:is|are|was|were|ha(?:s|ve) been)(?: now)? (?:removed|deleted|dropped|renamed|replaced"
    r"|gone|no longer|not (?:a |available|defined|supported)))"
)
_SUPPOSING = re.compile(
    r"(?i)\b(?:such as|e\.g\.|for (?:example|instance)|if there is an?|(?:could|may|might) add"
    r"|(?:must|should) (?:implement|define|override)|(?:create|write|add)(?: an?| the)?)"
    rf"[:,]?(?: run)? {_MORE}$"
)
_UNSURE = re.compile(r"(?i)(?: target| script)?,? \(?if (?:it exists|present|available|defined)")
# A comment that heads a counter-example, and the commands under it.
COUNTER_EXAMPLE = (
    r"(?im)^[ \t]*# *(?:\u274c|(?:wrong|bad|incorrect|don't|do not|never)\b[ \w]{0,9}:?$).*"
    r"(?:\n[ \t]*[^#\s].*)*|^.*# *(?:\u274c|(?:wrong|bad|incorrect)\b).*"
)
_REACH = 120


def is_denied(passage: Passage, piece: Piece) -> bool:
    return denies(*_around(passage, piece))


def is_supposed(passage: Passage, piece: Piece) -> bool:
    """An example, a condition or a request. It need never have been true, and can go stale."""
    before, after = _around(passage, piece)
    return bool(_SUPPOSING.search(before[-_REACH:]) or _UNSURE.match(after))


def denies(before: str, after: str) -> bool:
    """Whether the words around a name deny it."""
    return bool(_BEFORE.search(before[-_REACH:]) or _AFTER.match(after[:_REACH]))


def _around(passage: Passage, piece: Piece) -> tuple[str, str]:
    parts, rest = [], passage.text
    for each in passage.code:
        prose, _, rest = rest.partition(each.text)
        parts.append(prose)
    index = passage.code.index(piece) + 1
    return _CODE.join(parts[:index]), _CODE.join([*parts[index:], rest])
