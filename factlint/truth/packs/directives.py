"""Plain directives in instruction files, such as "Replace `a` with `b`", read as rules."""

from __future__ import annotations

import re
from collections.abc import Iterator

from factlint.errors import Unreadable
from factlint.model import Evidence
from factlint.truth.file import File
from factlint.truth.instructions import Instructions
from factlint.truth.markdown import Passage, markdown
from factlint.truth.packs.model import FAMILY, Pack, PackRule, Subject, is_dotted_name

DIRECTIVES = "directives"
_HINT = re.compile(r"(?i)`[^\w`]*(?:→|⇒|-+>|=>|with |instead of )")
# In these, each code span of a passage stands as its number in braces.
_END = r"(?: everywhere| throughout| in (?:all |new )+code)?(?=$|[.;:!] |[.;!]$| [(—–-])"  # noqa: RUF001
_FORMS = [
    re.compile(rf"(?i)(?<![^.;:!] )(?<!\S){form}{_END}")
    for form in (
        r"(?:always )?replace (?:all |every )?(?:uses of |calls to )?"
        r"\{(?P<old>\d+)} with \{(?P<new>\d+)}",
        r"(?:always )?use \{(?P<new>\d+)},? instead of \{(?P<old>\d+)}",
        r"\{(?P<old>\d+)} ?(?:→|⇒|-+>|=>) ?\{(?P<new>\d+)}(?! \([^()]*\), \{)",
    )
]
# Under such a heading an arrow draws a relation, and orders nothing.
_DESCRIBING = re.compile(r"(?i)architect|hierarch|structure|\bflow|pipeline|layers|life ?cycle")
_CODE = re.compile(r"@?(?P<name>[\w.]+)(?:\((?:\.\.\.|…)?\))?")
_FILE_NAME = re.compile(r".*\.(?:pyi?|md|rst|txt|toml|ya?ml|cfg|ini|lock|sh|[jt]sx?|html|env)")


def directive_pack(instructions: Instructions) -> Pack | None:
    file = instructions.file
    paths = _governed(instructions)
    rules = tuple(
        PackRule(
            name=f"{FAMILY}/{DIRECTIVES}/{old.lstrip('.')}",
            subject=Subject("spelling", {old: new}),
            paths=paths,
            origin=Evidence(file.path, line, "the directive"),
        )
        for old, new, line in file.derive(_directives)
    )
    return Pack(DIRECTIVES, f"Directives in {file.path}", rules, path=file.path) if rules else None


def _directives(file: File) -> list[tuple[str, str, int]]:
    try:
        passages = markdown(file).passages if _HINT.search(file.text) else []
    except Unreadable:
        return []
    found: list[tuple[str, str, int]] = []
    heading = ""
    for passage in passages:
        heading = passage.text if passage.level else heading
        forms = _FORMS[:-1] if _DESCRIBING.search(heading) else _FORMS
        found += _stated(passage, forms) if len(passage.code) > 1 else ()
    return found


def _stated(passage: Passage, forms: list[re.Pattern[str]]) -> Iterator[tuple[str, str, int]]:
    """Only a whole sentence counts: "Never replace..." and "...with `b` in tests" say more."""
    pieces = [(piece.span, piece.text) for piece in passage.prose]
    pieces += [(piece.span, f" {{{number}}} ") for number, piece in enumerate(passage.code)]
    text = " ".join(" ".join(text for _, text in sorted(pieces)).split())
    text = re.sub(r" (?=[.,;:!](?: |$))", "", text)
    for match in (match for form in forms for match in form.finditer(text)):
        old, new = (passage.code[int(match[side])] for side in ("old", "new"))
        names = _code_name(old.text), _code_name(new.text)
        if names[0] and names[1] and names[0] != names[1]:
            yield names[0], names[1], old.span.line


def _code_name(text: str) -> str:
    """`@a.b`, `a.b()` and `.b(...)` are names; a command, a path or an expression is not."""
    code = _CODE.fullmatch(text.strip())
    is_name = code and is_dotted_name(code["name"].removeprefix("."))
    return code["name"] if code and is_name and not _FILE_NAME.fullmatch(text) else ""


def _governed(instructions: Instructions) -> tuple[str, ...]:
    folder = re.sub(r"[][*?\\]", r"\\\g<0>", f"/{instructions.folder}".rstrip("/"))
    globs = (glob.lstrip("/") if "/" in glob else f"**/{glob}" for glob in instructions.globs)
    return tuple(f"{folder}/{glob}" for glob in globs) or ((f"{folder}/",) if folder else ())
