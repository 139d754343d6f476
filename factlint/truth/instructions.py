"""The files that tell coding agents how to work, and the paths that each one applies to."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass

from factlint.changes.patterns import ignore_matcher, matcher
from factlint.errors import Unreadable
from factlint.truth.file import File
from factlint.truth.markdown import markdown
from factlint.truth.tree import Tree, fact, folder_of

INSTRUCTION_FILES = (
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".claude/rules/*.md",
    ".clinerules",
    ".clinerules/*.md",
    ".cursorrules",
    ".cursor/rules/*.md",
    ".cursor/rules/*.mdc",
    ".github/copilot-instructions.md",
    ".github/instructions/*.instructions.md",
    ".windsurfrules",
    ".windsurf/rules/*.md",
)
_AGENT_FOLDER = re.compile(r"(?:^|/)\.(claude|clinerules|codex|cursor|gemini|github|windsurf)/")
# Cursor writes `globs: *.py,*.pyi`, which is not YAML, so the header is read as lines.
_GLOBS = re.compile(r"(?m)^(?:globs|applyTo|paths):(.*(?:\n[ \t]*-.*)*)")
_GLOB = re.compile(r"(?:[^\s,\"'{\[\]]|\{[^}]*\})+")
_ALWAYS = re.compile(r"(?m)^alwaysApply:\s*true")


@dataclass(frozen=True)
class Instructions:
    file: File
    # The folder that it governs. The root is the empty string.
    folder: str
    # If any, it applies only to paths that match one; they start at `folder`.
    globs: tuple[str, ...]

    def applies_to(self, path: str) -> bool:
        if self.folder and not f"{path}/".startswith(f"{self.folder}/"):
            return False
        if not self.globs:
            return True
        with contextlib.suppress(ValueError, re.error):
            return ignore_matcher(self.globs)(path[len(self.folder) :].lstrip("/"))
        return False


def is_instruction_file(path: str) -> bool:
    return matcher(INSTRUCTION_FILES)(path)


def governed_folder(path: str) -> str:
    """The folder that an instruction file speaks for: `.cursor/rules/a.mdc` for the root."""
    own = _AGENT_FOLDER.search(path)
    # An AGENTS.md among the workflows is about them.
    is_nested = own and own[1] == "github" and "instructions" not in path[own.end() :]
    return path[: own.start()] if own and not is_nested else folder_of(path)


@fact
def instruction_files(tree: Tree) -> tuple[Instructions, ...]:
    """All of them, outermost first. A link to another one is left out."""
    files = tree.files(*INSTRUCTION_FILES)
    found = [
        Instructions(file, governed_folder(file.path), _globs(file))
        for file in files
        if not is_second_name(tree, file.path)
    ]
    return tuple(sorted(found, key=lambda entry: (len(entry.folder), entry.file.path)))


def instructions_for(tree: Tree, path: str) -> tuple[Instructions, ...]:
    """The instruction files that apply to a path, outermost first."""
    return tuple(entry for entry in instruction_files(tree) if entry.applies_to(path))


def is_second_name(tree: Tree, path: str) -> bool:
    """Whether the path is a link to an instruction file, as CLAUDE.md often is to AGENTS.md."""
    target = tree.real_path(path) or path
    return target != path and is_instruction_file(target)


def _globs(file: File) -> tuple[str, ...]:
    try:
        header = markdown(file).front_matter if file.text.startswith("---") else ""
    except Unreadable:
        return ()
    listed = "" if _ALWAYS.search(header) else " ".join(_GLOBS.findall(header))
    return tuple(
        glob for item in _GLOB.findall(listed) if item != "-" for glob in expand_braces(item)
    )


def expand_braces(pattern: str) -> list[str]:
    """`a.{b,c}` gives `a.b` and `a.c`. Only the first few groups are expanded."""
    found = [pattern]
    for group in re.findall(r"\{[^{}]*,[^{}]*\}", pattern)[:3]:
        choices = group[1:-1].split(",")
        found = [text.replace(group, choice.strip(), 1) for text in found for choice in choices]
    return found
