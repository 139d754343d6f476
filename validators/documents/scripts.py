"""The shell scripts in a Markdown file, and what they claim."""

import re
from collections.abc import Iterator

from factlint.api import File, Span, Truth, folders_above, join, name_parts
from factlint.api.dependencies import all_declarations
from factlint.api.instructions import Fence, Passage, governed_folder, is_instruction_file, markdown
from factlint.api.shell import Claim, Place, Scope, Shell, Snippet

from .denials import COUNTER_EXAMPLE, is_denied
from .placeholders import is_placeholder

_SHELLS = ("sh", "bash", "zsh", "shell", "console", "shell-session", "terminal")
# Where nothing says that code is shell, its first word has to.
_COMMAND = re.compile(
    r"(?:\s*#.*\n)*\s*(?:\$ )?(?:[A-Z_]+=\S* )*(?:\./\S+|\S+/\S+\.sh|make(?! sure)|just|npm"
    r"|pnpm|yarn|python[\d.]*|pytest|pip3?|uvx?|poetry|pdm|hatch|pipenv|(?:ba)?sh|source|cd"
    r"|docker(?:-compose)?|uvicorn|gunicorn|ruff|mypy|coverage|node|[tn]ox) \S"
)
_PROMPT = r"(?m)^[ \t]*(?:\(\S+\) )?[$%] "
# A list of commands may describe each one without a comment sign.
_DESCRIPTION = (
    r"(?m)(?<=\S)(?: +(?:--?|//|\u2013|\u2014) +[A-Za-z]+ [A-Za-z]+\b| +(?:<-|[-=]>|\u2192|\u2190) "
    r"|:? {2,}[A-Z][a-z]+ [a-z]|: [A-Z][a-z]+ [a-z]| +\([A-Za-z]+[ )])[^\"'\\\n]*$"
)
# After this the reader is in the root of their copy of the repository.
_CLONING = r"git clone .*(?:\n+\s*|&& *)cd (\S+)"
_ANY_PROJECT = ("repo", "repository", "project", "folder", "directory")


def claims_in(truth: Truth, file: File, elsewhere: tuple[str, ...] = ()) -> list[Claim]:
    """A script runs in the file's folder or above it, or in one that its section has named."""
    document, shell = markdown(file), Shell(truth)
    home = governed_folder(file.path) if is_instruction_file(file.path) else file.folder
    usual = [home, *folders_above(home), *elsewhere]
    # The folders named under each open heading, by its level.
    named: dict[int, list[str]] = {0: []}
    blocks: list[Passage | Fence] = [*document.passages, *document.fences]
    for block in sorted(blocks, key=lambda block: block.line):
        if isinstance(block, Passage):
            if block.level:
                named = {n: folders for n, folders in named.items() if n < block.level}
                named[block.level] = []
            named[max(named)] += _folders_named(truth, home, block)
        for script in _scripts(file, block):
            folders = [*usual, *(folder for group in named.values() for folder in group)]
            scope = Scope(Place(tuple(dict.fromkeys(folders))))
            clones = re.findall(_CLONING, script.text)
            is_foreign = any(_is_another_project(truth, name) for name in clones)
            shell.run_in(script.sub(_CLONING, "cd" if is_foreign else ":"), scope)
            named[max(named)] += scope.place.folders
    return shell.claims


def _is_another_project(truth: Truth, clone: str) -> bool:
    """Whether the name of a clone's folder has nothing in common with the project's."""
    own = "".join(manifest.name for manifest in all_declarations(truth).manifests)
    if not own or not re.fullmatch(r"[\w./-]+", clone) or is_placeholder(clone, is_path=True):
        return False
    return not any(part in own or part in _ANY_PROJECT for part in name_parts(clone))


def _folders_named(truth: Truth, home: str, passage: Passage) -> Iterator[str]:
    words = [piece.text for piece in passage.code if " " not in piece.text]
    words += passage.text.lower().split() if passage.level else ()
    paths = (join(folder, word) for word in words for folder in dict.fromkeys((home, "")))
    return (path for path in paths if path[:1] != "/" and truth.kind(path) == "folder")


def _scripts(file: File, block: Passage | Fence) -> Iterator[Snippet]:
    if isinstance(block, Passage):
        for piece in (piece for piece in block.code if _COMMAND.match(piece.text)):
            if is_denied(block, piece):
                continue
            yield (
                Snippet.of(file, *file.offsets(piece.span))
                .meaning(piece.text)
                .sub(_PROMPT, "")
                .sub(_DESCRIPTION, "")
            )
    elif block.language in _SHELLS or (
        block.language in ("", "text") and _COMMAND.match(block.text)
    ):
        script = _snippet(file, block)
        if re.search(_PROMPT, script.text):
            # What follows no prompt, and continues no command, is output.
            script = script.sub(rf"(?m)(?<!\\\n)^(?!{_PROMPT[5:]}).+", "").sub(_PROMPT, "")
        yield script.sub(COUNTER_EXAMPLE, "").sub(_DESCRIPTION, "")


def _snippet(file: File, fence: Fence) -> Snippet:
    """Each line of the code ends where its line in the file does."""

    def position(offset: int) -> tuple[int, int]:
        line = min(fence.line + fence.text.count("\n", 0, offset), len(file.lines))
        rest = fence.text[offset:].partition("\n")[0]
        return line, max(1, len(file.lines[line - 1]) - len(rest) + 1)

    return Snippet(fence.text, lambda start, end: Span(file.path, *position(start), *position(end)))
