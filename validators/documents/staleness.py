"""The rule for what instruction files state, and when a statement is proved to be stale."""

from collections.abc import Iterator

from factlint.api import File, Rule, Severity, Span, Truth
from factlint.api.history import Removal, stood_around
from factlint.api.instructions import Fence, Passage, markdown

from .pages import page_kind

STALE_INSTRUCTION = Rule(
    "stale-instruction",
    "An instruction file names a path, symbol, value or version that is no longer true",
    """\
Checks AGENTS.md, CLAUDE.md, GEMINI.md and the rules of Claude Code, Cursor, Copilot, Cline and
Windsurf, in any folder. Agents follow these files over working code.

| Written | Error | Warning |
|---|---|---|
| `app/store.py` | it is gone, or took a real path's place | a very similar path exists |
| an entry of a drawn tree, an import in an example | it was true while the line stood | |
| `load_all()`, `Store` | it was defined and is gone | |
| `Store.load_all()`, `app/store.py::load` | the class or module lacks it | |
| `queue.retries = 5` | it was true while the line stood | the file that is named disagrees |
| Django 4.2, `httpx==0.27` | it was true while the line stood | the project has another |

```markdown
Load records with `Store.load_all()`.  <!-- it is now Store.load_many() -->
```

Bring the instruction up to date, or restore what it names.

Prose may forbid a file or ask for one, so a name that never existed does not block, and neither
does one that was written in the change that removed it, or that its sentence plainly denies.
History is searched for a limited time, and a shallow clone has little.
""",
)


def passages(truth: Truth, file: File) -> Iterator[Passage]:
    if page_kind(truth, file) == "instructions":
        yield from markdown(file).passages


def fences(truth: Truth, file: File) -> Iterator[Fence]:
    if page_kind(truth, file) == "instructions":
        yield from markdown(file).fences


def line_at(file: File, span: Span) -> str:
    return file.lines[span.line - 1]


def gravity(truth: Truth, file: File, span: Span, removal: Removal, is_specific: bool) -> Severity:
    """How grave it is to name something that was removed.

    A line that stood while the thing existed is stale. One that came with the removal knows of
    it. A later one is a guess, unless the name is as common as `setup.py`, which it may forbid.
    """
    before, after = stood_around(truth, removal, file.path, line_at(file, span))
    return "error" if before or removal.successor or (is_specific and not after) else "warning"
