"""The shell's own commands, file utilities, and programs that only run another."""

from __future__ import annotations

import re
from collections.abc import Sequence

from factlint.truth.shell.arguments import Arguments, parse
from factlint.truth.shell.call import Call, Program
from factlint.truth.shell.syntax import Place
from factlint.truth.snippet import HOLE, ROOT, Snippet
from factlint.truth.tree import name_of

_CONFIG_OPTIONS = (
    "-c --config --config-file --configuration --rcfile --cov-config --env-file --toml --ini"
)
_OWN_CONFIG_OPTION = {"helm": "-f", "kubectl": "-f", "mkdocs": "-f", "tsc": "-p --project"}
_OUTPUT_OPTIONS = "-o --out --output --output-file --output-dir --outdir --outfile"
SHELLS = ("bash", "sh", "zsh", "dash")
# The options of each wrapper that take a value.
WRAPPERS = {
    "command": "",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "gosu": "",
    "nice": "-n",
    "nohup": "",
    "sudo": "-u -g -D --chdir",
    "time": "-f -o",
    "timeout": "-s -k",
    "xvfb-run": "-s -n -f -e",
}


def unknown(call: Call) -> None:
    """Any program: its settings file must exist, and so must what was a path before."""
    parsed = parse(call.words, _OUTPUT_OPTIONS)
    call.may_write(parsed.values(_OUTPUT_OPTIONS))
    settings = config_files(call)
    words = [*parsed.operands, *(value for _, value in parsed.options if value)]
    call.pass_on(word for word in words if word.text not in settings)
    call.finish()


def config_files(call: Call) -> set[str]:
    names = f"{_CONFIG_OPTIONS} {_OWN_CONFIG_OPTION.get(call.program, '')}"
    shape = r"[^=\s]*(\.(toml|ya?ml|ini|cfg|json|py|conf|env\S*)|rc)"
    files = [w for w in parse(call.words, names).values(names) if re.fullmatch(shape, w.text)]
    call.read(files)
    return {word.text for word in files}


def wrapped(program: str, words: Sequence[Snippet], valued: str) -> Arguments:
    """A wrapper's own options and, as the operands, the command that it starts."""
    parsed = parse(words, valued, ordered=True)
    if program == "command" and parsed.options:
        return Arguments()
    if program in ("timeout", "gosu"):
        # A duration, or a user.
        del parsed.operands[:1]
    while parsed.operands and re.match(r"\w+=", parsed.operands[0].text):
        del parsed.operands[0]
    return parsed


def _wrapper(call: Call) -> None:
    parsed = wrapped(call.program, call.words, WRAPPERS[call.program])
    if parsed.operands:
        call.shell.execute(parsed.operands, call.inside(parsed.values("-C -D --chdir")).scope)


def _change_folder(call: Call) -> None:
    scope, operands = call.scope, parse(call.words).operands
    if call.program == "popd" or [word.text for word in operands] == ["-"]:
        scope.place = scope.history[-1] if scope.history else Place()
        scope.history = scope.history[:-1]
        return
    place = call.place_of(operands[0]) if operands else Place()
    if call.program == "pushd" or not scope.history:
        scope.history = (*scope.history, scope.place)
    elif len(scope.history) == 1:
        # This may be what `popd` returns to, or what `cd -` does.
        scope.history = (scope.history[0] | scope.place,)
    if operands and not scope.place.certain and not operands[0].text.startswith(ROOT):
        place |= scope.place
    scope.place = place


def _interpreter(call: Call) -> None:
    valued = "-o -O -eo -euo -euxo -xeuo -exo -r --require --import -File"
    parsed = parse(call.words, valued, ordered=True)
    script = next(iter(parsed.operands), None)
    if call.program == "node":
        call.read(
            word
            for word in parsed.values("-r --require --import")
            if word.text.startswith("./") and _names_file("node", word)
        )
    if script and parsed.has("-c") and call.program.endswith("sh"):
        call.shell.run_in(script, call.scope.copy())
    elif script and not parsed.has("-s") and _names_file(call.program, script):
        call.run_script(script)
    call.finish(parsed.operands[1:])


def _names_file(program: str, word: Snippet) -> bool:
    """Node adds a missing suffix, and a shell searches PATH for a bare name."""
    if program in SHELLS:
        return bool(re.fullmatch(r"\S*[./]\S*", word.text))
    return bool(re.fullmatch(r"[\w./-]+\.([cm]?[jt]s|rb|pl|ps1|R)", word.text.removeprefix(ROOT)))


def _source(call: Call) -> None:
    """Activation scripts belong to environments, which people make for themselves."""
    for script in call.words[:1]:
        if re.search("[./]", script.text) and not re.search(r"[aA]ctivate|\.env", script.text):
            call.run_script(script)


def _copy(call: Call) -> None:
    parsed = parse(call.words, "-t -m -o -g -e --exclude --include")
    if not parsed.operands:
        return
    *sources, target = *parsed.operands, *parsed.values("-t")
    if call.program in ("cp", "mv"):
        call.read(sources)
    call.may_write([target])
    for source in sources:
        if not source.is_literal or source.text.endswith(("/", "/.")):
            call.fill(target)
        elif name := name_of(source.text):
            into = target.text.endswith("/") or any(map(call.truth.kind, call.paths(target)))
            call.may_write([source.meaning(name)] if into else [])
            if any(call.truth.kind(path) != "file" for path in call.paths(source)):
                call.fill(target.meaning(f"{target.text}/{name}"))


def _unpack(call: Call) -> None:
    parsed = parse(call.words, "-C --directory -d -f")
    mode = call.words[0].text if call.words else ""
    if call.program == "tar" and re.fullmatch(r"-?[a-z]*c[a-zA-Z]*|--create", mode):
        call.may_write(call.words)
    else:
        call.fill(next(iter(parsed.values("-C --directory -d")), None))


def _download(call: Call) -> None:
    parsed = parse(call.words, "-o -P")
    call.may_write(call.words)
    keeps_name = parsed.has("-O") == (call.program == "curl")
    if keeps_name and any(word.text.endswith(HOLE) for word in parsed.operands):
        call.fill(next(iter(parsed.values("-P")), None))


def _git(call: Call) -> None:
    words = {word.text for word in call.words}
    if words & {"checkout", "switch", "merge", "pull", "reset", "apply", "am", "cherry-pick"}:
        if not words & {"-b", "-c", "-B"}:
            call.shell.made.replaced = True
    elif words & {"clone", "worktree", "init", "submodule"}:
        call.may_write(call.words)
        if any(word.text.endswith(HOLE) for word in call.words[-1:]):
            call.fill()


def _chmod(call: Call) -> None:
    call.read(parse(call.words).operands[1:])


def _cat(call: Call) -> None:
    call.read(parse(call.words).operands)


def _filter(call: Call) -> None:
    """The first operand is the program's script or pattern, unless an option gave it."""
    parsed = parse(call.words, "-e -f", "-i -n -r -E -q -o -c -v -F -P -w")
    operands = [word for word in parsed.operands if word.text]
    files = operands[0 if parsed.has("-e -f") else 1 :]
    if not set(files) & set(parsed.doubtful) and not set(operands[:1]) & set(parsed.doubtful):
        call.read(word for word in files if re.fullmatch(r"[\w./-]+\.[a-z]+", word.text))


def _touch(call: Call) -> None:
    call.may_write(call.words)


def _set_variables(call: Call) -> None:
    call.scope.variables.update((word.text, HOLE) for word in call.words)


def _nothing(call: Call) -> None:
    """Neither needs nor makes a file."""


PROGRAMS: dict[str, Program] = {
    **dict.fromkeys(WRAPPERS, _wrapper),
    **dict.fromkeys(("cd", "pushd", "popd"), _change_folder),
    **dict.fromkeys((*SHELLS, "node", "nodemon", "tsx", "ruby", "perl"), _interpreter),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("cp", "mv", "ln", "install", "rsync", "scp"), _copy),
    **dict.fromkeys(("tar", "unzip", "7z"), _unpack),
    **dict.fromkeys(("curl", "wget"), _download),
    **dict.fromkeys(("touch", "mkdir", "tee", "test", "[", "rm", "rmdir", "ls"), _touch),
    **dict.fromkeys(("read", "getopts"), _set_variables),
    **dict.fromkeys(("echo", "printf", "set", "exit", "true", ":", "pwd", "sleep"), _nothing),
    **dict.fromkeys(("apt", "apt-get", "apk", "brew", "which", "trap", "shift"), _nothing),
    **dict.fromkeys(("sed", "grep", "jq"), _filter),
    "cat": _cat,
    "chmod": _chmod,
    "git": _git,
}
