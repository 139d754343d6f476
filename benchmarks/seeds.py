"""Plants invented and borrowed names in real code. Sites are chosen without asking factlint."""

from __future__ import annotations

import ast
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jedi
from corpus import python_files

KINDS = ("method", "attribute", "import", "keyword", "swap")
_SYNONYMS = {
    "get": "fetch", "set": "assign", "add": "insert", "create": "make", "load": "read",
    "name": "label", "path": "location", "remove": "delete", "list": "items", "is": "has",
    "to": "as", "file": "source", "data": "payload", "type": "kind", "size": "length",
}  # fmt: skip
_ENDINGS = ("all", "value", "info", "list", "name", "async", "data", "safe")
_BEGINNINGS = ("get", "use", "default", "with")


@dataclass(frozen=True)
class Seed:
    kind: str
    path: str
    line: int
    # In bytes, from 0.
    column: int
    real: str
    planted: str

    def plant(self, project: Path) -> None:
        lines = (project / self.path).read_bytes().split(b"\n")
        text = lines[self.line - 1]
        # An import keeps its old local name, so that only the import itself is false.
        aliased = self.kind == "import" and not re.match(rb"\w+\s+as\s", text[self.column :])
        new = f"{self.planted} as {self.real}" if aliased else self.planted
        lines[self.line - 1] = (
            text[: self.column] + new.encode() + text[self.column + len(self.real) :]
        )
        (project / self.path).write_bytes(b"\n".join(lines))


class Seeder:
    def __init__(self, project: Path, seed: int) -> None:
        self._project = project
        self._random = random.Random(seed)
        site = next((project / ".venv").glob("lib/*/site-packages"))
        paths = [project, project / "src", site]
        self._jedi = jedi.Project(project, added_sys_path=list(map(str, paths)))
        sources = [
            *project.rglob("*.py"),
            *project.rglob("*.pyi"),
            *Path(ast.__file__).parent.glob("*.py"),
        ]
        self._words = {word for path in sources for word in re.findall(rb"\w+", path.read_bytes())}
        importable = {
            entry.name.partition(".")[0]
            for folder in paths
            if folder.exists()
            for entry in folder.iterdir()
        }
        self._sites: dict[str, list[Seed]] = {kind: [] for kind in KINDS}
        for path in python_files(project):
            tree = _parsed(project / path)
            # A package that is not installed leaves every tool without an answer.
            if tree and _imports(tree) <= importable | sys.stdlib_module_names:
                for site_found in _sites(path, tree):
                    self._sites[site_found.kind].append(site_found)

    def seeds(self, kind: str, count: int) -> list[Seed]:
        sites = self._sites[kind]
        chosen: list[Seed] = []
        for site in self._random.sample(sites, min(len(sites), count * 20)):
            planted = self._borrowed(site) if kind == "swap" else self._invented(site)
            if planted:
                chosen.append(Seed(kind, site.path, site.line, site.column, site.real, planted))
            if len(chosen) == count:
                break
        return chosen

    def _invented(self, site: Seed) -> str | None:
        """A plausible name that no Python file of the project or its environment spells."""
        if site.kind == "keyword" and not any(
            n.type == "param" for n in self._ask("goto", site, 0)
        ):
            return None
        parts = site.real.split("_")
        names = ["_".join(_SYNONYMS.get(part, part) for part in parts), "_".join(reversed(parts))]
        ending, beginning = self._random.choice(_ENDINGS), self._random.choice(_BEGINNINGS)
        if site.real.isupper():
            names = [f"{site.real}_{ending.upper()}", f"{beginning.upper()}_{site.real}"]
        elif site.real[0].isupper():
            names = [site.real + ending.title(), beginning.title() + site.real]
        else:
            names += [f"{site.real}_{ending}", f"{beginning}_{site.real.lstrip('_')}"]
        fresh = [name for name in names if name.encode() not in self._words]
        return self._random.choice(fresh) if fresh else None

    def _borrowed(self, site: Seed) -> str | None:
        """Another class's member, where jedi knows the receiver's one class and all it has."""
        receivers = self._ask("infer", site, -1)
        members = {completion.name for completion in self._ask("complete", site, 0)}
        if len(receivers) != 1 or receivers[0].type != "instance" or site.real not in members:
            return None
        if any(member.name == "__getattr__" for member in receivers[0].defined_names()):
            return None
        others = [other.real for other in self._random.sample(self._sites["swap"], 20)]
        return next((name for name in others if name not in members), None)

    def _ask(self, question: str, site: Seed, shift: int) -> list:
        script = jedi.Script(path=self._project / site.path, project=self._jedi)
        try:
            return getattr(script, question)(site.line, site.column + shift)
        except Exception:  # jedi fails on odd code in many ways; such a site is passed over.
            return []


def _parsed(path: Path) -> ast.Module | None:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError:
        return None


def _imports(tree: ast.Module) -> set[str]:
    nodes = list(ast.walk(tree))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    taken = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in (*plain, *taken) if name}


def _sites(path: str, tree: ast.Module) -> Iterator[Seed]:
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    quoted = {
        inner
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        for inner in ast.walk(node)
    }
    for node in ast.walk(tree):
        if node in quoted:
            continue
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            place = node.end_lineno, node.end_col_offset - len(node.attr)
            for kind in ("method" if node in called else "attribute", "swap"):
                if not node.attr.startswith("__"):
                    yield Seed(kind, path, *place, node.attr, "")
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            names = (alias for alias in node.names if alias.name != "*")
            yield from (Seed("import", path, a.lineno, a.col_offset, a.name, "") for a in names)
        elif isinstance(node, ast.keyword) and node.arg:
            yield Seed("keyword", path, node.lineno, node.col_offset, node.arg, "")
