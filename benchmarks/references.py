"""Finds the real references in a repository by plain search, with none of factlint's readers.

A reference is a name that one file defines and another spells in a place that acts on it: code,
a build file, a link, or an instruction file. Comments, other prose and outputs are left out. So is
a name that two definitions could answer to, since the text does not show which one to rename.
`config_keys` has the rule for keys.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from config_keys import key_reads

# Each tracked path and its text; empty for a file that is not text.
Texts = Mapping[str, str]

_HOLDERS = {
    "instructions": r"(AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md|\.mdc",
    "markdown": r"\.md",
    "python": r"\.py",
    "template": r"templates/.*\.(html|jinja2?|j2|txt)",
    "ci": r"\.github/(workflows|actions)/.*\.ya?ml|\.gitlab-ci\.yml|\.pre-commit-config\.yaml",
    "container": r"Dockerfile[^/]*|compose[^/]*\.ya?ml",
    "build": r"Makefile|[Jj]ustfile|\.sh|package\.json|pyproject\.toml|requirements[^/]*\.(txt|in)",
}
_PAST = re.compile(r"(?i)change-?log|changes|history|release|news")
_FILE_NAME = re.compile(
    r"(?<![\w./:@$}*-])(?:[\w.-]+/)*[\w-][\w.-]*\.[a-z]\w{0,7}(?![\w/*(-]|\.\w)"
)
# What must come just before a path, in each kind of file, for the file to act on it.
_LEAD_IN = {
    "python": re.compile(r"(?<!\"\")[\"']$"),
    "markdown": re.compile(r"(\]\(|\]: |src=\"|href=\")$"),
    "template": re.compile(r"\{%-? *(extends|include|import|from) +[\"']$"),
}
# What follows one of these is written, or only a label.
_NOT_READ = re.compile(
    r"(\btarget=|\bdst=|\btouch |>>? ?|\s-o |--output[\w-]*[= ]|\b(name|description): .*)$"
)
# Tools for other people's projects spell these without meaning their own.
_EVERYWHERE = (
    r"(__init__|setup)\.py|[A-Z_]+\.(md|txt|rst)|pyproject\.toml|requirements\.txt|\w+\.(ini|cfg)"
)
_LISTS_VARIABLES = r"(^|/)(\.env([.-]\w+)?|\w*\.?env[.-](example|sample|template|dist)|\w+\.env)$"
_READS_VARIABLES = r"\.py$|compose[^/]*\.ya?ml$"
_ENTRY = r"(?m)^(?:# ?)?(?:export )?([A-Z][A-Z0-9_]+)="
_SETS_VARIABLE = re.compile(r"(set|del|put)_?env|\.(pop|setdefault)\(|\bdel ")
_RUNNERS = (
    (r"Makefile", r"(?m)^([a-z][\w-]+):(?!=)", "make"),
    (r"[Jj]ustfile", r"(?m)^@?([a-z][\w-]+)[^:=\n]*:(?!=)", "just"),
    (r"package\.json", r"\"([a-z][\w:-]+)\": \"", r"(?:npm|pnpm|yarn|bun) run"),
)


@dataclass(frozen=True)
class Reference:
    kind: str
    # As it is spelled where it is used.
    name: str
    user: str
    offset: int
    definer: str
    # Matches the name where it is defined. A path is defined by the file's being there.
    definition: str = ""


def holder(path: str) -> str | None:
    """What kind of file this is, if it is one that holds references."""
    kinds = (kind for kind, pattern in _HOLDERS.items() if re.search(f"(?:{pattern})$", path))
    return None if _PAST.search(path) and path.endswith(".md") else next(kinds, None)


def references(texts: Texts) -> list[Reference]:
    found = [*_paths(texts), *_keys(texts), *_variables(texts), *_targets(texts)]
    return [reference for reference in found if not _is_inert(texts, reference)]


def _is_inert(texts: Texts, reference: Reference) -> bool:
    before = texts[reference.user][: reference.offset].rpartition("\n")[2]
    is_remark = re.search(r"(^|\s)#|\b(echo|printf) ", before)
    return not reference.user.endswith(".md") and bool(is_remark or _NOT_READ.search(before))


def _paths(texts: Texts) -> Iterator[Reference]:
    by_name = defaultdict(list)
    for path in texts:
        by_name[posixpath.basename(path)].append(path)
    for user, text in texts.items():
        kind = holder(user)
        for found in _FILE_NAME.finditer(text) if kind else ():
            lead_in = _LEAD_IN.get(kind or "")
            if lead_in and not lead_in.search(text[max(0, found.start() - 30) : found.start()]):
                continue
            same_name = by_name.get(posixpath.basename(found[0]), [])
            # A link starts from its page; anything else may start from any folder above.
            starts = _folders_above(user)[: 1 if kind == "markdown" else None]
            joined = {posixpath.normpath(posixpath.join(start, found[0])) for start in starts}
            exact = [path for path in joined if path in texts]
            by_end = [path for path in same_name if path.endswith(f"/{found[0]}")]
            # Code and templates name a file from a folder that is set elsewhere.
            meant = exact or (by_end if kind in ("python", "template") else [])
            if len(meant) != 1 or meant == [user]:
                continue
            if not (kind == "python" and _is_namesake(text, found)):
                is_cited = re.search(
                    r"(\]\(|@|(python|pytest|sh|run) )$", text[: found.start()][-9:]
                )
                label = "prose path" if kind == "instructions" and not is_cited else "path"
                yield Reference(label, found[0], user, found.start(), meant[0])


def _folders_above(path: str) -> list[str]:
    """Nearest first."""
    return [str(folder) for folder in PurePosixPath(path).parents]


def _is_namesake(code: str, found: re.Match[str]) -> bool:
    """Whether Python spells the name for a temporary file, in a comparison, or in a docstring."""
    before = code[: found.start()]
    line = before.rpartition("\n")[2] + code[found.end() :].partition("\n")[0]
    is_everywhere = re.fullmatch(_EVERYWHERE, found[0]) and "__file__" not in line
    is_scratch = re.search(r"(?i)te?mp(?!l)|assert| [=!]= |[\"'] in ", line)
    return bool(is_everywhere or is_scratch or before.count('"""') % 2)


def _keys(texts: Texts) -> Iterator[Reference]:
    for key, user, offset, definer in key_reads(texts):
        name = re.escape(key)
        definition = rf"(?m)(?<![^\s\"'{{]){name}(?=[\"']?\s*[:=])|(?<=[\[.]){name}(?=[\].])"
        if texts[user].startswith(key, offset) and re.search(definition, texts[definer]):
            yield Reference("key", key, user, offset, definer, definition)


def _variables(texts: Texts) -> Iterator[Reference]:
    """A variable that an example file lists, and that Python or a compose file reads."""
    users = {path: text for path, text in texts.items() if re.search(_READS_VARIABLES, path)}
    for definer in (path for path in texts if re.search(_LISTS_VARIABLES, path)):
        for name in dict.fromkeys(re.findall(_ENTRY, texts[definer])):
            by_name = rf"(?i:env\w*|\bconfig(?=\())(?:\.\w+)?[(\[]\s*[\"']({name})[\"'](?!\] =)"
            in_python = re.compile(rf"{by_name}|\n    ({name}): ")
            for user in (path for path, text in users.items() if name in text):
                read = in_python if user.endswith(".py") else re.compile(rf"\$\{{({name})\b")
                for found in read.finditer(users[user]):
                    before = users[user][: found.start()].rpartition("\n")[2]
                    if not _SETS_VARIABLE.search(before + found[0]):
                        offset = found.start(found.lastindex or 0)
                        yield Reference("variable", name, user, offset, definer, rf"\b{name}(?==)")


def _targets(texts: Texts) -> Iterator[Reference]:
    for file_name, target, runner in _RUNNERS:
        for definer in (path for path in texts if re.fullmatch(file_name, path)):
            names = set(re.findall(target, texts[definer]))
            for user, text in texts.items():
                is_user = user != definer and holder(user) not in (None, "python", "template")
                nearer = (f"{folder}/{definer}" for folder in _folders_above(user)[:-1])
                is_user &= not any(path in texts for path in nearer)
                command = rf"(?m)(?:^\s*|[`$:&] ?){runner} ([\w:-]+)"
                for found in re.finditer(command, text) if is_user else ():
                    if found[1] in names:
                        definition = rf"(?m)(?:^|(?<=^@)|(?<=\"))({found[1]})(?=\":|[ :])"
                        yield Reference(
                            "target", found[1], user, found.start(1), definer, definition
                        )
