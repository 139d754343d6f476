"""Shell scripts, and the commands that settings files list."""

import re
from collections.abc import Iterator

from factlint.api import File, Truth, Unreadable, folders_above, validator
from factlint.api.data import Node, document
from factlint.api.python import purpose_of
from factlint.api.shell import (
    COMMAND_FACTS,
    COMMAND_RULES,
    HOLE,
    ROOT,
    Place,
    Shell,
    Snippet,
    snippet_of,
    snippets,
)

from .recipes import in_any_order
from .results import Results, results

SCRIPTS = ("*.sh", "*.bash", "bin/*", "script/*", "scripts/*")
_LISTS = ("package.json", ".pre-commit-config.yaml", "tox.ini", "Procfile", "pyproject.toml")
_COMMAND_LANGUAGES = ("system", "script", "python", "node", "unsupported", "unsupported_script")
_TASK_TABLES = ("pdm.scripts.*", "pdm.scripts.*.cmd", "pdm.scripts.*.shell", "taskipy.tasks.*")
_OTHER_TASK_TABLES = (
    "poe.tasks.*",
    "poe.tasks.*.cmd",
    "poe.tasks.*.shell",
    "hatch.envs.*.scripts.*",
)


@validator(*COMMAND_RULES, files=SCRIPTS, stranded_by=COMMAND_FACTS)
def script_references(file: File, truth: Truth) -> Results:
    return results(file, script_shells(file, truth))


def script_shells(file: File, truth: Truth) -> list[Shell]:
    if not _is_shell_script(file):
        return []
    shell, own_path = Shell(truth), f"{ROOT}/{file.path}"
    place = Place(tuple(folders_above(file.path)), certain=False)
    shell.run(Snippet.of(file), place, {"0": own_path, "BASH_SOURCE": own_path})
    return [shell]


def _is_shell_script(file: File) -> bool:
    if "." in file.name:
        return file.name.endswith((".sh", ".bash"))
    try:
        return bool(re.match(r"#!.*\b(ba)?sh\b", file.text))
    except Unreadable:
        # A compiled program.
        return False


@validator(*COMMAND_RULES, files=_LISTS, stranded_by=COMMAND_FACTS)
def listed_commands(file: File, truth: Truth) -> Results:
    shells = []
    for script, place in () if purpose_of(truth, file.path) == "data" else _commands(file):
        shells.append(shell := Shell(truth))
        # A task can follow any other, but a hook runs on what is checked out.
        shell.made.built = file.name != ".pre-commit-config.yaml"
        shell.run(script, place)
    return results(file, in_any_order(truth, shells))


def _commands(file: File) -> Iterator[tuple[Snippet, Place]]:
    here = Place((file.folder,))
    if file.name == "Procfile":
        yield from ((line, here) for line in Snippet.of(file).find_all(r"(?m)^[\w-]+:(.+)"))
    elif file.name == "package.json":
        yield from ((script, here) for script in snippets(document(file), "scripts", "*"))
    elif file.name == "tox.ini":
        yield from _tox_commands(document(file))
    elif file.name == "pyproject.toml":
        yield from ((script, here) for script in _tasks(document(file)))
    elif not file.folder:
        yield from ((script, here) for script in _hook_commands(document(file)))


def _tasks(root: Node) -> Iterator[Snippet]:
    if not any(keys[-1:] in (("cwd",), ("working_dir",)) for keys, _ in root.walk()):
        for table in (*_TASK_TABLES, *_OTHER_TASK_TABLES):
            for node in root.select("tool", *table.split(".")):
                # Elsewhere than in Hatch, a list holds words or the names of other tasks.
                if node.kind == "scalar" or table.startswith("hatch"):
                    yield from (script.sub(r"\{.*\}", HOLE) for script in snippets(node))


def _hook_commands(root: Node) -> Iterator[Snippet]:
    for repository in root.select("repos", "*"):
        for hook in repository.select("hooks", "*"):
            arguments = [word.sub(r".*[^\w./=:,-].*", HOLE) for word in snippets(hook, "args")]
            if repository.text_at("repo") != "local":
                # The hook's program is not known, but options such as `--config` say enough.
                program = [name.meaning("hook") for name in snippets(hook, "id")]
            elif hook.text_at("language") in _COMMAND_LANGUAGES:
                folder = "./" if hook.text_at("language").endswith("script") else ""
                program = [
                    e.sub(r"^(?![./])", folder).sub(r"\s*\n\s*", " ")
                    for e in snippets(hook, "entry")
                ]
            else:
                program = []
            if program:
                yield Snippet.joined([*program, *arguments], " ")


def _tox_commands(root: Node) -> Iterator[tuple[Snippet, Place]]:
    def moves(section: Node | None) -> bool:
        return bool(
            section and any(section.get(key) for key in ("changedir", "change_dir", "base"))
        )

    for name, section in root.pairs():
        if name.text.startswith("testenv") and (commands := section.get("commands")):
            moved = moves(section) or moves(root.get("testenv"))
            script = snippet_of(commands).sub(
                r"\{tox_?(?:inidir|root)\}", f"{ROOT}/{root.file.folder}"
            )
            # Factors before a colon choose the environments that a line is for.
            script = script.sub(r"(?m)^[ \t]*[\w!,{}.-]+:[ \t]", "")
            script = script.sub(r"\{posargs:([^{}]*)\}", lambda match: match[1])
            script = script.sub(r"(?m)\{(?:[^{}]|\{[^{}]*\})*\}|^[ \t]*[-!].*(?:\\\n.*)*", HOLE)
            yield script, Place(() if moved else (root.file.folder,))
