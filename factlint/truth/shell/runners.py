"""Task runners: make, just, npm, tox and nox."""

from __future__ import annotations

import itertools
import re
from functools import partial

from factlint.model import Evidence
from factlint.truth.answer import UNKNOWN, Absent, Answer, Present
from factlint.truth.past import before_change
from factlint.truth.paths import is_ignored
from factlint.truth.shell.arguments import parse
from factlint.truth.shell.call import Call, Program
from factlint.truth.shell.rules import UNKNOWN_TARGET
from factlint.truth.shell.utilities import unknown
from factlint.truth.snippet import Snippet
from factlint.truth.tasks.just import find_justfile, lookup_recipe, read_justfile
from factlint.truth.tasks.make import find_makefile, lookup_make_target, read_makefile
from factlint.truth.tasks.nox import NOXFILE, lookup_nox_session
from factlint.truth.tasks.npm import find_package_json, lookup_npm_script
from factlint.truth.tasks.tox import find_tox_file, lookup_tox_environment
from factlint.truth.tree import join
from factlint.truth.truth import Truth

_MAKE_VALUED = "-C --directory -f --file --makefile -I --include-dir -o -W --eval"
# Those of Yarn, pnpm and Bun that scripts are also named after.
_BUILT_IN_COMMANDS = re.compile(
    r"\w+ (install|update|upgrade|publish|pack|version|audit|link|init|ci)"
    r"|bun (test|build)|pnpm (deploy|setup)"
)
_NOXFILE = "-f --noxfile"
_SESSIONS_OPTION = re.compile(r"-[rRxv]*[se]|--sessions?")
_MAKEFILE_SOURCES = ("Makefile.*", "CMakeLists.txt", "configure*", "*.pro")


def _no_task_file(call: Call, folder: str, name: str, target: str) -> Answer[object] | None:
    """The runner has nothing to read here, unless a build or a download supplies it."""
    path = join(folder, name)
    absent = Absent(path, folder)
    if not call.scope.place.certain or len(call.scope.place.folders) > 1:
        return None
    if is_ignored(call.truth, path) or call.shell.made.covers(call.truth, absent):
        return UNKNOWN
    if name == "Makefile" and call.truth.paths(*_MAKEFILE_SOURCES):
        return UNKNOWN
    evidence = Evidence(folder or ".", None, f"has no {name}")
    return Absent(target, f"there is no {path}, so the project", (evidence,))


def _make(call: Call) -> None:
    parsed = parse(call.words, _MAKE_VALUED)
    inner = call.inside(parsed.values("-C --directory"))
    named = [inner.need(word) for word in parsed.values("-f --file --makefile")]

    def lookup(target: str, folder: str) -> Answer[object] | None:
        path = named[0] if named else find_makefile(call.truth, folder)
        if path is None:
            return _no_task_file(inner, folder, "Makefile", target)
        makefile = read_makefile(call.truth, path, folder)
        call.shell.made.scripts.update(makefile.files)
        return lookup_make_target(call.truth, makefile, target, is_goal=True)

    if all(named) and len(named) < 2 and not parsed.has("--eval -I --include-dir"):
        for word in parsed.operands:
            if "=" not in word.text and not word.text.isdigit():
                inner.name(UNKNOWN_TARGET, word, "target", partial(lookup, word.text))
    call.finish(word for word in call.words if re.search("[=./]", word.text))


def _just(call: Call) -> None:
    parsed = parse(call.words, "-f --justfile -d --working-directory", ordered=True)
    named = [call.need(word) for word in parsed.values("-f --justfile")]
    harmless = ("-f", "--justfile", "-d", "--working-directory", "-v", "-q", "--yes")
    words = parsed.operands if all(name in harmless for name, _ in parsed.options) else []
    words = [word for word in words if not re.match(r"[\w-]+=", word.text)]
    # A recipe's arguments come between its name and the next recipe's.
    arguments: list[float] = []

    def lookup(name: str, folder: str) -> Answer[object] | None:
        path = named[0] if named else find_justfile(call.truth, folder)
        if path is None:
            return _no_task_file(call, folder, "justfile", name)
        justfile = read_justfile(call.truth, path)
        call.shell.made.scripts.update(justfile.files)
        recipe = justfile.recipe(name)
        arguments.append(len(recipe.parameters) if recipe else 1)
        return lookup_recipe(justfile, name)

    if all(named):
        for word in words:
            if "/" not in word.text:
                call.name(UNKNOWN_TARGET, word, "recipe", partial(lookup, word.text))
            if set(arguments) != {0} or not word.is_literal:
                break
    call.finish(call.words[1:])


def _is_script(call: Call, name: str, follows_run: bool) -> bool:
    """Yarn, Bun and a bare `pnpm` also take a dependency's program, which never holds a colon.

    Any other name is a script's if it was one before the change, or varies one after `run`.
    """
    if re.fullmatch(r"[\w-]+(:[\w-]+)+", name):
        return True
    is_built_in = not follows_run and _BUILT_IN_COMMANDS.fullmatch(f"{call.program} {name}")
    if is_built_in or not re.fullmatch(r"[\w-]+", name):
        return False
    truth, folders = call.truth, call.scope.place.folders
    paths = {path for folder in folders if (path := find_package_json(truth, folder))}
    if any(_has_script(truth, path, name) for path in paths):
        return True
    if any(re.search(rf'["/]{name}":', truth.text(path)) for path in truth.paths("package.json")):
        return False
    stem = re.sub(r"s$|_.*", "", name)
    return any(
        any(before_change(truth, _has_script, path, name))
        or (follows_run and _has_script(truth, path, stem))
        for path in paths
    )


def _has_script(truth: Truth, path: str, name: str) -> bool:
    return isinstance(lookup_npm_script(truth, path, name), Present)


def _npm(call: Call) -> None:
    parsed = parse(call.words, "--prefix -C --dir --cwd", "-s --silent")
    inner = call.inside(parsed.values("--prefix -C --dir --cwd"))
    script: Snippet | None = None
    match [word.text for word in parsed.operands]:
        case ["run" | "run-script", _, *_]:
            script = parsed.operands[1]
        case ["test", *_] if call.program == "npm":
            script = parsed.operands[0]
    if call.program != "npm" and not (script and call.program == "pnpm"):
        word = next((word for word in parsed.operands[:2] if word.text != "run"), None)
        script = word if word and _is_script(inner, word.text, word is script) else None

    def lookup(name: str, folder: str) -> Answer[object] | None:
        path = find_package_json(call.truth, folder)
        if path is None:
            return _no_task_file(inner, folder, "package.json", name)
        call.shell.made.scripts.add(path)
        answer = lookup_npm_script(call.truth, path, name)
        shared = call.program == "yarn" and len(call.truth.paths("package.json")) > 1
        return UNKNOWN if name == "env" or (shared and not isinstance(answer, Present)) else answer

    elsewhere = "-w --workspace --workspaces -r --recursive -F --filter --if-present"
    if script and script not in parsed.doubtful and not parsed.has(elsewhere):
        inner.name(UNKNOWN_TARGET, script, "script", partial(lookup, script.text))
        call.finish(call.words)
    else:
        unknown(call)


def _tox(call: Call) -> None:
    parsed = parse(call.words, "-e -c --conf -x --override")

    def lookup(name: str, folder: str) -> Answer[object] | None:
        path = find_tox_file(call.truth, folder)
        return lookup_tox_environment(call.truth, path, name) if path else None

    if not parsed.has("-c --conf -x --override --ansible"):
        for word in parsed.values("-e"):
            if not word.is_literal:
                continue
            for name in word.find_all(r"[^,\s]+"):
                call.name(UNKNOWN_TARGET, name, "environment", partial(lookup, name.text))
    unknown(call)


def _nox(call: Call) -> None:
    named = [call.need(word) for word in parse(call.words, _NOXFILE).values(_NOXFILE)]

    def lookup(name: str, folder: str) -> Answer[object] | None:
        path = named[0] if named else join(folder, NOXFILE)
        if path is None or not call.truth.file(path):
            return None
        call.shell.made.scripts.add(path)
        return lookup_nox_session(call.truth, path, name)

    # The option takes every word up to the next one.
    is_session = False
    for word in itertools.takewhile(lambda word: word.text != "--", call.words):
        if word.text.startswith("-") or not word.is_literal:
            is_session = bool(_SESSIONS_OPTION.fullmatch(word.text))
        elif is_session:
            call.name(UNKNOWN_TARGET, word, "session", partial(lookup, word.text))
    unknown(call)


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(("make", "gmake"), _make),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _npm),
    "just": _just,
    "nox": _nox,
    "tox": _tox,
}
