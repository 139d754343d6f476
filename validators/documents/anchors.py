"""The anchors that a Markdown file offers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from factlint.api import Edit, File, Unreadable, Withdrawn
from factlint.api.instructions import markdown

MARKDOWN_SUFFIXES = (".md", ".markdown")
# `{#id}` as attribute lists write it, and `(id)=` or `:name: id` as MyST does.
_EXPLICIT = re.compile(r"(?m)\{[^{}\n]*?#([\w.:-]+)[^{}\n]*\}|^\((\S+)\)=|^[ \t]*:name: (\S+)")
_MAY_ANCHOR = re.compile(r"(?m)^(?:.*(?:# |\{:? ?#|\bid=|\bname[=:]|\)=|<h\d).*|.+\n[=-]+$)")
_ATTRIBUTES = re.compile(r"\s*\{[:\s]*[#.][^{}]*\}$")
# A site generator pulls in text, and with it headings, that the file does not hold.
_PULLS_IN = re.compile(
    r"(?m)^[ \t]*(:::|--8<--|\{!|\{%|\{\{|===|!!!|\?\?\?|```\{|<!--\s*(include|\[\[\[)|import )"
)
_BUILT_IN = re.compile(
    r"(?i)|top|readme(-ov-file)?|L\d+(C\d+)?(-L\d+(C\d+)?)?|fn(ref)?[:-].*|[:/!].*"
)


def _slug(heading: str) -> str:
    """As GitHub makes it."""
    kept = (c for c in heading.lower() if c in "-_ " or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def anchors(file: File) -> dict[str, int | None]:
    """Each with its heading's line."""
    document = markdown(file)
    explicit = ("".join(groups) for groups in _EXPLICIT.findall(file.text))
    found: dict[str, int | None] = dict.fromkeys([*document.html_ids, *explicit])
    seen: Counter[str] = Counter()
    for heading in document.headings:
        for name in {_slug(heading.text), _slug(_ATTRIBUTES.sub("", heading.text))}:
            found[f"{name}-{seen[name]}" if seen[name] else name] = heading.line
            seen[name] += 1
    for text in re.findall(r"(?is)<h[1-6][^>]*>(.{1,300}?)</h", file.text):
        found[_slug(re.sub(r"<[^>]*>", "", text).strip())] = None
    return found


def lacks_anchor(file: File, anchor: str, on_site: bool) -> bool:
    """Renderers differ in the hyphens that they keep, and site generators in all punctuation."""
    if _BUILT_IN.fullmatch(anchor) or (on_site and _PULLS_IN.search(file.text)):
        return False
    spelling = _letters if on_site else _hyphenated
    wanted = spelling(anchor.removeprefix("user-content-"))
    return bool(wanted) and all(spelling(name) != wanted for name in file.derive(anchors))


def _hyphenated(anchor: str) -> str:
    return re.sub("-+", "-", anchor.lower().replace("\ufe0f", "")).strip("-")


def _letters(anchor: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", anchor.lower()))


def removed_anchors(edit: Edit) -> Iterator[Withdrawn]:
    if not (edit.before and edit.after and edit.path.endswith(MARKDOWN_SUFFIXES)):
        return
    try:
        # Parsing both versions is slow, and most edits leave every heading alone.
        then, now = (Counter(_MAY_ANCHOR.findall(f.text)) for f in (edit.before, edit.after))
        if not then - now:
            return
        before, after = edit.before.derive(anchors), edit.after.derive(anchors)
    except Unreadable:
        return
    for name in before.keys() - after.keys():
        # A link spells other scripts in percent signs, so look for the file's name instead.
        yield Withdrawn(name if name and name.isascii() else edit.after.name, before[name])
