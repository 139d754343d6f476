"""The environments that a project's tox settings define."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.data.documents import document_at
from factlint.truth.data.node import Node
from factlint.truth.tree import Tree, fact, folders_above, join

# In tox's order, each with the keys that lead to its settings.
_PLACES = {
    "tox.ini": (),
    "setup.cfg": ("tox:tox",),
    "pyproject.toml": ("tool", "tox"),
    "tox.toml": (),
}
TOX_FILES = tuple(_PLACES)
_ALWAYS_VALID = re.compile(
    r"(py|pypy|[cj]?python|jython|graalpy|rustpython|ironpython|rc)?[\d.]*t?d?|alpha|beta|ALL|\..*"
)
_LISTS = ("envlist", "env_list", "labels", "depends")
_CONDITION = re.compile(r"(?m)^[ \t]*([\w!{}.-][\w!{}., -]*):(?:\s|$)")
_NAME = re.compile(r"(?:[\w.!-]|\{[^{}]*\})+")
_SUBSTITUTION = re.compile(r"\{[^{}]*[:\[]")
_MAX_NAMES = 5000
_PLAIN_REQUIREMENT = re.compile(r"(tox(-uv(-bare)?|-gh(-actions)?)?|virtualenv|pip|uv)(?![\w-])")


def find_tox_file(tree: Tree, folder: str) -> str | None:
    for place in (folder, *folders_above(folder)):
        for name, keys in _PLACES.items():
            if (root := document_at(tree, join(place, name))) and root.get(*keys):
                return root.file.path
    return None


def lookup_tox_environment(tree: Tree, path: str, name: str) -> Answer[object]:
    """tox runs any combination of the factors that its settings use, so each is looked up."""
    names = _environments(tree, path)
    if names is None:
        return UNKNOWN
    # Versions are given as ranges, and one that is not listed is seldom an invention.
    known = {_unnumbered(factor) for known in names for factor in known.split("-")}
    if all(_ALWAYS_VALID.fullmatch(f) or _unnumbered(f) in known for f in name.split("-")):
        return Present(name)
    return Absent(name, path, (Evidence(path, None, f"does not define {name}"),), names)


def _unnumbered(factor: str) -> str:
    return re.sub(r"[\d.]+", "", factor)


@fact
def _environments(tree: Tree, path: str) -> tuple[str, ...] | None:
    """None if a plugin or a substitution may add to them."""
    root = document_at(tree, path)
    if root is None or tree.kind(join(root.file.folder, "toxfile.py")):
        return None
    is_toml = path.endswith(".toml")
    core = root.get(*_PLACES.get(root.file.name, ())) if is_toml else None
    core = core or root.get("tox") or root.get("tox:tox") or Node(root.file, "mapping", 0, 0)
    required = (line for node in core.strings("requires") for line in node.text.split("\n"))
    if not all(_PLAIN_REQUIREMENT.match(line) for line in required if line.strip()):
        return None
    written = _in_toml(core) if is_toml else _in_ini(root)
    if written is None or any(map(_SUBSTITUTION.search, written)):
        return None
    names = [name for text in written for part in _NAME.findall(text) for name in _expanded(part)]
    if len(names) >= _MAX_NAMES:
        return None
    return tuple(dict.fromkeys(name.replace("!", "") for name in names))


def _in_toml(core: Node) -> list[str] | None:
    is_generated = any(item.kind != "scalar" for item in core.select("env_list", "*"))
    if is_generated or core.get("legacy_tox_ini") or core.get("env_base"):
        return None
    listed = [*core.strings("env_list"), *core.strings("envlist"), *core.strings("labels", "*")]
    conditions = re.findall(r"\bfactor\.([\w.]+)", core.file.text)
    return [*(node.text for node in listed), *(k.text for k, _ in core.pairs("env")), *conditions]


def _in_ini(root: Node) -> list[str]:
    written = [key.text[8:] for key, _ in root.pairs() if key.text.startswith("testenv:")]
    for key, value in root.pairs("*"):
        written += [value.text] if key.text in _LISTS else _CONDITION.findall(value.text)
    return written


def _expanded(name: str) -> Iterator[str]:
    """The names that `py{311,312}-{lint,test}` stands for, or the first of very many."""
    parts = [re.split(r"\s*,\s*", part.strip()) for part in re.split("[{}]", name)]
    return map("".join, itertools.islice(itertools.product(*parts), _MAX_NAMES))
