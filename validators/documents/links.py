"""Links to files and headings that do not exist."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from factlint.api import (
    Absent,
    Edit,
    Evidence,
    File,
    Finding,
    Rule,
    Truth,
    Unreadable,
    Withdrawn,
    absences,
    join,
    name_of,
    nearest,
    relative_to,
    removed_paths,
    validator,
)
from factlint.api.history import first_removal
from factlint.api.instructions import (
    INSTRUCTION_FILES,
    MARKDOWN_FILES,
    Piece,
    governed_folder,
    markdown,
)

from .anchors import MARKDOWN_SUFFIXES, anchors, lacks_anchor, removed_anchors
from .pages import Page, is_served, page_kind

BROKEN_LINK = Rule(
    "broken-link",
    "A Markdown link to a file or heading that does not exist",
    """\
Checks relative links and images, in Markdown or HTML, their `#anchors` into Markdown files, the
`@path` imports of instruction files, and the `nav` of `mkdocs.yml`. Letter case counts.

```markdown
See the [setup guide](docs/setup.md#database).  <!-- the page is docs/install.md -->
```

Link to the real file or heading.

It follows no web address. On a generated site (MkDocs, Sphinx, Docusaurus...) a link may be the
address of a page, so only links to Markdown files and images are checked there, and anchors only
in pages that pull in no other text. Changelogs, plans, fixtures and git-ignored targets pass.
""",
)

_NOT_A_PATH = re.compile(
    r"[A-Za-z][\w+.-]*:|//|www\.|~|.*([{}<>$*|\\@]|\.\.\.|path/to/)|[A-Z]+_[A-Z_]+/"
)
# Spares parsing a page whose links all lead to the web.
_MAY_LINK = re.compile(r"""(?:\][(:] *|(?:href|src)=["']?)(?![ "']|https?:)|(?<!\S)@\S+\.\w""")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.(?:mdc?|txt|json|toml|ya?ml|py))(?![\w/-])")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_ADDRESSES = ("", ".html", ".htm", ".php", ".com", ".org", ".io", ".net", ".dev")
_SCRIPTS = (".py", ".sh", "Makefile")
_TASK_FILES = (".yml", ".yaml", ".toml", "justfile", "tox.ini")
_STEPS = ("*.sh", "Makefile", "justfile", ".github/workflows/*")
_COPIES_PAGES = re.compile(r"\b(cp|ln|in) (-\w+ )*(\./|\.\./)?\*\.md\b")
_LOCALE = re.compile(r"(^|/)[a-z]{2}([-_][A-Za-z]{2,4})?/|\.[a-z]{2}([-_][A-Za-z]{2,4})?\.md$")


def removed_encoded_paths(edit: Edit) -> Iterator[Withdrawn]:
    """`a b.md` is linked to as `a%20b.md`, which spells other words."""
    for withdrawn in removed_paths(edit):
        if quote(withdrawn.word) != withdrawn.word:
            yield from (Withdrawn(quote(withdrawn.word, safe)) for safe in ("", "()"))


@validator(
    BROKEN_LINK,
    files=[*MARKDOWN_FILES, *INSTRUCTION_FILES],
    stranded_by=[removed_paths, removed_encoded_paths, removed_anchors],
)
def broken_links(file: File, truth: Truth) -> Iterator[Finding]:
    if not _MAY_LINK.search(file.text) or not (page := page_kind(truth, file)):
        return
    for link in [*markdown(file).links, *(_imports(file) if page == "instructions" else ())]:
        address, _, anchor = link.text.removeprefix("mdc:").partition("#")
        target = unquote(address.partition("?")[0])
        if _NOT_A_PATH.match(target):
            continue
        paths = _readings(file, page, target) if target else [file.path]
        if absent := absences(truth, paths):
            yield from _missing(truth, file, page, link, target, absent)
        elif anchor and (real := next(filter(None, map(truth.file, paths)), None)):
            yield from _missing_anchor(truth, real, page, link, unquote(anchor))


def _imports(file: File) -> Iterator[Piece]:
    for piece in (piece for passage in markdown(file).passages for piece in passage.prose):
        for found in _IMPORT.finditer(piece.text):
            yield Piece(found[1], file.find(found[1], piece.span.line, piece.span.column))


def _readings(file: File, page: Page, target: str) -> list[str]:
    """The paths that a link may mean, the likeliest first."""
    if target.startswith("/"):
        return [join(target.lstrip("/"))]
    paths = [join(file.folder, target)]
    # `guide.md` is served as `guide/`, and a browser starts from there.
    if page == "site" and is_served(file.path):
        paths.append(join(posixpath.splitext(file.path)[0], target))
    # An agent reads a path from the folder that it works in.
    if page == "instructions" and not target.startswith("../"):
        paths += [join(governed_folder(file.path), target), join(target)]
    return list(dict.fromkeys(paths))


def _missing(
    truth: Truth, file: File, page: Page, link: Piece, target: str, readings: list[Absent]
) -> Iterator[Finding]:
    absent = next((absent for absent in readings if absent.alternatives), readings[0])
    is_address = posixpath.splitext(target)[1] in _ADDRESSES
    if page == "site" and (is_address or site_may_have(truth, file, absent.name)):
        return
    if target.startswith("/") and (page not in ("forge", "instructions") or not absent.owner):
        return
    removal = first_removal(truth, (reading.name for reading in readings))
    if not removal and not _is_meant_as_file(page, target, absent):
        return
    real = dict.fromkeys([*([removal.successor] if removal else []), *absent.alternatives])
    suggestions = [relative_to(file.folder, path) for path in real if path]
    evidence = [*absent.evidence, *([removal.evidence()] if removal else [])]
    message = f"the link leads to {absent.name}, which does not exist"
    yield BROKEN_LINK.at(link.span, target, message, evidence, suggestions)


def _is_meant_as_file(page: Page, target: str, absent: Absent) -> bool:
    suffix = posixpath.splitext(target)[1].lower()
    if page == "site":
        return suffix in (*MARKDOWN_SUFFIXES, *_IMAGES)
    if suffix not in _ADDRESSES:
        return True
    # `[text](url)` shows the syntax, and a folder may be a page of some site.
    is_in_tree = bool(absent.alternatives or absent.owner) and "/" in target
    return page != "other" and (is_in_tree or (target.isupper() and bool(absent.alternatives)))


def site_may_have(truth: Truth, file: File, path: str) -> bool:
    """Sites serve assets from elsewhere, fall back to another language, and generate pages."""
    name = name_of(path)
    is_asset = not name.endswith(MARKDOWN_SUFFIXES)
    if (is_asset or _LOCALE.search(file.path)) and truth.paths(name):
        return True
    if any(truth.kind(f"{path.rpartition('.')[0]}.{end}") for end in ("ipynb", "rst", "mdx", "py")):
        return True
    if truth.kind(name) and any(_COPIES_PAGES.search(truth.text(p)) for p in truth.paths(*_STEPS)):
        return True
    spelled = rf"[\"'/ ]{re.escape(name)}([\"'\n]|$)"
    # Settings files also list pages, so only a command there counts.
    makers = {_SCRIPTS: spelled, _TASK_FILES: rf"(\b(cp|mv|ln|tee)\b|\s>| -o\b).*{spelled}"}
    return any(
        other.endswith(kinds) and re.search(pattern, truth.text(other))
        for other in truth.mentioning(name)
        for kinds, pattern in makers.items()
    )


def _missing_anchor(
    truth: Truth, target: File, page: Page, link: Piece, anchor: str
) -> Iterator[Finding]:
    if not target.name.endswith(MARKDOWN_SUFFIXES) or re.search(r"[{}<>$=&]", anchor):
        return
    on_site = page == "site" or page_kind(truth, target) in ("site", "other")
    try:
        if not lacks_anchor(target, anchor, on_site):
            return
    except Unreadable:
        return
    # A translation keeps the anchors of its original, and MyST's labels belong to no one page.
    if page == "site" and (_LOCALE.search(link.span.path) or _is_label(truth, anchor)):
        return
    # Badges use a link that leads nowhere to carry a tooltip.
    if f'href="#{anchor}" title=' in truth.text(link.span.path):
        return
    evidence = [Evidence(target.path, None, f"has no heading that gives #{anchor}")]
    close = [f"#{name}" for name in nearest(anchor, target.derive(anchors))]
    yield BROKEN_LINK.at(link.span, anchor, f"{target.path} has no #{anchor}", evidence, close)


def _is_label(truth: Truth, anchor: str) -> bool:
    pages = (path for path in truth.mentioning(anchor) if path.endswith((".md", ".rst")))
    labels = (f"({anchor})=", f".. _{anchor}:")
    return any(label in truth.text(page) for page in pages for label in labels)
