"""Python, its test runners, its checkers and its servers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.frameworks.django.contributions import COMMANDS, lookup_contribution
from factlint.truth.python.imports.importability import lookup_module
from factlint.truth.python.locations.modules import Module, module_at, submodule_names, top_module
from factlint.truth.python.members.lookup import (
    evidence_for,
    lookup_dotted,
    lookup_member,
)
from factlint.truth.python.resolution.definitions import Meanings
from factlint.truth.python.syntax.source import source_at
from factlint.truth.shell.arguments import parse
from factlint.truth.shell.call import Call, Program
from factlint.truth.shell.claims import name_claim
from factlint.truth.shell.rules import UNKNOWN_TARGET, UNKNOWN_TEST, UNRUNNABLE_MODULE
from factlint.truth.shell.utilities import config_files, unknown
from factlint.truth.snippet import Snippet
from factlint.truth.tree import folder_of, join
from factlint.truth.truth import Truth

_PYTEST_VALUED = "-k -m -n -p -o -c -r -W --ignore --ignore-glob --deselect --cov --rootdir"
_PYTEST_FLAGS = "-v -q -x -s -l --verbose --quiet --lf --ff --doctest-modules --strict-markers"
_CHECKER_FLAGS = (
    "-q -v -r --check --check-only --diff --fix --strict --quiet --verbose --preview --statistics "
    "--ignore-missing-imports --count --show-source --recursive"
)
# Programs whose operands are all paths to read, with the subcommands that come before them.
CHECKERS = {
    **dict.fromkeys(("bandit", "black", "flake8", "isort", "mypy", "pyright"), ()),
    **dict.fromkeys(("basedpyright", "compileall", "pycodestyle", "pydocstyle", "pyflakes"), ()),
    **dict.fromkeys(("codespell", "hadolint", "shellcheck", "vulture", "yamllint"), ()),
    **dict.fromkeys(("pyrefly", "ruff", "ty"), ("check", "format")),
}


def _python(call: Call) -> None:
    words = list(call.words)
    while words and re.fullmatch(r"-(?:[bBdEiIOPqRsSuvx]+|[WX].*|\d[\d.]*)", words[0].text):
        words = words[2 if words[0].text in ("-W", "-X") else 1 :]
    first = words[0].text if words else ""
    if (option := re.match("-[bBdEiIOPqRsSuvx]*m", first)) and (option.end() < len(first)):
        run_module(call, [words[0].cut(option.end()), *words[1:]])
    elif option and words[1:]:
        run_module(call, words[1:])
    elif words and not first.startswith("-"):
        run_script(call, words)
    else:
        call.finish(words)


def run_script(call: Call, words: list[Snippet]) -> None:
    if re.search("[./]", words[0].text):
        call.run_script(words[0])
    management_command(call, words)
    unknown(replace(call, words=words[1:]))


def management_command(call: Call, words: Sequence[Snippet]) -> None:
    """`manage.py NAME`, where the script only hands its words to Django."""
    if not words[0].text.endswith("manage.py") or not words[1:]:
        return
    texts = [call.truth.text(path) for path in call.paths(words[0])]
    is_plain = any("execute_from_command_line(" in t and t.count("argv") == 1 for t in texts)
    if is_plain and re.fullmatch(r"(?!help$|version$)[a-z]\w*", name := words[1].text):
        answer = lookup_contribution(call.truth, COMMANDS, name)
        call.record(name_claim(UNKNOWN_TARGET, words[1], "command", answer))


def run_module(call: Call, words: list[Snippet]) -> None:
    name = words[0]
    call.name(UNRUNNABLE_MODULE, name, "module", lambda at: _runnable(call, at, name.text))
    call.shell.execute(words, call.scope)


def _runnable(call: Call, folder: str, dotted: str) -> Answer[object]:
    answer = _own_module(call, folder, dotted)
    if not isinstance(answer, Present):
        return answer
    module = answer.value
    call.shell.made.scripts.update(module.files)
    inner = submodule_names(call.truth, module.folders)
    is_package = module.location.endswith("/__init__.py")
    if is_package and not any(call.truth.kind(join(f, "__main__.py")) for f in module.folders):
        evidence = (evidence_for(call.truth, module),)
        return Absent("__main__", dotted, evidence, tuple(sorted(inner)))
    return answer


def _own_module(call: Call, folder: str, dotted: str) -> Answer[Module]:
    """A package that is not the project's may be installed wherever the command runs."""
    truth, importer, (name, *_) = call.truth, join(folder, "-"), dotted.split(".")
    if not all(part.isidentifier() for part in dotted.split(".")):
        return UNKNOWN
    top = top_module(truth, name, importer)
    if top is None:
        places = [join(folder, root, name) for root in ("", "src")]
        files = (place + end for place in places for end in (".py", "/__init__.py"))
        if gone := next(filter(truth.existed_before, files), None):
            evidence = Evidence(folder_of(gone) or ".", None, f"no longer has {gone}")
            return Absent(name, "the project", (evidence,))
    if top is None or not top.is_first_party or not _holds_python(truth, top):
        return UNKNOWN
    answer = lookup_module(truth, dotted, importer)
    made = isinstance(answer, Absent) and answer.name in call.shell.made.names
    return UNKNOWN if made else answer


def _holds_python(truth: Truth, module: Module) -> bool:
    return bool(module.files) or any(truth.paths(f"{folder}/*.py") for folder in module.folders)


def _runner(call: Call) -> None:
    """`coverage run` and the like take a script or a module as Python does."""
    if call.words and call.words[0].text == "run":
        valued = "--source --omit --include --rcfile --data-file --context --concurrency"
        parsed = parse(call.words[1:], valued, "-m -a -p --branch --parallel-mode", ordered=True)
        call.read(parsed.values("--rcfile"))
        if parsed.operands and not parsed.doubtful:
            (run_module if parsed.has("-m --module") else run_script)(call, parsed.operands)
    call.finish()


def _pytest(call: Call) -> None:
    parsed = parse(call.words, _PYTEST_VALUED, _PYTEST_FLAGS)
    config_files(call)
    call.mention(parsed.values("--cov"))
    if not parsed.has("--pyargs"):
        for word in parsed.operands:
            path, inner = word.partition("::")
            if word in parsed.doubtful and not re.search(r"(^|/)tests?(/|_.*\.py$)", path.text):
                call.mention([path])
            elif (found := call.need(path)) and inner.text and found.endswith(".py"):
                _node_id(call, found, inner.partition("[")[0].find_all("[^:]+"))
    call.finish([*parsed.doubtful, *(value for _, value in parsed.options if value)])


def _node_id(call: Call, path: str, names: list[Snippet]) -> None:
    owners: Meanings = (module_at(call.truth, path),)
    source, owner = source_at(call.truth, path), path
    if not source:
        return
    for name in names:
        answer = lookup_member(call.truth, owners, name.text)
        if isinstance(answer, Absent):
            # Parameterising decorators add suffixes to a test's name.
            if any(
                name.text.startswith(f"{f.name}_") and f.decorator_list for f in source.functions
            ):
                return
            tests = [other for other in answer.alternatives if "test" in other.lower()]
            answer = replace(answer, owner=owner, alternatives=tuple(tests))
        if name.text.isidentifier() and not any(map(_is_doctest, call.words)):
            call.record(name_claim(UNKNOWN_TEST, name, "test", answer))
        if not isinstance(answer, Present):
            return
        owners, owner = answer.value, f"{owner}::{name.text}"


def _is_doctest(word: Snippet) -> bool:
    return "doctest" in word.text


def _unittest(call: Call) -> None:
    parsed = parse(call.words, "-s -p -t -k", "-v -b -f -q")
    if [word.text for word in parsed.operands[:1]] == ["discover"]:
        call.read(word for word in parsed.values("-s") if "." not in word.text)
    else:
        for word in parsed.sure_operands:
            if word.text.endswith(".py"):
                call.need(word)
            else:
                _dotted(call, word)
    call.finish()


def _dotted(call: Call, word: Snippet) -> None:
    """A module, or an object in one, with a dot or a colon between them."""

    def lookup(folder: str) -> Answer[object]:
        module, colon, member = word.text.partition(":")
        answer = _own_module(call, folder, module)
        if isinstance(answer, Present) and member.isidentifier():
            return lookup_member(call.truth, (answer.value,), member)
        if isinstance(answer, Absent) and not colon and "." in module:
            return lookup_dotted(call.truth, module, join(folder, "-"))
        return answer

    call.name(UNRUNNABLE_MODULE, word, "member", lookup)


def _server(call: Call) -> None:
    parsed = parse(call.words, "--app-dir --chdir --pythonpath -b --bind -c")
    inner = call.inside(parsed.values("--app-dir --chdir"))
    if not parsed.has("--pythonpath -c"):
        for word in parsed.operands:
            if re.fullmatch(r"[A-Za-z_][\w.]*:[A-Za-z_]\w*", word.text):
                _dotted(inner, word)
    config_files(call)


def _checker(call: Call) -> None:
    parsed = parse(call.words, flags=_CHECKER_FLAGS)
    operands, subcommands = parsed.sure_operands, CHECKERS[call.program]
    config_files(call)
    if not subcommands or (operands and operands[0].text in subcommands):
        # Some options take a list of words, so only what looks like a path is insisted on.
        for word in operands[bool(subcommands) :]:
            if not parsed.doubtful or "/" in word.text:
                call.need(word)
        call.mention([*operands, *parsed.doubtful][bool(subcommands) :])


def _app_runner(call: Call) -> None:
    """Programs that are given Python files to read, whatever their other words are."""
    parsed = parse(call.words)
    call.read(word for word in parsed.sure_operands if word.text.endswith(".py"))
    call.mention(parsed.operands)


def _sphinx(call: Call) -> None:
    parsed = parse(call.words, "-b -M -d -c -D -A -t -j -w", "-W -n -q -E -a -T -v --keep-going")
    call.read(parsed.operands[:1] if not parsed.doubtful else ())
    call.finish(parsed.operands[1:])


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(CHECKERS, _checker),
    **dict.fromkeys(("python", "py", "pypy"), _python),
    **dict.fromkeys(("pytest", "py.test"), _pytest),
    **dict.fromkeys(("daphne", "granian", "gunicorn", "hypercorn", "uvicorn"), _server),
    **dict.fromkeys(("fastapi", "pylint", "streamlit"), _app_runner),
    **dict.fromkeys(("sphinx", "sphinx-build"), _sphinx),
    "coverage": _runner,
    "unittest": _unittest,
}
