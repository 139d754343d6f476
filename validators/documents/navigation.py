"""The pages that a MkDocs site's `nav` lists."""

import posixpath
import re
from collections.abc import Iterator

from factlint.api import (
    Absent,
    File,
    Finding,
    Truth,
    join,
    lookup_path,
    relative_to,
    removed_paths,
    validator,
)
from factlint.api.data import Node, document_at
from factlint.api.history import path_removal
from factlint.api.python import purpose_of

from .links import BROKEN_LINK, site_may_have

_PAGE = re.compile(r"(?!/)[^:*!{$#]+\.(md|markdown|ipynb)(?=#|$)")
# Any other plugin, like any hook, may add pages while the site is built.
_ADDS_NO_PAGES = re.compile(
    r"(material/)?(search|social|tags|offline|privacy|meta)|mkdocstrings|autorefs|redirects|minify"
    r"|git-.*|glightbox|macros|mike|mermaid2|section-index|include-markdown|markdown-exec"
)


@validator(BROKEN_LINK, files=["mkdocs.yml", "mkdocs.yaml"], stranded_by=[removed_paths])
def missing_pages(file: File, truth: Truth) -> Iterator[Finding]:
    root = document_at(truth, file.path) if purpose_of(truth, file.path) != "data" else None
    folder = _pages_folder(root) if root else None
    # A site in several languages keeps each page under other names.
    if root is None or folder is None or not truth.kind(folder) or "i18n" in _plugins(root):
        return
    entries = (node for nav in root.select("nav") for _, node in nav.walk() if not node.tag)
    pages = {node: found[0] for node in entries if (found := _PAGE.match(node.text))}
    listed = {join(folder, page) for page in pages.values()}
    for node, page in pages.items():
        absent = lookup_path(truth, join(folder, page))
        if not isinstance(absent, Absent) or site_may_have(truth, file, absent.name):
            continue
        removal = path_removal(truth, absent.name)
        real = [*([removal.successor] if removal else []), *absent.alternatives]
        unlisted = [path for path in dict.fromkeys(real) if path and path not in listed]
        is_beside = posixpath.dirname(absent.name) in map(posixpath.dirname, unlisted)
        has_just_gone = removal and (removal.successor or not removal.commit)
        if has_just_gone or is_beside or not _may_add_pages(root):
            evidence = [*absent.evidence, *([removal.evidence()] if removal else [])]
            message = f"nav lists {absent.name}, which does not exist"
            close = [relative_to(folder, path) for path in unlisted]
            yield BROKEN_LINK.at(node.span_of(0, len(page)), page, message, evidence, close)


def _pages_folder(root: Node) -> str | None:
    """None if it is decided elsewhere."""
    given = root.get("docs_dir")
    if given.tag if given else root.get("INHERIT"):
        return None
    return join(root.file.folder, given.text if given else "docs")


def _plugins(root: Node) -> list[str]:
    names = [*root.strings("plugins"), *(key for key, _ in root.pairs("plugins"))]
    names += [key for node in root.select("plugins") for i in node.items for key, _ in i.pairs()]
    return [name.text for name in names]


def _may_add_pages(root: Node) -> bool:
    is_extended = root.get("hooks") or root.get("INHERIT")
    return bool(is_extended) or not all(map(_ADDS_NO_PAGES.fullmatch, _plugins(root)))
