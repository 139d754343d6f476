"""A justfile's recipes, aliases, imports and modules."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.file import File
from factlint.truth.paths import nearest_file
from factlint.truth.snippet import HOLE, ROOT, Snippet, resolve_path
from factlint.truth.tree import Tree, fact, folder_of

JUSTFILE_NAMES = ("justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile")
JUSTFILES = (*JUSTFILE_NAMES, "*.just")
_NAME = r"[A-Za-z_][\w-]*"
_STRING = (
    r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|```[\s\S]*?```|'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`"""
)
# An item's first line, which strings can carry over line ends, and the indented lines below it.
_ITEM = re.compile(
    rf"(?m)^(?=\S)((?:{_STRING}|\\\n|[^#\n])*+)(?:#.*)?((?:\n+[ \t].*)*+)",
)
_SIGNATURE = re.compile(rf"@?((?>{_NAME}))([^:]*):(?!=)")


@dataclass(frozen=True)
class Recipe:
    name: Snippet
    parameters: tuple[str, ...]
    dependencies: tuple[Snippet, ...]
    body: Snippet
    attributes: str


@dataclass
class Justfile:
    path: str
    # Where recipes run; None if that is not in the repository.
    folder: str | None
    files: list[str] = field(default_factory=list)
    recipes: list[Recipe] = field(default_factory=list)
    # Each alias, with the recipe that it stands for.
    aliases: dict[str, Snippet] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    # The imports that just insists on.
    imports: list[Snippet] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    # Recipes can come from a file that cannot be read.
    is_open: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (*(recipe.name.text for recipe in self.recipes), *self.aliases, *self.modules)

    def recipe(self, name: str) -> Recipe | None:
        name = self.aliases[name].text if name in self.aliases else name
        return next((recipe for recipe in self.recipes if recipe.name.text == name), None)

    def expand(self, recipe: Recipe) -> Snippet:
        """The recipe's body, with its `{{...}}` filled in."""
        known = {
            **self.variables,
            **dict.fromkeys(recipe.parameters, HOLE),
            "just_executable()": "just",
            "justfile_directory()": f"{ROOT}/{folder_of(self.path)}",
        }
        return recipe.body.sub(r"\{\{(.*?)\}\}", lambda match: known.get(match[1].strip(), HOLE))


def find_justfile(tree: Tree, folder: str) -> str | None:
    return nearest_file(tree, folder, *JUSTFILE_NAMES)


@fact
def read_justfile(tree: Tree, path: str) -> Justfile:
    justfile = Justfile(path, None)
    _import(tree, justfile, path)
    working = justfile.settings.get("working-directory", ".")
    justfile.folder = resolve_path(folder_of(path), working)
    justfile.is_open |= justfile.settings.get("fallback", "false") != "false"
    return justfile


def lookup_recipe(justfile: Justfile, name: str) -> Answer[object]:
    """Of `module::recipe`, only the module is looked up."""
    name = name.partition("::")[0]
    if name in justfile.names:
        return Present(name)
    evidence = Evidence(justfile.path, None, "lists the recipes")
    return UNKNOWN if justfile.is_open else Absent(name, justfile.path, (evidence,), justfile.names)


def _import(tree: Tree, justfile: Justfile, path: str | None) -> None:
    file = tree.file(path) if path else None
    if file is None:
        justfile.is_open = True
    elif file.path not in justfile.files:
        justfile.files.append(file.path)
        _read(tree, justfile, file)


def _read(tree: Tree, justfile: Justfile, file: File) -> None:
    attributes = ""
    for item in _ITEM.finditer(file.text):
        head = Snippet.of(file, *item.span(1))
        text = head.text.rstrip()
        if not text or text.startswith("["):
            attributes += text
            continue
        if match := re.fullmatch(r"""import(\??)\s*(x?)['"](.*)['"]""", text):
            if not match[1] and not match[2]:
                justfile.imports.append(head.cut(*match.span(3)))
            _import(tree, justfile, resolve_path(file.folder, match[3]))
        elif match := re.fullmatch(rf"""mod\??\s+({_NAME})(\s+x?['"].*)?""", text):
            justfile.modules.add(match[1])
        elif match := re.fullmatch(rf"alias\s+({_NAME})\s*:=\s*(\S+)", text):
            justfile.aliases[match[1]] = head.cut(*match.span(2))
        elif match := re.fullmatch(rf"(?s)set\s+({_NAME})(?:\s*:=\s*(.*))?", text):
            justfile.settings[match[1]] = (match[2] or "true").strip("'\"")
        elif match := re.fullmatch(rf"(?s)(?:export\s+)?({_NAME})\s*:=\s*(.*)", text):
            literal = re.fullmatch(r"""(['"])([^'"\\\n]*)\1""", match[2])
            justfile.variables[match[1]] = literal[2] if literal else HOLE
        elif recipe := _recipe(head, Snippet.of(file, *item.span(2)), attributes):
            justfile.recipes.append(recipe)
        attributes = ""


def _recipe(head: Snippet, body: Snippet, attributes: str) -> Recipe | None:
    head = head.sub(_STRING, "''")
    if not (match := _SIGNATURE.match(head.text)):
        return None
    parameters = re.findall(rf"(?<![=\w-]){_NAME}", match[2])
    # A dependency with arguments stands in brackets, and only its first word is a recipe.
    needs = head.cut(match.end()).find_all(
        rf"\(\s*({_NAME}(?:::{_NAME})*)(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|([A-Za-z_][\w:-]*)"
    )
    return Recipe(head.cut(*match.span(1)), tuple(parameters), tuple(needs), body, attributes)
