"""A Makefile's rules, with its includes followed and its variables expanded."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from dataclasses import dataclass, field

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.file import File
from factlint.truth.snippet import HOLE, ROOT, Snippet, resolve_path
from factlint.truth.tasks.make_variables import Variables
from factlint.truth.tree import Tree, fact, join

MAKEFILE_NAMES = ("GNUmakefile", "makefile", "Makefile")
MAKEFILES = (*MAKEFILE_NAMES, "*.mk")
_LINE = r"(?m)^(?:[^\\\n]|\\[\s\S])+"
_MODIFIERS = r"\s*+(?:(?:export|override|private)\s++)*"
_ASSIGNMENT = re.compile(_MODIFIERS + r"([^\s:=]+?)\s*+([:?+!]{0,3}=)\s*(.*)", re.DOTALL)
_DEFINE = re.compile(_MODIFIERS + r"define\s+([^\s:=]+)")
_DIRECTIVE = re.compile(
    r"\s*([-s]?include|ifn?(?:eq|def)|else|endif|vpath|(?:un)?export)(?![\w:-])"
)
_RULE = re.compile(r"([^:]+?)&?::?([^;]*)")


@dataclass
class MakeRule:
    targets: list[Snippet]
    prerequisites: list[Snippet]
    recipe: list[Snippet] = field(default_factory=list)


@dataclass
class Makefile:
    path: str
    # Where make runs.
    folder: str
    variables: Variables
    files: list[str] = field(default_factory=list)
    rules: list[MakeRule] = field(default_factory=list)
    # The includes that make insists on.
    includes: list[Snippet] = field(default_factory=list)
    targets: dict[str, MakeRule] = field(default_factory=dict)
    # Globs for the targets of pattern rules, and for those that cannot be read in full.
    patterns: list[str] = field(default_factory=list)
    # The variables that single targets set for themselves.
    scoped: set[str] = field(default_factory=set)


def find_makefile(tree: Tree, folder: str) -> str | None:
    return next((p for name in MAKEFILE_NAMES if tree.file(p := join(folder, name))), None)


@fact
def read_makefile(tree: Tree, path: str, folder: str) -> Makefile:
    here = f"{ROOT}/{folder}".rstrip("/")
    variables = Variables({"MAKE": "make", "RM": "rm -f", "CURDIR": here, "PWD": here})
    makefile = Makefile(path, folder, variables)
    _include(tree, makefile, path)
    for name in makefile.scoped:
        variables.assign(name, "=", HOLE)
    return makefile


def lookup_make_target(
    tree: Tree, makefile: Makefile, name: str, is_goal: bool = False
) -> Answer[Evidence]:
    """A folder will do as a prerequisite. As a goal, such as `tests`, it makes make do nothing."""
    if rule := makefile.targets.get(posixpath.normpath(name)):
        span = rule.targets[0].span
        return Present(Evidence.at(span, f"defines {name}"))
    path = resolve_path(makefile.folder, name)
    if path is None or any(fnmatch.fnmatchcase(name, glob) for glob in makefile.patterns):
        return UNKNOWN
    if tree.kind(path) and not (is_goal and tree.kind(path) == "folder"):
        return Present(Evidence(path, None, "exists"))
    if _has_built_in_rule(tree, path):
        return UNKNOWN
    names = tuple(target for target in makefile.targets if not target.startswith("."))
    return Absent(name, makefile.path, (Evidence(makefile.path, None, "lists the targets"),), names)


def _has_built_in_rule(tree: Tree, path: str) -> bool:
    """Make knows by itself how to get `a` or `a.o` from `a.c`, and the like."""
    stem = posixpath.splitext(path)[0]
    suffixes = ("c", "cc", "cpp", "C", "f", "F", "l", "y", "s", "S", "o", "p", "sh", "tex", "texi")
    return any(tree.kind(f"{stem}.{suffix}") for suffix in suffixes)


def _include(tree: Tree, makefile: Makefile, path: str) -> None:
    if path not in makefile.files and (file := tree.file(path)):
        makefile.files.append(path)
        _read(tree, makefile, file)


def _read(tree: Tree, makefile: Makefile, file: File) -> None:
    rule: MakeRule | None = None
    conditionals = defines = 0
    for whole in Snippet.of(file).find_all(_LINE):
        if whole.text.startswith("\t") and rule and not defines:
            rule.recipe.append(whole.cut(1))
            continue
        line = whole.sub(r"(?s)\\\n|(?<!\\)#.*", " ")
        if define := _DEFINE.match(line.text):
            makefile.variables.assign(define[1], "=", HOLE)
            defines += 1
        elif defines:
            defines -= line.text.strip() == "endef"
        elif assignment := _ASSIGNMENT.match(line.text):
            name, operator, value = assignment.groups()
            makefile.variables.assign(name, operator, value.strip(), maybe=conditionals > 0)
            if name in ("VPATH", ".RECIPEPREFIX"):
                makefile.patterns.append("*.*" if name == "VPATH" else "*")
            rule = None
        elif directive := _DIRECTIVE.match(line.text):
            conditionals += directive[1].startswith("if") - (directive[1] == "endif")
            if directive[1].endswith("include"):
                for word in makefile.variables.expand(line.cut(directive.end())).find_all():
                    _follow(tree, makefile, word, directive[1] == "include", conditionals > 0)
            elif directive[1] == "vpath":
                makefile.patterns.append("*.*")
        elif line.text.strip():
            rule = _add_rule(makefile, line)


def _follow(tree: Tree, makefile: Makefile, word: Snippet, required: bool, maybe: bool) -> None:
    if required and not maybe:
        makefile.includes.append(word)
    pattern = resolve_path(makefile.folder, word.text)
    found = fnmatch.filter(tree.paths(pattern), pattern) if pattern else []
    for path in found:
        _include(tree, makefile, path)
    holds_no_rules = re.search(r"\benv\b|\.d$", word.text)
    if not found and not holds_no_rules:
        makefile.patterns.append("*")


def _add_rule(makefile: Makefile, written: Snippet) -> MakeRule | None:
    line = makefile.variables.expand(written)
    match = _RULE.match(line.text)
    if match is None or written.text.lstrip().startswith(("$(eval", "$(foreach", "$(call")):
        if not re.match(r"\s*\$[({](?:info|warning|error|shell)\b", written.text):
            makefile.patterns.append("*")
        return None
    if assignment := _ASSIGNMENT.match(match[2]):
        makefile.scoped.add(assignment[1])
        return None
    # In a static pattern rule, a second colon sets off the pattern.
    needs = line.cut(*match.span(2)).find_all(r"[^\s|]+") if ":" not in match[2] else []
    rule = MakeRule(line.cut(*match.span(1)).find_all(), needs)
    if line.text[match.end() :].startswith(";"):
        rule.recipe.append(line.cut(match.end() + 1))
    makefile.rules.append(rule)
    for target in (word.text for word in rule.targets):
        if target == ".DEFAULT":
            makefile.patterns.append("*")
        elif re.search(f"[%*{HOLE}]", target):
            makefile.patterns.append(re.sub(f"[%{HOLE}]", "*", target))
        elif suffixes := re.fullmatch(r"\.\w+(\.\w+)", target):
            makefile.patterns.append(f"*{suffixes[1]}")
        else:
            makefile.targets.setdefault(posixpath.normpath(target), rule)
    return rule
