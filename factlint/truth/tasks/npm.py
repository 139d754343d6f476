"""The scripts of a package.json."""

from __future__ import annotations

from factlint.truth.answer import UNKNOWN, Answer
from factlint.truth.data.documents import document_at
from factlint.truth.data.references import lookup_key
from factlint.truth.paths import nearest_file
from factlint.truth.tree import Tree


def find_package_json(tree: Tree, folder: str) -> str | None:
    return nearest_file(tree, folder, "package.json")


def lookup_npm_script(tree: Tree, path: str, name: str) -> Answer[object]:
    package = document_at(tree, path)
    return lookup_key(package, ("scripts",), name) if package else UNKNOWN
