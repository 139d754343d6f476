"""What kind of document a Markdown file is, which decides what it can be held to."""

import re
from typing import Literal

from factlint.api import File, Truth, folders_above, join
from factlint.api.instructions import is_instruction_file, is_second_name

# `forge` is read where it lies, on GitHub or in an editor; `site` goes through a generator.
Page = Literal["instructions", "forge", "site", "other"]

# Records of the past, plans, and text that is filled in or shown somewhere else.
_NOT_ABOUT_THE_TREE = re.compile(
    r"(?i)(^|/)(change_?-?logs?|changes|history|news|releases|release[-_]?notes|whats[-_]?new"
    r"|\.changeset|adrs?|rfcs?|plans|archive|(issue|pull_request|merge_request)_templates?)([./_-]|$)"
    r"|(^|/)(fixtures|test_?data|_*snapshots_*|_?vendor(ed)?|third[-_]party|node_modules)/"
    r"|(^|/)_*tests?_*/(?!readme\.md$)|\{\{"
)
_SITE_SETTINGS = (
    *("mkdocs.yml", "mkdocs.yaml", "zensical.toml", "conf.py", "book.toml", "_config.yml"),
    *("docusaurus.config.js", "docusaurus.config.ts", ".vitepress", "astro.config.mjs"),
    *("hugo.toml", "hugo.yaml", "docs.json", "mint.json", "_quarto.yml"),
)
_SERVED = re.compile(r"(^|/)(templates|content|static|public|_posts)/")
_FORGE_NAMES = ("readme", "contributing")


def is_served(path: str) -> bool:
    """Whether a page lies among those that an application or a generator gives addresses."""
    return bool(_SERVED.search(path))


def page_kind(truth: Truth, file: File) -> Page | None:
    """None for a file that makes no claim about the tree as it is now."""
    if is_instruction_file(file.path):
        is_template = "{{" in file.path or re.search(r"(^|/)(fixtures|templates?)/", file.path)
        return None if is_template or is_second_name(truth, file.path) else "instructions"
    if _NOT_ABOUT_THE_TREE.search(file.path) or truth.real_path(file.path) != file.path:
        return None
    is_for_forge = file.name.lower().startswith(_FORGE_NAMES) or file.folder in ("", ".github")
    # Front matter is for a generator, whatever the page is called.
    if is_served(file.path) and file.text.startswith("---\n"):
        return "site"
    # Settings in the root say nothing about the README of each package below it.
    folders = [folder for folder in folders_above(file.path) if folder or not is_for_forge]
    settings = (join(folder, name) for folder in folders for name in _SITE_SETTINGS)
    if (is_served(file.path) and not is_for_forge) or any(map(truth.kind, settings)):
        return "site"
    return "forge" if is_for_forge and not file.folder.startswith("doc") else "other"
