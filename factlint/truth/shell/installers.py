"""pip, and the project managers that install extras and groups and run other commands."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from factlint.truth.answer import UNKNOWN, Absent, Answer
from factlint.truth.shell.arguments import Arguments, parse
from factlint.truth.shell.call import Call, Program
from factlint.truth.shell.extras import Kind, find_project, lookup_declared
from factlint.truth.shell.python import run_module, run_script
from factlint.truth.shell.rules import UNKNOWN_EXTRA
from factlint.truth.snippet import ROOT, Snippet

_LISTS = "-r --requirement --requirements -c --constraint --constraints --build-constraint"
_GROUPS = "--group --only-group --no-group"
_PIP_VALUED = f"{_LISTS} -e --editable --group --extra -o --output-file -f --find-links -t -w -d"
_PIP_FLAGS = "-U --upgrade -q -v --no-cache-dir --no-deps --user --system --pre --no-cache"
UV_VALUED = (
    f"{_GROUPS} --extra --no-extra --with --with-editable --with-requirements -p --python --from "
    "--directory --project --package --env-file --index --resolution --python-preference -w"
)
_RUN_FLAGS = (
    "--frozen --locked --no-sync --all-extras --all-groups --no-dev --dev --isolated -q -v -m -s "
    "--no-project --no-default-groups --active --script --module --all-packages --exact --quiet"
)
_POETRY_GROUPS = "--with --without --only"


def _pip(call: Call) -> None:
    parsed = parse(call.words, _PIP_VALUED, _PIP_FLAGS)
    action = parsed.operands[0].text if parsed.operands else ""
    if action in ("install", "wheel", "download"):
        for word in parsed.values(_LISTS):
            call.need(word)
        for word in [*parsed.sure_operands[1:], *parsed.values("-e --editable")]:
            _local_project(call, word)
        for word in parsed.doubtful:
            if word.text.startswith(".["):
                _local_project(call, word)
        groups = [word for word in parsed.values("--group") if ":" not in word.text]
        _declared(call, "dependency group", groups)
    elif action in ("compile", "sync"):
        _pip_tools(replace(call, words=call.words[1:]))
    call.may_write(parsed.values("-t -w -d"))


def _pip_tools(call: Call) -> None:
    parsed = parse(call.words, _PIP_VALUED, f"{_PIP_FLAGS} --generate-hashes")
    for word in parsed.sure_operands:
        call.need(word)
    call.may_write(parsed.values("-o --output-file"))
    call.may_write(w.meaning(f"{w.text[:-3]}.txt") for w in parsed.operands if w.text[-3:] == ".in")


def _local_project(call: Call, word: Snippet) -> None:
    path, extras = word.partition("[")
    is_folder = re.match(rf"\.|{ROOT}|[\w-]+/", path.text) and not path.text.endswith(
        (".whl", ".gz")
    )
    if is_folder:
        names = extras.partition("]")[0].find_all(r"[^,\s]+")
        _declared(call.inside([path]), "extra", names, search=False)


def _declared(call: Call, kind: Kind, words: Iterable[Snippet], search: bool = True) -> None:
    """With `search`, the project may also be in a folder above."""

    def lookup(name: str, folder: str) -> Answer[object] | None:
        project = find_project(call.truth, folder) if search else folder
        if project is None or call.shell.made.declarations:
            return None
        return lookup_declared(call.truth, project, kind, name)

    for name in (name for word in words for name in word.find_all(r"[^,\s]+")):
        if call.program != "poetry" or name.text != "main":
            call.name(UNKNOWN_EXTRA, name, kind, partial(lookup, name.text))


def _uv(call: Call) -> None:
    before = parse(call.words, UV_VALUED, _RUN_FLAGS, ordered=True)
    action, words = "".join(word.text for word in before.operands[:1]), before.operands[1:]
    call = call.inside(before.values("--directory"))
    if action == "pip":
        _pip(replace(call, words=words))
    elif action == "tool" and words and words[0].text == "run":
        _uvx(replace(call, words=words[1:]))
    elif action in ("run", "sync", "export"):
        parsed = parse(words, UV_VALUED, _RUN_FLAGS, ordered=action == "run")
        parsed.options += before.options
        inner = call.inside(
            w for w in parsed.values("--directory") if w not in before.values("--directory")
        )
        if not parsed.has("--package --all-packages --no-project"):
            project = inner.inside(parsed.values("--project"))
            _declared(project, "extra", parsed.values("--extra"))
            _declared(project, "dependency group", parsed.values(_GROUPS))
        inner.read(parsed.values("--with-requirements"))
        if action == "run":
            _run(inner, parsed)
        else:
            call.may_write(parsed.doubtful)
    else:
        call.shell.made.declarations |= action in ("add", "init")
        call.finish(words)


def _run(call: Call, parsed: Arguments) -> None:
    words = parsed.operands
    if not words or parsed.doubtful:
        call.finish(words)
    elif parsed.has("-m --module"):
        run_module(call, words)
    elif words[0].text.endswith(".py") and call.program in ("uv", "pdm"):
        run_script(call, words)
    else:
        call.shell.execute(words, call.scope.copy())


def _uvx(call: Call) -> None:
    parsed = parse(call.words, UV_VALUED, _RUN_FLAGS, ordered=True)
    parsed.operands[:1] = [word.partition("@")[0] for word in parsed.operands[:1]]
    _run(call, parsed)


def _manager(call: Call) -> None:
    """Poetry, PDM, Pipenv, conda and their kin."""
    moves = "-C --directory" if call.program == "poetry" else "--cwd"
    valued = f"{moves} {_POETRY_GROUPS} -E --extras -G --group -n --name -p --prefix -e -f --file"
    before = parse(call.words, valued, ordered=True)
    action, words = "".join(word.text for word in before.operands[:1]), before.operands[1:]
    parsed = parse(words, valued, "--no-capture-output --live-stream", ordered=action == "run")
    inner = call.inside([*before.values(moves), *parsed.values(moves)])
    if action == "run":
        _run(inner, parsed)
        return
    if call.program == "poetry" and action in ("install", "sync", "export"):
        if not before.has("-P --project") and not parsed.has("-P --project"):
            _declared(inner, "extra", parsed.values("-E --extras"))
            _declared(inner, "dependency group", parsed.values(_POETRY_GROUPS))
    elif call.program == "pdm" and action in ("install", "sync") and not parsed.has("-p"):
        _pdm_groups(inner, parsed.values("-G --group --with"))
    elif call.program.endswith(("conda", "mamba")) and "export" not in (w.text for w in words):
        call.read(parsed.values("-f --file"))
    call.shell.made.declarations |= action in ("add", "init", "new")
    call.finish(words)


def _pdm_groups(call: Call, words: list[Snippet]) -> None:
    """PDM selects extras and groups with one option."""

    def lookup(name: str, folder: str) -> Answer[object] | None:
        project = find_project(call.truth, folder)
        if project is None or name in ("default", ":all"):
            return UNKNOWN
        extra = lookup_declared(call.truth, project, "extra", name)
        if not isinstance(extra, Absent):
            return extra
        return lookup_declared(call.truth, project, "dependency group", name)

    for name in (name for word in words for name in word.find_all(r"[^,\s]+")):
        call.name(UNKNOWN_EXTRA, name, "extra or dependency group", partial(lookup, name.text))


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(("poetry", "pdm", "pipenv", "conda", "mamba", "micromamba"), _manager),
    **dict.fromkeys(("pip-compile", "pip-sync"), _pip_tools),
    "pip": _pip,
    "uv": _uv,
    "uvx": _uvx,
}
